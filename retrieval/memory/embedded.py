"""Memory in the home folder: a small Chroma database for each user.

It is opened under a lock and closed again, as a client that stayed open would go stale. Erasing
writes the survivors to a new one, as Chroma only marks deleted rows and vectors.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from filelock import FileLock

from retrieval import chroma
from retrieval.embedder import Embedder
from retrieval.encoder import Vectors
from retrieval.manifest import replace_file
from retrieval.memory.notes import FORMAT, Erasure, Note, check_format, from_metadata, store

if TYPE_CHECKING:
    from chromadb import Collection


class EmbeddedStorage:
    def __init__(self, root: Path, embedder: Embedder) -> None:
        self.place = f"the long-term memory in {root}"
        self._root = root
        self._embedder = embedder

    def add(self, note: Note) -> None:
        with self._locked(note.owner) as folder:
            folder.append(note)

    @contextmanager
    def open(self, owner: str, exclude: str | None) -> Iterator["Collection | None"]:
        with self._locked(owner) as folder:
            if not {*folder.conversations(), *(n.conversation for n in folder.journal())} - {
                exclude
            }:
                yield None
                return
            folder.adopt(self._embedder)
            # The conversation in progress is not searched, so its notes can wait.
            if any(note.conversation != exclude for note in folder.journal()):
                folder.absorb_journal(self._embedder)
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
    def _locked(self, owner: str) -> Iterator["_Folder"]:
        # Users share 256 locks, so that no file is left behind to show that one of them existed.
        (self._root / "locks").mkdir(parents=True, exist_ok=True)
        with FileLock(self._root / "locks" / owner[:2]):
            yield _Folder(self._root / "users" / owner)


class _Folder:
    """One user's files. New notes go to a journal, sparing the turn an embedding and Chroma."""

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

    def append(self, note: Note) -> None:
        if not (self._path / "about.json").exists():
            self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._record()
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(_line(note))

    @contextmanager
    def collection(self, name: str = "chroma") -> Iterator["Collection"]:
        try:
            with chroma.embedded(self._path / name, "notes") as collection:
                yield collection
        finally:
            chroma.scrub(self._path / name)

    def absorb_journal(self, embedder: Embedder) -> None:
        notes = self.journal()
        vectors = embedder.documents([note.text for note in notes])
        self._record(conversations=_beginnings(notes, self.conversations()))
        # Added to a copy, as a kill while Chroma flushes its vectors would damage the original.
        if self._database.exists():
            shutil.copytree(self._database, self._path / "draft")
        self._rewrite(notes, vectors)
        self._journal.unlink()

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
                for offset in range(0, collection.count(), chroma.BATCH):
                    found = collection.get(
                        limit=chroma.BATCH, offset=offset, include=["metadatas", "embeddings"]
                    )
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
