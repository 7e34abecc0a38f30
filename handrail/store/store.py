"""All the conversations of one agent."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime

from handrail.errors import StoreError
from handrail.store import port, schema
from handrail.store.cipher import Cipher
from handrail.store.databases.sqlite import Sqlite
from handrail.store.outbox import Outbox
from handrail.store.port import Database, Need, Query, Row
from handrail.store.record import Label, Record

log = logging.getLogger("handrail")


def _warn(error: StoreError) -> None:
    log.warning("%s", error)


@dataclass(frozen=True)
class Listing:
    conversation: str
    user: str | None
    state: str | None
    status: str
    unknown_writes: int
    turns: int
    updated: datetime


class Store:
    """Nothing is opened or created until it is first needed."""

    def __init__(self, database: Database, agent: str, key: str | None) -> None:
        self._database, self._agent, self._key = database, agent, key
        self._preparing = threading.Lock()
        self._prepared: Cipher | None = None

    @property
    def _cipher(self) -> Cipher:
        with self._preparing:
            if self._prepared is None:
                self._prepared = schema.prepare(self._database, self._key)
            return self._prepared

    @property
    def local_name(self) -> str | None:
        """Its name, if no other machine can reach it."""
        return self._database.name if isinstance(self._database, Sqlite) else None

    @property
    def outbox(self) -> Outbox:
        return Outbox(self._database, self._cipher, self._agent)

    def read(self, conversation: str) -> Record:
        return Record(self._database, self._cipher, self._agent, conversation)

    @contextmanager
    def locked(self, conversation: str, *, wait: bool = True) -> Iterator[Record]:
        name = self._cipher.name(self._agent, conversation)
        with self._database.lock(name, port.LOCK_SECONDS if wait else 0):
            yield self.read(conversation)

    def select(
        self,
        *,
        due_by: datetime | None = None,
        user: str | None = None,
        before: datetime | None = None,
        need: Need | None = None,
        not_filed_by: str | None = None,
        limit: int | None = None,
        on_damage: Callable[[StoreError], None] = _warn,
    ) -> list[Listing]:
        """Newest first. One that cannot be read is left out, so that it holds up no other."""
        cipher = self._cipher
        query = Query(
            self._agent,
            due_by=due_by.timestamp() if due_by else None,
            owner=None if user is None else cipher.name(self._agent, "user", user),
            before=before.timestamp() if before else None,
            need=need,
            not_filed_by=not_filed_by,
            limit=limit,
        )
        listed = []
        for row in self._database.select(query):
            try:
                name, owner, state = Label.of(row, cipher)
            except StoreError as error:
                on_damage(error)
                continue
            updated = datetime.fromtimestamp(row.updated, UTC)
            listed.append(Listing(name, owner, state, row.status, row.doubts, row.turns, updated))
        return listed

    def inboxes(self) -> Iterator[bytes]:
        """The `inbox` of each conversation that has one."""
        cipher = self._cipher
        for row in self._database.select(Query(self._agent, in_inbox=True)):
            try:
                yield cipher.open(row.inbox or b"", row.id)
            except StoreError as error:
                _warn(error)

    def erase(
        self,
        conversation: str,
        before: datetime | None,
        forget: Callable[[str, str, Label | None], None],
    ) -> bool:
        """`forget` erases what is kept of it elsewhere. Call `scrub` next, to clear the files."""
        name = self._cipher.name(self._agent, conversation)
        with self._database.lock(name, port.LOCK_SECONDS):
            row = self._database.load(name)
            if row and before and row.updated >= before.timestamp():
                return False
            label = None
            with suppress(StoreError):
                label = Label.of(row, self._cipher) if row else None
            # The record goes last, so that an erasure that fails halfway can be repeated.
            forget(conversation, name, label)
            self._database.delete(Row(name, self._agent))
            return row is not None

    def scrub(self) -> None:
        self._database.scrub()

    def close(self) -> None:
        self._database.close()
        self._prepared = None
