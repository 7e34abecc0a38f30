"""One conversation in the store: its checkpoint, its ledger, and its unfinished turn."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from handrail.errors import StoreError
from handrail.store import step
from handrail.store.cipher import Cipher
from handrail.store.database import Database
from handrail.store.step import Step


class Record:
    """Changes gather here until `save`, which writes all of them or none."""

    def __init__(self, database: Database, cipher: Cipher, agent: str, conversation: str) -> None:
        self._database, self._cipher, self._agent = database, cipher, agent
        self.conversation = conversation
        self.id = cipher.name(agent, conversation)
        with database.reading() as connection:
            row = connection.execute(
                "SELECT label, updated, due, status, turns, length, seal, head, pending, unseen, "
                "checkpoint FROM handrail_conversations WHERE id = ?",
                (self.id,),
            ).fetchone()
        self.exists = row is not None
        label, updated, due, status, turns, length, seal, head, *sealed = row or _NEW
        pending, unseen, checkpoint = (data and cipher.open(data, self.id) for data in sealed)
        self.user: str | None = json.loads(cipher.open(label, self.id))[1] if label else None
        self.updated: float = updated
        self.due: float | None = due
        self.status: str = status
        self.turns: int = turns
        self.pending: bytes | None = pending
        """A turn that claimed a write and did not finish."""
        self.unseen: bytes | None = unseen
        """What finished turns said that no caller has been given."""
        self.checkpoint: bytes | None = checkpoint
        self._length: int = length
        self._head: str = head
        self._stored: tuple[int, str] = (length, seal)
        self._sealed = not self.exists or seal == self._seal(length, head)
        self._unsaved: list[tuple[str, int, str | None, bytes, str]] = []

    def _link(self, previous: str, number: int, body: bytes) -> str:
        return self._cipher.digest(f"{self.id} {number} {previous} ".encode() + body)

    def _seal(self, length: int, head: str) -> str:
        """Marks the end of the chain, so that cutting its tail off shows too."""
        return self._cipher.name("end", self.id, str(length), head)

    def append(
        self,
        at: datetime,
        kind: str,
        state: str | None,
        details: Mapping[str, Any],
        reference: str | None = None,
    ) -> Step:
        body = step.encode(at, kind, state, details)
        self._length += 1
        self._head = self._link(self._head, self._length, body)
        name = reference and self._cipher.name(reference)
        sealed = self._cipher.seal(body, self.id)
        self._unsaved.append((self.id, self._length, name, sealed, self._head))
        return Step(self._length, at, kind, state, details, self._head)

    def save(self, now: datetime, *, with_checkpoint: bool = True) -> None:
        """Fails where another writer came between, which is how a lost lock is noticed."""
        if not self._sealed:
            # A new seal would hide the cut.
            raise self._cut(self._stored[0])
        cipher, seal = self._cipher, self._seal(self._length, self._head)
        columns: dict[str, Any] = {
            "label": cipher.seal(json.dumps([self.conversation, self.user]).encode(), self.id),
            "owner": None if self.user is None else cipher.name(self._agent, "user", self.user),
            "updated": now.timestamp(),
            "due": self.due,
            "status": self.status,
            "turns": self.turns,
            "length": self._length,
            "seal": seal,
            "head": self._head,
            "pending": self.pending and cipher.seal(self.pending, self.id),
            "unseen": self.unseen and cipher.seal(self.unseen, self.id),
        }
        if with_checkpoint:
            columns["checkpoint"] = self.checkpoint and cipher.seal(self.checkpoint, self.id)
        if self.exists:
            assignments = ", ".join(f"{name} = ?" for name in columns)
            sql = f"UPDATE handrail_conversations SET {assignments} WHERE id = ? AND seal = ?"
            values = (*columns.values(), self.id, self._stored[1])
        else:
            names, marks = ", ".join(columns), ", ".join("?" * (len(columns) + 2))
            sql = f"INSERT INTO handrail_conversations ({names}, id, agent) VALUES ({marks})"
            sql += " ON CONFLICT DO NOTHING"
            values = (*columns.values(), self.id, self._agent)
        with self._database.writing() as connection:
            if connection.execute(sql, values).rowcount != 1:
                raise StoreError(
                    "Another worker changed this conversation first, so this turn was not saved."
                )
            for entry in self._unsaved:
                connection.execute("INSERT INTO handrail_ledger VALUES (?, ?, ?, ?, ?)", entry)
        self.exists, self._stored, self._unsaved = True, (self._length, seal), []

    def _rows(self, condition: str = "", *values: str) -> list[tuple[int, bytes, str]]:
        with self._database.reading() as connection:
            return connection.execute(
                "SELECT number, body, hash FROM handrail_ledger "
                f"WHERE conversation = ? {condition}",
                (self.id, *values),
            ).fetchall()

    def _steps(self, rows: list[tuple[int, bytes, str]]) -> list[Step]:
        try:
            return [
                step.decode(number, self._cipher.open(body, self.id), digest)
                for number, body, digest in sorted(rows)
            ]
        except (ValueError, TypeError):
            raise StoreError(f"The ledger of {self.conversation!r} has been altered.") from None

    def steps(self) -> list[Step]:
        return self._steps(self._rows())

    def find(self, reference: str) -> list[Step]:
        """The saved entries of one tool call or one message, oldest first."""
        if not self.exists:
            return []
        return self._steps(self._rows("AND reference = ?", self._cipher.name(reference)))

    def verify(self) -> int:
        """The number of entries. Raises StoreError, naming the first one that is not as written."""
        length, seal = self._stored
        head, count = "", 0
        for count, (number, body, digest) in enumerate(sorted(self._rows()), 1):
            try:
                head = self._link(head, count, self._cipher.open(body, self.id))
            except (StoreError, TypeError):
                head = ""
            if (number, digest) != (count, head):
                raise StoreError(
                    f"The ledger of {self.conversation!r} is broken at entry {count}: "
                    "it was altered or removed."
                )
        if count != length or seal != self._seal(count, head):
            raise self._cut(count)
        return count

    def _cut(self, length: int) -> StoreError:
        return StoreError(
            f"The ledger of {self.conversation!r} is broken after entry {length}: "
            "its end was cut off or rewritten."
        )


_NEW = (None, 0.0, None, "idle", 0, 0, "", "", None, None, None)
