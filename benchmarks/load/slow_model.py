"""One worker, and many conversations that all wait for a slow model."""

import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks import servers
from benchmarks.crashes.leaks import Listener
from benchmarks.load.customers import BOOKING, request

MODEL_SECONDS = 2.0


class _SlowModel(Listener):
    request_queue_size = 1024
    waiting = most = 0
    guard = threading.Lock()

    def think(self) -> None:
        with self.guard:
            self.waiting += 1
            self.most = max(self.most, self.waiting)
        time.sleep(MODEL_SECONDS)
        with self.guard:
            self.waiting -= 1


def campaign(conversations: int) -> dict[str, Any]:
    model = _SlowModel()
    settings = {"HANDRAIL_MODEL": "openai:mock", "OPENAI_BASE_URL": model.url}
    with (
        servers.Postgres() as postgres,
        servers.worker(
            BOOKING, HANDRAIL_STORE=postgres.fresh(), OPENAI_API_KEY="none", **settings
        ) as worker,
        ThreadPoolExecutor(conversations) as pool,
    ):

        def turn(number: int) -> tuple[float, bool]:
            # No two alike, so that no cache helps.
            body = {"text": f"Hello, this is guest {number}. I would like to book a table."}
            started = time.monotonic()
            _, reply = request(worker.port, f"/conversations/c{number}/messages", body)
            right = (reply.get("state"), reply.get("model_calls")) == ("book.DETAILS", 1)
            return time.monotonic() - started, right

        turn(conversations)
        alone, _ = turn(conversations + 1)
        seconds, right = zip(*pool.map(turn, range(conversations)), strict=True)
    model.shutdown()
    return {
        "seconds for one alone": round(alone, 2),
        "p50 seconds": round(statistics.median(seconds), 2),
        "slowest seconds": round(max(seconds), 2),
        "most in the model at once": model.most,
        "faults": {"wrong replies": right.count(False)},
    }
