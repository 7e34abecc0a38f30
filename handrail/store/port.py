"""What the store needs of a database."""

import secrets
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from handrail.errors import StoreError

BUSY_SECONDS = 10.0
LOCK_SECONDS = 120.0
POLL_SECONDS = 0.005
Need = Literal["handed_off", "waiting", "unknown"]
"""Why a conversation may need a person."""


class Row(NamedTuple):
    """A conversation as stored. Ids are digests, and all bytes are encrypted under a key."""

    id: str
    agent: str
    owner: str | None = None
    label: bytes = b""
    updated: float = 0.0
    due: float | None = None
    status: str = "idle"
    doubts: int = 0
    turns: int = 0
    length: int = 0
    seal: str = ""
    head: str = ""
    inbox: bytes | None = None
    """What it needs a person for."""
    filed: str | None = None
    """The version of the agent by which `inbox` was made. Empty where no edit to the agent could
    change it, and None in a row of format 1."""
    pending: bytes | None = None
    unseen: bytes | None = None
    checkpoint: bytes | None = None


class Entry(NamedTuple):
    number: int
    reference: str | None
    body: bytes
    hash: str


class Notice(NamedTuple):
    """Something that the webhook has still to accept."""

    id: str
    """Sorts in the order of the conversation, and is unique among all of them."""
    body: bytes

    @classmethod
    def new(cls, entry: int, place: int, body: bytes) -> "Notice":
        """For the ledger's `entry`, which `place` notices of the same turn come before."""
        return cls(f"{entry:08x}{place:04x}{secrets.token_hex(8)}_{int(time.time())}", body)

    @property
    def age(self) -> float:
        return time.time() - int(self.id.partition("_")[2])


@dataclass(frozen=True)
class Query:
    agent: str
    due_by: float | None = None
    owner: str | None = None
    before: float | None = None
    """Last updated before this time."""
    need: Need | None = None
    in_inbox: bool = False
    not_filed_by: str | None = None
    """Those whose `inbox` may be wrong for this version of the agent."""
    limit: int | None = None


class Database(Protocol):
    name: str
    """For errors, so without a password."""

    def meta(self) -> dict[str, str]:
        """Empty for a new database."""

    def create(self, meta: dict[str, str]) -> dict[str, str]:
        """Sets a new database up. Returns the `meta` of whichever process came first."""

    def migrate(self) -> None:
        """From format 1 to 2, all or nothing, unless another process has."""

    def load(self, name: str) -> Row | None: ...

    def save(
        self, row: Row, entries: Sequence[Entry], seal: str | None, notices: Sequence[Notice] = ()
    ) -> bool:
        """All or nothing, and only if the stored row still has `seal`: None for a new one.

        A row without a checkpoint leaves the stored one as it is.
        """

    def entries(self, name: str, reference: str | None = None, after: int = 0) -> list[Entry]:
        """Oldest first."""

    def select(self, query: Query) -> list[Row]:
        """Newest first, without `pending`, `unseen` and `checkpoint`."""

    def delete(self, row: Row) -> None:
        """With its ledger and its notices."""

    def notifying(self, agent: str, due_by: float, limit: int) -> list[str]:
        """The conversations that have a notice due. A new notice is due at once."""

    def first_notice(self, agent: str, name: str, due_by: float) -> Notice | None:
        """A conversation's oldest, if any of them is due."""

    def postpone(self, agent: str, name: str, due: float) -> None:
        """All of a conversation's notices."""

    def dismiss(self, agent: str, name: str, notice: str) -> None: ...

    def postponed(self, agent: str) -> int:
        """How many conversations have a notice that was postponed."""

    def lock(self, name: str, seconds: float) -> AbstractContextManager[None]:
        """Excludes other threads and processes, and frees itself when its holder dies."""

    def scrub(self) -> None:
        """Removes what it can of deleted rows from the files."""

    def close(self) -> None: ...


class UnavailableError(StoreError):
    """The same request may well succeed later."""


class ConflictError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            "Another worker changed this conversation first, so this turn was not saved."
        )


class BusyError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(f"Another turn has held this conversation for {LOCK_SECONDS:.0f} seconds.")


def unusable(name: str, cause: object) -> UnavailableError:
    return UnavailableError(
        f"The store {name} cannot be used: {str(cause).strip().splitlines()[0].rstrip('.')}. "
        "Turns that were answered are safe; send this one again when that is put right."
    )


class ThreadLocks:
    """A lock for each name, within one process."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._held: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()

    @contextmanager
    def lock(self, name: str, seconds: float) -> Iterator[None]:
        with self._guard:
            mine = self._held.setdefault(name, threading.Semaphore())
        if not mine.acquire(timeout=seconds):
            raise BusyError
        try:
            yield
        finally:
            mine.release()
