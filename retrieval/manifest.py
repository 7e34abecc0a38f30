"""The record of which generation of an index is live, and of what went into it."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from retrieval.errors import RetrievalError

FORMAT = 1
"""Raised whenever stored chunks would differ, which rebuilds older indexes."""

GENERATION = re.compile(r"\d{20}-[0-9a-f]{8}")


@dataclass(frozen=True)
class Entry:
    version: str
    chunks: int = 0
    cause: str = ""
    """Why the file was skipped, if it was."""
    notes: tuple[str, ...] = ()
    """What was left out of it, or guessed."""
    reader: int = 0
    """The edition of the reader that read it."""

    def is_outdated(self, found: "Entry") -> bool:
        """Whether the file that a survey found has changed, or would now be read better."""
        return self.version != found.version or self.reader < found.reader


@dataclass(frozen=True)
class Manifest:
    generation: str
    embeddings: str
    entries: dict[str, Entry]

    @property
    def chunks(self) -> int:
        return sum(entry.chunks for entry in self.entries.values())

    def matches(self, found: dict[str, Entry]) -> bool:
        """Whether a survey found the same files, with the same content or the same fault."""
        return found.keys() == self.entries.keys() and all(
            (entry.version or entry.cause) == (found[name].version or found[name].cause)
            for name, entry in self.entries.items()
        )

    def is_current(self, found: dict[str, Entry]) -> bool:
        return self.matches(found) and not any(
            entry.is_outdated(found[name]) for name, entry in self.entries.items()
        )

    def dumps(self) -> str:
        entries = {name: vars(entry) for name, entry in self.entries.items()}
        return json.dumps({"format": FORMAT, **vars(self), "entries": entries})

    @classmethod
    def loads(cls, text: str | bytes) -> Self | None:
        """None for an older or damaged one: the documents are the truth, so it is built again."""
        try:
            record = json.loads(text)
            if record["format"] > FORMAT:
                raise RetrievalError(
                    f"The index has format {record['format']}, and this version of Handrail "
                    f"reads format {FORMAT}. Upgrade Handrail, or ingest with --rebuild."
                )
            if record["format"] < FORMAT or not GENERATION.fullmatch(record["generation"]):
                return None
            entries = {
                name: Entry(**entry | {"notes": tuple(entry.get("notes", ()))})
                for name, entry in record["entries"].items()
            }
            return cls(record["generation"], record["embeddings"], entries)
        except (ValueError, LookupError, TypeError, AttributeError):
            return None


def replace_file(path: Path, text: str) -> None:
    """A reader sees the old content or the new, even if this process dies."""
    draft = path.with_suffix(".draft")
    with draft.open("w", encoding="utf-8") as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
