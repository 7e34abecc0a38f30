"""One worker, and many conversations that all wait for a slow model."""

import os
import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import servers
from benchmarks.crashes.leaks import Listener
from benchmarks.load.customers import BOOKING, request

MODEL_SECONDS = 2.0
# After a model that proposes nothing, the embedded reader reads the message too.
_REPLIES = {
    "proposes nothing": [],
    "starts the flow": [{"do": "start", "name": "book", "value": ""}],
}


class _SlowModel(Listener):
    request_queue_size = 1024
    waiting = most = 0
    guard = threading.Lock()
    commands: Sequence[object] = ()

    def think(self) -> dict[str, Any]:
        with self.guard:
            self.waiting += 1
            self.most = max(self.most, self.waiting)
        time.sleep(MODEL_SECONDS)
        with self.guard:
            self.waiting -= 1
        return {"commands": self.commands}


def _turn(port: int, number: int) -> tuple[float, bool]:
    # No two alike, so that no cache helps.
    body = {"text": f"Hello, this is guest {number}. I would like to book a table."}
    started = time.monotonic()
    _, reply = request(port, f"/conversations/c{number}/messages", body)
    right = (reply.get("state"), reply.get("model_calls")) == ("book.DETAILS", 1)
    return time.monotonic() - started, right


def _processor_seconds(worker: servers.Server) -> float:
    fields = Path(f"/proc/{worker.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _burst(model: _SlowModel, worker: servers.Server, numbers: range) -> dict[str, float]:
    model.most, alone = 0, _turn(worker.port, numbers.stop)[0]
    before = _processor_seconds(worker)
    with ThreadPoolExecutor(len(numbers)) as pool:
        seconds, right = zip(*pool.map(partial(_turn, worker.port), numbers), strict=True)
    return {
        "seconds for one alone": round(alone, 2),
        "p50 seconds": round(statistics.median(seconds), 2),
        "slowest seconds": round(max(seconds), 2),
        "the worker's CPU seconds": round(_processor_seconds(worker) - before, 2),
        "most in the model at once": model.most,
        "wrong replies": right.count(False),
    }


def campaign(conversations: int, rounds: int, released: Path | None = None) -> dict[str, Any]:
    """Each figure is listed for each burst. With `released`, the two workers take turns."""
    model, workers = _SlowModel(), dict[str, servers.Server]()
    settings = {"HANDRAIL_MODEL": "openai:mock", "OPENAI_BASE_URL": model.url}
    codes = {"now": BOOKING.parents[1]} | ({"released": released.resolve()} if released else {})
    bursts: dict[str, list[dict[str, float]]] = defaultdict(list)
    with ExitStack() as stack:
        postgres = stack.enter_context(servers.Postgres())
        for name, code in codes.items():
            own = {"HANDRAIL_STORE": postgres.fresh(), "PYTHONPATH": str(code)}
            worker = servers.worker(BOOKING, OPENAI_API_KEY="none", **settings, **own)
            workers[name] = stack.enter_context(worker)
            _turn(worker.port, 0)
        for burst, reply in enumerate([*_REPLIES] * rounds):
            first = 1 + burst * (conversations + 1)
            model.commands, numbers = _REPLIES[reply], range(first, first + conversations)
            for name, each in workers.items():
                bursts[f"{name}, the model {reply}"].append(_burst(model, each, numbers))
    model.shutdown()
    figures = {n: {k: [each[k] for each in seen] for k in seen[0]} for n, seen in bursts.items()}
    wrong = sum(sum(each.pop("wrong replies")) for each in figures.values())
    return {**figures, "faults": {"wrong replies": wrong}}
