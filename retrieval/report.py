"""What an ingestion tells its caller."""

from collections.abc import Callable, Set
from dataclasses import dataclass

from retrieval.manifest import Entry

Progress = Callable[[int, int, str], None]
"""Called with the documents done, the documents to read, and the one in hand."""


@dataclass(frozen=True)
class Report:
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    chunks: int = 0
    """In the whole index."""
    embedded: int = 0
    """Chunks that this run sent to the embedding model."""
    skipped: tuple[tuple[str, str], ...] = ()
    """Each file that is not in the index, with the cause."""
    changed: bool = False
    """Whether the folder differed from what the index last saw, skipped files included."""
    notes: tuple[tuple[str, str], ...] = ()
    """Each file that is in the index in part, with what was left out or guessed, and where."""

    @property
    def documents(self) -> int:
        return self.added + self.updated + self.unchanged


def compare(
    before: dict[str, Entry],
    after: dict[str, Entry],
    embedded: int,
    changed: bool,
    reworded: Set[str] = frozenset(),
) -> Report:
    """`reworded` are the files whose text differs, even if only because the reader does."""
    old, new = (
        {name: entry.version for name, entry in entries.items() if not entry.cause}
        for entries in (before, after)
    )
    unchanged = sum(name not in reworded for name, _ in old.items() & new.items())
    return Report(
        added=len(new.keys() - old.keys()),
        updated=len(new.keys() & old.keys()) - unchanged,
        removed=len(old.keys() - new.keys()),
        unchanged=unchanged,
        chunks=sum(entry.chunks for entry in after.values()),
        embedded=embedded,
        skipped=tuple((name, entry.cause) for name, entry in after.items() if entry.cause),
        changed=changed,
        notes=tuple((name, note) for name, entry in after.items() for note in entry.notes),
    )
