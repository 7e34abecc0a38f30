"""One worker, and many conversations that all wait for a slow model."""

import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import servers
from benchmarks.crashes.leaks import Listener
from benchmarks.load.customers import BOOKING, request

MODEL_SECONDS = 2.0
BURSTS = 3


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


def _turn(port: int, number: int) -> tuple[float, bool]:
    # No two alike, so that no cache helps.
    body = {"text": f"Hello, this is guest {number}. I would like to book a table."}
    started = time.monotonic()
    _, reply = request(port, f"/conversations/c{number}/messages", body)
    right = (reply.get("state"), reply.get("model_calls")) == ("book.DETAILS", 1)
    return time.monotonic() - started, right


def _burst(model: _SlowModel, port: int, numbers: range) -> dict[str, float]:
    model.most, alone = 0, _turn(port, numbers.stop)[0]
    with ThreadPoolExecutor(len(numbers)) as pool:
        seconds, right = zip(*pool.map(partial(_turn, port), numbers), strict=True)
    return {
        "seconds for one alone": round(alone, 2),
        "p50 seconds": round(statistics.median(seconds), 2),
        "slowest seconds": round(max(seconds), 2),
        "most in the model at once": model.most,
        "wrong replies": right.count(False),
    }


def campaign(conversations: int, released: Path | None = None) -> dict[str, Any]:
    """Each figure is listed for each burst. With `released`, the two workers take turns."""
    model, ports = _SlowModel(), dict[str, int]()
    settings = {"HANDRAIL_MODEL": "openai:mock", "OPENAI_BASE_URL": model.url}
    codes = {"now": BOOKING.parents[1]} | ({"released": released.resolve()} if released else {})
    bursts: dict[str, list[dict[str, float]]] = {name: [] for name in codes}
    with ExitStack() as stack:
        postgres = stack.enter_context(servers.Postgres())
        for name, code in codes.items():
            own = {"HANDRAIL_STORE": postgres.fresh(), "PYTHONPATH": str(code)}
            worker = servers.worker(BOOKING, OPENAI_API_KEY="none", **settings, **own)
            ports[name] = stack.enter_context(worker).port
            _turn(ports[name], 0)
        for burst in range(BURSTS):
            first = 1 + burst * (conversations + 1)
            for name, port in ports.items():
                bursts[name].append(_burst(model, port, range(first, first + conversations)))
    model.shutdown()
    figures = {n: {k: [each[k] for each in seen] for k in seen[0]} for n, seen in bursts.items()}
    return {**figures, "faults": {"wrong replies": sum(figures["now"]["wrong replies"])}}
