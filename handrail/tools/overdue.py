"""Counts the calls that outlived their timeout. Each holds a thread that cannot be stopped."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

REST_FROM = 16
REST_SECONDS = 30.0
MOST = 64


@dataclass
class _Backlog:
    calls: int = 0
    latest: float = 0.0


_counting = threading.Lock()
_backlogs: dict[int, _Backlog] = {}


def add(function: object, call: Future[Any]) -> None:
    def end(_: Future[Any]) -> None:
        with _counting:
            backlog.calls -= 1
            if not backlog.calls:
                del _backlogs[id(function)]

    with _counting:
        backlog = _backlogs.setdefault(id(function), _Backlog())
        backlog.calls += 1
        backlog.latest = time.monotonic()
    call.add_done_callback(end)


def refusal(function: object) -> str | None:
    """Calls may hang for good while their back end recovers, so it is tried again after a rest."""
    backlog = _backlogs.get(id(function), _Backlog())
    is_resting = backlog.calls >= REST_FROM and time.monotonic() < backlog.latest + REST_SECONDS
    if is_resting or backlog.calls >= MOST:
        return f"It was not called, because {backlog.calls} earlier calls have not returned."
    return None
