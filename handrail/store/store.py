"""All the conversations of one agent."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from handrail.store import schema
from handrail.store.cipher import Cipher
from handrail.store.database import Database
from handrail.store.record import Record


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

    def read(self, conversation: str) -> Record:
        return Record(self._database, self._cipher, self._agent, conversation)

    @contextmanager
    def locked(self, conversation: str) -> Iterator[Record]:
        with self._database.lock(self._cipher.name(self._agent, conversation)):
            yield self.read(conversation)

    def _select(self, condition: str, *values: Any) -> list[str]:
        cipher = self._cipher
        with self._database.reading() as connection:
            rows = connection.execute(
                "SELECT id, label FROM handrail_conversations "
                f"WHERE agent = ? AND {condition} ORDER BY updated",
                (self._agent, *values),
            ).fetchall()
        return [json.loads(cipher.open(label, name))[0] for name, label in rows]

    def conversations(self) -> list[str]:
        return self._select("TRUE")

    def due(self, now: datetime) -> list[str]:
        return self._select("due <= ?", now.timestamp())

    def of_user(self, user: str) -> list[str]:
        return self._select("owner = ?", self._cipher.name(self._agent, "user", user))

    def idle_since(self, moment: datetime) -> list[str]:
        return self._select("updated < ?", moment.timestamp())

    def erase(
        self, conversation: str, before: datetime | None, forget: Callable[[Record], None]
    ) -> bool:
        """`forget` erases what is kept of it elsewhere. Call `scrub` next, to clear the files."""
        with self.locked(conversation) as record:
            if before and record.updated >= before.timestamp():
                return False
            # The record goes last, so that an erasure that fails halfway can be repeated.
            forget(record)
            with self._database.writing() as connection:
                name = (record.id,)
                connection.execute("DELETE FROM handrail_conversations WHERE id = ?", name)
                connection.execute("DELETE FROM handrail_ledger WHERE conversation = ?", name)
            return record.exists

    def scrub(self) -> None:
        self._database.scrub()

    def close(self) -> None:
        self._database.close()
        self._prepared = None
