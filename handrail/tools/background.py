"""Runs tools beside the turn, so that the turn can stop waiting for one."""

import asyncio
import contextvars
import inspect
import os
import queue
import threading
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from concurrent.futures import Future
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

T = TypeVar("T")
_Job = tuple[Future[Any], Callable[[], Any]]
_idle: list[queue.SimpleQueue[_Job]] = []
_starting = threading.Lock()
_MAX_IDLE = 64


def _run(loop: asyncio.AbstractEventLoop) -> None:
    while True:
        # asyncio lets these out of a task and stops. One tool's exit must not end all the others.
        with suppress(SystemExit, KeyboardInterrupt):
            loop.run_forever()


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One loop for all async tools, so that clients they keep between calls stay usable."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=_run, args=(loop,), name="handrail-async", daemon=True).start()
    return loop


def on_loop(coroutine: Coroutine[Any, Any, T]) -> Future[T]:
    with _starting:
        loop = _loop()
    return contextvars.Context().run(asyncio.run_coroutine_threadsafe, coroutine, loop)


async def _awaiting(awaitable: Awaitable[T]) -> T:
    return await awaitable


def finished(value: Any) -> Any:
    """A plain decorator around an async function returns work that has not begun."""
    return on_loop(_awaiting(value)).result() if inspect.isawaitable(value) else value


def _do(jobs: queue.SimpleQueue[_Job]) -> bool:
    """Whether the thread stays for another job."""
    future, job = jobs.get()
    try:
        report = partial(future.set_result, finished(job()))
    except BaseException as error:
        report = partial(future.set_exception, error)
    if stays := len(_idle) < _MAX_IDLE:
        _idle.append(jobs)
    report()
    return stays


def _work(jobs: queue.SimpleQueue[_Job]) -> None:
    # Each in a frame of its own, so that no argument or result outlives its call.
    while _do(jobs):
        pass


def start(function: Callable[..., Any], arguments: Mapping[str, Any]) -> Future[Any]:
    """Unlike an executor's, these threads are daemons: a hung tool cannot block the exit."""
    if inspect.iscoroutinefunction(function):
        return on_loop(function(**arguments))
    try:
        jobs = _idle.pop()
    except IndexError:
        jobs = queue.SimpleQueue()
        threading.Thread(target=_work, args=(jobs,), name="handrail-tool", daemon=True).start()
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    jobs.put((future, lambda: function(**arguments)))
    return future


def _forget_threads() -> None:
    _idle.clear()
    _loop.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_threads)
