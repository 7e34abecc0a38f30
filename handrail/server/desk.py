"""A worker's part of the desk: it lists the Inbox, and keeps the webhook supplied."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from handrail.errors import HandrailError, StoreError
from handrail.runtime import inbox
from handrail.runtime.engine import Engine
from handrail.server import bodies, views
from handrail.store.port import UnavailableError
from handrail.understanding.scene import Scene

TICK_SECONDS = 0.5
FILING_SECONDS = 5.0
"""How long a listing waits for the filing, before it gives what there is."""
log = logging.getLogger("handrail.server")


class Desk:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._filing: asyncio.Task[bool] | None = None

    def _file(self, conversation: str) -> None:
        services = self._engine.services
        with self._engine.store.locked(conversation) as record:
            if record.exists and record.filed != services.blueprint.version:
                scene = Scene(services.blueprint, services.now(), record.user)
                inbox.file(scene, record, views.present_thread(self._engine, record))
                # Its age stays, since erasure and the charts go by that.
                record.save(datetime.fromtimestamp(record.updated, UTC), with_checkpoint=False)

    async def _file_all(self) -> bool:
        """Files what an earlier release, or another version of the agent, has left waiting."""
        store, version = self._engine.store, self._engine.services.blueprint.version
        try:
            for each in await asyncio.to_thread(store.select, not_filed_by=version):
                try:
                    await asyncio.to_thread(self._file, each.conversation)
                except UnavailableError:
                    raise
                except Exception:
                    log.exception("A conversation cannot be read, and is left out of the Inbox.")
        except StoreError as error:
            log.warning("The Inbox is not complete yet: %s", error)
            return False
        return True

    def _filed(self) -> asyncio.Task[bool]:
        last = self._filing
        if last is None or (last.done() and not last.result()):
            last = self._filing = asyncio.create_task(self._file_all())
        return last

    def items(self) -> list[inbox.Item]:
        stored = self._engine.store.inboxes()
        return inbox.in_order(item for data in stored for item in inbox.read(data))

    async def listing(self, limit: int) -> bodies.Inbox:
        done, _ = await asyncio.wait([self._filed()], timeout=FILING_SECONDS)
        items, counts = [], Counter[str]()
        for item in await asyncio.to_thread(self.items):
            counts[item.kind] += 1
            if counts[item.kind] <= limit:
                items.append(item)
        return bodies.Inbox(
            items=items,
            counts={kind: counts[kind] for kind in ("unknown", "handoff", "request")},
            complete=any(filing.result() for filing in done),
            undelivered=await asyncio.to_thread(lambda: self._engine.store.outbox.postponed()),
        )

    async def _send_notices(self) -> None:
        while webhook := self._engine.services.webhook:
            try:
                await asyncio.to_thread(webhook.start)
            except HandrailError as error:
                log.warning("The webhook's notices cannot be read: %s", error)
            except Exception:
                log.exception("The webhook's notices cannot be read.")
            await asyncio.sleep(TICK_SECONDS)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._filed()
        sending = asyncio.create_task(self._send_notices())
        yield
        tasks = [sending, *filter(None, [self._filing])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
