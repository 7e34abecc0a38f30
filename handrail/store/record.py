"""One conversation in the store: its checkpoint, its ledger, and its unfinished turn."""

import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from handrail.errors import StoreError
from handrail.store import step
from handrail.store.cipher import Cipher
from handrail.store.port import ConflictError, Database, Entry, Notice, Row
from handrail.store.step import Step

ABANDONED_SECONDS = 60
"""An interrupted turn falls due after this long, in case its customer never writes again."""


class Label(NamedTuple):
    """What a listing shows, and must not be stored in the clear."""

    conversation: str
    user: str | None = None
    state: str | None = None

    @classmethod
    def of(cls, row: Row, cipher: Cipher) -> "Label":
        try:
            return cls(**json.loads(cipher.open(row.label, row.id)))
        except (StoreError, ValueError, TypeError):
            raise StoreError(f"The conversation stored as {row.id} has been altered.") from None


class Unsaved(NamedTuple):
    """An entry that has been appended, in a form that another process can append again."""

    body: str
    reference: str | None
    hash: str


class Record:
    """Changes gather here until `save`, which writes all of them or none."""

    def __init__(self, database: Database, cipher: Cipher, agent: str, conversation: str) -> None:
        self._database, self._cipher, self._agent = database, cipher, agent
        self.conversation = conversation
        self.id = cipher.name(agent, conversation)
        stored = database.load(self.id)
        self.exists = stored is not None
        row = stored or Row(self.id, agent, filed="")
        _, self.user, self.state = Label.of(row, cipher) if stored else Label(conversation)
        self.updated, self.due, self.status = row.updated, row.due, row.status
        self.turns, self.unknown_writes = row.turns, row.doubts
        self.pending = row.pending and cipher.open(row.pending, self.id)
        """A turn that claimed a write and did not finish."""
        self.unseen = row.unseen and cipher.open(row.unseen, self.id)
        """What finished turns said that no caller has been given."""
        self.inbox, self.filed = row.inbox and cipher.open(row.inbox, self.id), row.filed
        self.checkpoint = row.checkpoint and cipher.open(row.checkpoint, self.id)
        self._length, self._head, self._stored = row.length, row.head, (row.length, row.seal)
        self._sealed = not self.exists or row.seal == self._seal(row.length, row.head)
        self._unsaved: list[Entry] = []
        self._references: dict[int, str | None] = {}
        self._notices: list[Notice] = []

    @property
    def length(self) -> int:
        return self._length

    def portable(self) -> list[Unsaved]:
        return [
            Unsaved(self._cipher.open(body, self.id).decode(), self._references[number], digest)
            for number, _, body, digest in self._unsaved
        ]

    def append_missing(self, entries: Sequence[Unsaved], saved: Sequence[Step]) -> None:
        known = {each.hash for each in saved}
        for body, reference, digest in entries:
            if digest not in known:
                made = step.decode(0, body.encode(), digest)
                self.append(made.at, made.kind, made.state, made.details, reference)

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
        self._unsaved.append(Entry(self._length, name, sealed, self._head))
        self._references[self._length] = reference
        self.unknown_writes += (kind == "tool" and details["status"] == "unknown") - (
            kind == "settled"
        )
        return Step(
            number=self._length, at=at, kind=kind, state=state, details=details, hash=self._head
        )

    def notify(self, body: bytes) -> None:
        sealed = self._cipher.seal(body, self.id)
        self._notices.append(Notice.new(self._length, len(self._notices), sealed))

    def save(
        self, now: datetime, *, with_checkpoint: bool = True, may_be_abandoned: bool = True
    ) -> None:
        """Fails where another writer came between, which is how a lost lock is noticed."""
        if not self._sealed:
            # A new seal would hide the cut.
            raise self._cut(self._stored[0])
        cipher, seal = self._cipher, self._seal(self._length, self._head)
        label = json.dumps(Label(self.conversation, self.user, self.state)._asdict()).encode()
        abandoned = now.timestamp() + ABANDONED_SECONDS
        falls_due = self.pending and may_be_abandoned
        row = Row(
            self.id,
            self._agent,
            owner=None if self.user is None else cipher.name(self._agent, "user", self.user),
            label=cipher.seal(label, self.id),
            updated=now.timestamp(),
            due=min(self.due or abandoned, abandoned) if falls_due else self.due,
            status=self.status,
            doubts=self.unknown_writes,
            turns=self.turns,
            length=self._length,
            seal=seal,
            head=self._head,
            inbox=self._closed(self.inbox),
            filed=self.filed,
            pending=self._closed(self.pending),
            unseen=self._closed(self.unseen),
            checkpoint=self._closed(self.checkpoint) if with_checkpoint else None,
        )
        expected = self._stored[1] if self.exists else None
        if not self._database.save(row, self._unsaved, expected, self._notices):
            raise ConflictError
        self.exists, self._stored, self._unsaved = True, (self._length, seal), []
        self._notices = []

    def _closed(self, data: bytes | None) -> bytes | None:
        return data and self._cipher.seal(data, self.id)

    def _steps(self, entries: list[Entry]) -> list[Step]:
        try:
            return [
                step.decode(number, self._cipher.open(body, self.id), digest)
                for number, _, body, digest in entries
            ]
        except (ValueError, TypeError):
            raise StoreError(f"The ledger of {self.conversation!r} has been altered.") from None

    def steps(self, after: int = 0) -> list[Step]:
        return self._steps(self._database.entries(self.id, after=after))

    def unsaved(self) -> list[Step]:
        return self._steps(self._unsaved)

    def find(self, reference: str) -> list[Step]:
        """The saved entries of one tool call or one message, oldest first."""
        if not self.exists:
            return []
        return self._steps(self._database.entries(self.id, self._cipher.name(reference)))

    def verify(self) -> int:
        """The number of entries. Raises StoreError, naming the first one that is not as written."""
        length, seal = self._stored
        head, count = "", 0
        for count, (number, _, body, digest) in enumerate(self._database.entries(self.id), 1):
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
