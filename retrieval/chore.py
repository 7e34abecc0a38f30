"""Work that a caller starts, and waits for only so long."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Generic, TypeVar

T = TypeVar("T")


class Chore(Generic[T]):
    """Runs on one thread however many ask, so a job that hangs costs one thread."""

    def __init__(self, job: Callable[[], T]) -> None:
        self._job = job
        self._starting = threading.Lock()
        self._run: Future[T] | None = None

    def result(self, seconds: float) -> T:
        """Starts the job unless it is running. Raises its error, or else TimeoutError."""
        with self._starting:
            if self._run is None or self._run.done():
                self._run = Future()
                threading.Thread(
                    target=self._do, args=(self._run,), name="handrail-chore", daemon=True
                ).start()
            run = self._run
        return run.result(seconds)

    def finish(self, seconds: float) -> None:
        wait([self._run] if self._run else [], seconds)

    def _do(self, run: Future[T]) -> None:
        try:
            run.set_result(self._job())
        except Exception as error:
            run.set_exception(error)
