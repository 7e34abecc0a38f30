"""Runs turns on threads: in order of arrival for each conversation, and within the limits."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from handrail import settings
from handrail.errors import HandrailError
from handrail.runtime.engine import Engine
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.server.desk import Desk
from handrail.server.limits import RateLimit
from handrail.server.refusals import Refusal

T = TypeVar("T")
THREADS = 256
MAX_IN_FLIGHT = 2000
DEFAULT_RATE = 300
TICK_SECONDS = 1.0
TIMERS_AT_ONCE = 32
log = logging.getLogger("handrail.server")


class Dispatcher:
    def __init__(self, engine: Engine) -> None:
        self.engine, most = engine, settings.rate_limit() or DEFAULT_RATE
        self._rate = RateLimit(most, "A conversation takes {} messages a minute.")
        self.desk = Desk(engine)
        self._threads = ThreadPoolExecutor(THREADS, "handrail-turn")
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._in_flight: set[asyncio.Task[Any]] = set()

    def start(self, conversation: str, work: Callable[[], T]) -> asyncio.Future[T]:
        """The work goes on to its end even if whoever awaits it is cancelled."""
        if len(self._in_flight) >= MAX_IN_FLIGHT:
            message = f"This worker has {MAX_IN_FLIGHT:,} turns in flight, which is its limit."
            raise Refusal(503, message, {"Retry-After": "1"})
        # Waiting here and not at the store's lock keeps the order, and holds no thread.
        queue = self._queues.setdefault(conversation, asyncio.Lock())

        async def in_turn() -> T:
            async with queue:
                return await asyncio.get_running_loop().run_in_executor(self._threads, work)

        task = asyncio.create_task(in_turn())
        self._in_flight.add(task)
        task.add_done_callback(self._in_flight.discard)
        return asyncio.shield(task)

    def send(
        self, message: Incoming, listener: Callable[[str], None] | None = None
    ) -> asyncio.Future[Reply]:
        self._rate.count(message.conversation)
        return self.start(message.conversation, lambda: self.engine.send(message, listener))

    async def stream(self, message: Incoming) -> AsyncIterator[str | Reply | Refusal]:
        """The reply's text in parts, then the reply. It raises only before the first part."""
        loop, parts = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def listener(part: str) -> None:
            loop.call_soon_threadsafe(parts.put_nowait, part)

        turn = self.send(message, listener)
        turn.add_done_callback(lambda _: parts.put_nowait(None))
        first = await parts.get()
        if first is None:
            turn.result()

        async def items(part: str | None) -> AsyncIterator[str | Reply | Refusal]:
            sent = 0
            while part is not None:
                yield part
                sent, part = sent + len(part), await parts.get()
            try:
                reply = turn.result()
            except Exception as error:
                if not isinstance(error, HandrailError):
                    log.exception("A turn failed.")
                yield Refusal.of(error)
                return
            if rest := reply.text[sent:]:
                yield rest
            yield reply

        return items(first)

    async def _fire_timers(self) -> None:
        places, waking = asyncio.Semaphore(TIMERS_AT_ONCE), set[str]()

        def wake(conversation: str) -> None:
            def done(turn: asyncio.Future[Any]) -> None:
                places.release()
                waking.discard(conversation)
                if not turn.cancelled() and turn.exception():
                    log.error("A timer failed.", exc_info=turn.exception())

            turn = self.start(conversation, lambda: self.engine.wake(conversation, delivered=False))
            waking.add(conversation)
            turn.add_done_callback(done)

        while True:
            try:
                for conversation in await asyncio.to_thread(self.engine.due):
                    if conversation not in waking and len(self._in_flight) < MAX_IN_FLIGHT / 2:
                        await places.acquire()
                        wake(conversation)
            except HandrailError as error:
                log.warning("Timers cannot be read: %s", error)
            except Exception:
                log.exception("Timers cannot be read.")
            await asyncio.sleep(TICK_SECONDS)

    @asynccontextmanager
    async def running(self, _: object) -> AsyncIterator[None]:
        timers = asyncio.create_task(self._fire_timers())
        async with self.desk.running():
            yield
        timers.cancel()
        await asyncio.gather(timers, *self._in_flight, return_exceptions=True)
        self._threads.shutdown()
