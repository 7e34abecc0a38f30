"""What memory stores, and what any storage of it offers."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from typing import TYPE_CHECKING, Any, Protocol

from retrieval.chroma import BATCH
from retrieval.encoder import Vectors
from retrieval.errors import RetrievalError

if TYPE_CHECKING:
    from chromadb import Collection

FORMAT = 1


@dataclass(frozen=True)
class Recollection:
    text: str
    at: datetime
    conversation: str
    score: float


@dataclass(frozen=True)
class Note:
    owner: str
    """A hash of the user's id."""
    conversation: str
    at: float
    text: str

    @property
    def id(self) -> str:
        """From the content, so that storing a note again after a crash changes nothing."""
        return digest(self.owner, self.conversation, self.at, self.text)


@dataclass(frozen=True)
class Erasure:
    """The notes that meet every given condition."""

    owner: str | None
    conversation: str | None
    before: float | None

    def covers(self, conversation: str, at: float) -> bool:
        return self.conversation in (None, conversation) and (
            self.before is None or at < self.before
        )


class Storage(Protocol):
    place: str

    def add(self, note: Note) -> None: ...

    def open(
        self, owner: str, exclude: str | None, promise: Callable[[Note], float]
    ) -> AbstractContextManager["Collection | None"]:
        """A collection with the owner's notes outside `exclude`, or None if there are none.

        Where too many are still to be embedded, it has those with most `promise`.
        """

    def erase(self, erasure: Erasure) -> None: ...

    def close(self) -> None: ...


def digest(*parts: str | float) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]


def check_format(found: object) -> None:
    if found != FORMAT:
        raise RetrievalError(
            f"Long-term memory has format {found}, and this version of Handrail reads "
            f"format {FORMAT}. Upgrade Handrail."
        )


def store(collection: "Collection", notes: Sequence[Note], vectors: Vectors) -> None:
    # Text goes in the metadata: a Chroma document would be copied into a full-text index too.
    for start in range(0, len(notes), BATCH):
        batch = notes[start : start + BATCH]
        collection.upsert(
            [note.id for note in batch],
            vectors[start : start + BATCH],
            [vars(note) for note in batch],
        )


def read(collection: "Collection", **options: Any) -> Iterator[Any]:
    """Every match, a batch at a time."""
    for offset in count(0, BATCH):
        found = collection.get(limit=BATCH, offset=offset, **options)
        if found["ids"]:
            yield found
        if len(found["ids"]) < BATCH:
            return


def from_metadata(metadata: object) -> Note:
    assert isinstance(metadata, dict)
    return Note(**metadata)
