"""Memory in the home folder: a small Chroma database for each user.

It is opened under a lock and closed again, as a client that stayed open would go stale. Erasing
writes the survivors to a new one, as Chroma only marks deleted rows and vectors.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock

from retrieval import chroma
from retrieval.embedder import Embedder
from retrieval.encoder import Vectors
from retrieval.manifest import replace_file
from retrieval.memory.notes import FORMAT, Erasure, Note, check_format, from_metadata, read, store

if TYPE_CHECKING:
    from chromadb import Collection

# In bytes of the journal. Embedding a portion takes about a second.
_BACKLOG = 16_000
_PORTION = 24_000
_RECALL_SECONDS = 4
_WRITE_SECONDS = 60


class EmbeddedStorage:
    def __init__(self, root: Path, embedder: Embedder) -> None:
        self.place = f"the long-term memory in {root}"
        self._root = root
        self._embedder = embedder

    def add(self, note: Note) -> None:
        with self._locked(note.owner) as folder:
            if folder.append(note) > _BACKLOG:
                folder.adopt(self._embedder)
                folder.absorb_journal(self._embedder, lambda _: 0)

    @contextmanager
    def open(
        self, owner: str, exclude: str | None, promise: Callable[[Note], float]
    ) -> Iterator["Collection | None"]:
        with self._locked(owner, _RECALL_SECONDS) as folder:
            if not {*folder.conversations(), *(n.conversation for n in folder.journal())} - {
                exclude
            }:
                yield None
                return
            folder.adopt(self._embedder)
            # The conversation in progress is not searched, so its notes can wait.
            if any(note.conversation != exclude for note in folder.journal()):
                folder.absorb_journal(
                    self._embedder, lambda n: -1 if n.conversation == exclude else promise(n)
                )
            with folder.collection() as collection:
                yield collection

    def erase(self, erasure: Erasure) -> None:
        owners = [path.name for path in self._root.glob("users/*")]
        for owner in [erasure.owner] if erasure.owner else owners:
            with self._locked(owner) as folder:
                folder.erase(erasure)

    def close(self) -> None:
        """Nothing stays open between calls."""

    @contextmanager
    def _locked(self, owner: str, seconds: float = _WRITE_SECONDS) -> Iterator["_Folder"]:
        # Users share 256 locks, so that no file is left behind to show that one of them existed.
        (self._root / "locks").mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / "locks" / owner[:2], timeout=seconds):
            yield _Folder(self._root / "users" / owner)


class _Folder:
    """One user's files. New notes go to a journal, and enter Chroma many at a time."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._journal = path / "journal.jsonl"
        self._database = path / "chroma"
        self._about: dict[str, Any] = {"format": FORMAT, "embeddings": "", "conversations": {}}
        with suppress(FileNotFoundError):
            self._about = json.loads((path / "about.json").read_bytes())
        check_format(self._about.get("format"))
        self._finish_rewrite()

    def conversations(self) -> dict[str, float]:
        """When each conversation in the database began, which spares a sweep opening it."""
        return dict(self._about["conversations"])

    def journal(self) -> list[Note]:
        notes = []
        for line in self._journal.read_bytes().splitlines() if self._journal.exists() else ():
            with suppress(ValueError):  # A line that a killed process left unfinished.
                notes.append(Note(**json.loads(line)))
        return list(dict.fromkeys(notes))

    def append(self, note: Note) -> int:
        """Returns the journal's size."""
        if not (self._path / "about.json").exists():
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._record()
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(_line(note))
            return journal.tell()

    @contextmanager
    def collection(self, name: str = "chroma") -> Iterator["Collection"]:
        try:
            with chroma.embedded(self._path / name, "notes") as collection:
                yield collection
        finally:
            chroma.scrub(self._path / name)

    def absorb_journal(self, embedder: Embedder, promise: Callable[[Note], float]) -> None:
        """One portion of it: the notes with most promise, and of those the latest."""
        waiting = sorted(self.journal(), key=lambda note: (promise(note), note.at), reverse=True)
        sizes = accumulate(len(_line(note).encode()) for note in waiting)
        taken = max(1, sum(size <= _PORTION for size in sizes))
        notes, rest = waiting[:taken], waiting[taken:]
        vectors = embedder.documents([note.text for note in notes])
        self._record(conversations=_beginnings(notes, self.conversations()))
        # Added to a copy, as a kill while Chroma flushes its vectors would damage the original.
        if self._database.exists():
            shutil.copytree(self._database, self._path / "draft")
        self._rewrite(notes, vectors)
        replace_file(self._journal, "".join(map(_line, rest)))

    def adopt(self, embedder: Embedder) -> None:
        """Notes have no source to ingest again, so a change of model embeds them anew."""
        if self._about["embeddings"] != embedder.name:
            if notes := self._stored()[0]:
                self._rewrite(notes, embedder.documents([note.text for note in notes]))
            self._record(embeddings=embedder.name)

    def erase(self, erasure: Erasure) -> None:
        if not self._path.exists():
            return
        pending: list[Note] = []
        if erasure.conversation is not None or erasure.before is not None:
            pending = [n for n in self.journal() if not erasure.covers(n.conversation, n.at)]
            self._erase_stored(erasure)
            if pending or self.conversations():
                # Compared as bytes, so that an unfinished line goes too.
                kept = "".join(map(_line, pending))
                if self._journal.exists() and self._journal.read_bytes() != kept.encode():
                    replace_file(self._journal, kept)
                for draft in self._path.glob("*.draft"):
                    draft.unlink()
                return
        shutil.rmtree(self._path)

    def _erase_stored(self, erasure: Erasure) -> None:
        if any(erasure.covers(*beginning) for beginning in self.conversations().items()):
            notes, vectors = self._stored()
            kept = [row for row, n in enumerate(notes) if not erasure.covers(n.conversation, n.at)]
            survivors = [notes[row] for row in kept]
            self._rewrite(survivors, vectors[kept])
            self._record(conversations=_beginnings(survivors, {}))

    def _stored(self) -> tuple[list[Note], Vectors]:
        notes: list[Note] = []
        vectors: list[Sequence[float]] = []
        if self._database.exists():
            with self.collection() as collection:
                for found in read(collection, include=["metadatas", "embeddings"]):
                    notes += map(from_metadata, found["metadatas"] or [])
                    vectors += list(np.asarray(found["embeddings"]))
        return notes, np.array(vectors, np.float32)

    def _rewrite(self, notes: Sequence[Note], vectors: Vectors) -> None:
        with self.collection("draft") as collection:
            store(collection, notes, vectors)
        (self._path / "draft").rename(self._path / "next")
        self._finish_rewrite()

    def _finish_rewrite(self) -> None:
        """Also run on every opening, in case the process that began the rewrite was killed."""
        shutil.rmtree(self._path / "draft", ignore_errors=True)
        if (self._path / "next").exists():
            shutil.rmtree(self._database, ignore_errors=True)
            (self._path / "next").rename(self._database)

    def _record(self, **changes: object) -> None:
        self._about |= changes
        replace_file(self._path / "about.json", json.dumps(self._about))


def _line(note: Note) -> str:
    # The break comes first, so that a note never continues an unfinished line.
    return f"\n{json.dumps(vars(note), ensure_ascii=False)}"


def _beginnings(notes: Sequence[Note], known: dict[str, float]) -> dict[str, float]:
    for note in notes:
        known[note.conversation] = min(note.at, known.get(note.conversation, note.at))
    return known
