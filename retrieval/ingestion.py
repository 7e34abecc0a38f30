"""Brings an index up to date with its folder, embedding only text that it has not seen."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from retrieval import records
from retrieval.chunks import searchable, split
from retrieval.embedder import Embedder
from retrieval.encoder import Vectors
from retrieval.errors import UnreadableError
from retrieval.excerpt import Excerpt
from retrieval.formats import edition, load, reading
from retrieval.generations import Generations, new_generation
from retrieval.manifest import Entry, Manifest
from retrieval.report import Progress, Report, compare
from retrieval.survey import version_of

if TYPE_CHECKING:
    from chromadb import Collection

# Small enough for steady progress and for any provider's limit on one request.
_BATCH = 128


def ingest(
    files: dict[str, Path],
    found: dict[str, Entry],
    live: Manifest | None,
    store: Generations,
    embedder: Embedder,
    progress: Progress | None,
) -> Report:
    """`found` is the survey of `files`. The caller holds the index's ingestion lock."""
    before = live.entries if live else {}
    build = _Build(embedder, progress)
    if live and not build.recycle(store, live):
        before = {}
    chunks: Iterable[Excerpt] = build.chunks(files, found, before)
    if live and before and live.matches(found):
        # Only the reader is newer, and it may well read these files as the old one did.
        chunks = list(chunks)
        if not build.reworded:
            store.publish(Manifest(live.generation, embedder.name, build.entries))
            return compare(before, build.entries, embedded=0, changed=False)
    generation = new_generation()
    with store.create(generation) as collection:
        build.fill(collection, chunks)
    store.publish(Manifest(generation, embedder.name, build.entries))
    return compare(before, build.entries, build.embedded, changed=True, reworded=build.reworded)


class _Build:
    def __init__(self, embedder: Embedder, progress: Progress | None) -> None:
        self.entries: dict[str, Entry] = {}
        self.reworded: set[str] = set()
        self.embedded = 0
        self._done = 0
        self._embedder = embedder
        self._progress = progress or (lambda done, total, document: None)
        self._old_chunks: dict[str, list[Excerpt]] = {}
        self._old_vectors: dict[str, Vectors] = {}

    def recycle(self, store: Generations, live: Manifest) -> bool:
        """Takes over the live chunks and vectors. False where they are damaged."""
        try:
            with store.open(live.generation) as collection:
                chunks = records.read_chunks(collection, live.chunks)
                vectors = records.read_vectors(collection, range(live.chunks))
        except Exception:  # Whatever broke it, the documents can replace it.
            return False
        for document, group in groupby(chunks, lambda chunk: chunk.document):
            self._old_chunks[document] = list(group)
        self._old_vectors = dict(zip(map(searchable, chunks), vectors, strict=True))
        return True

    def chunks(
        self, files: dict[str, Path], found: dict[str, Entry], before: dict[str, Entry]
    ) -> Iterator[Excerpt]:
        stale = {
            name
            for name, entry in found.items()
            if entry.version and (name not in before or before[name].is_outdated(entry))
        }
        for name, entry in found.items():
            if name in stale:
                self._progress(self._done, len(stale), name)
                yield from (chunks := self._read(name, files[name], entry.version))
                if chunks != self._old_chunks.get(name, []):
                    self.reworded.add(name)
                self._done += 1
            elif entry.version:
                self.entries[name] = before[name]
                yield from self._old_chunks.get(name, ())
            else:
                self.entries[name] = entry
        if self._done:
            self._progress(self._done, self._done, "")

    def fill(self, collection: "Collection", chunks: Iterable[Excerpt]) -> None:
        remaining = iter(chunks)
        written = 0
        while batch := list(islice(remaining, _BATCH)):
            records.write(collection, written, batch, self._vectors(batch))
            written += len(batch)

    def _read(self, name: str, path: Path, version: str) -> list[Excerpt]:
        try:
            data = load(path)
            # Hashed again, since the file may have been saved after the survey.
            version = version_of(data)
            read = reading(data, path.suffix)
            chunks = split(read.blocks, name, version)
        except UnreadableError as error:
            self.entries[name] = Entry(version, cause=str(error), reader=edition(name))
            return []
        self.entries[name] = Entry(version, len(chunks), notes=read.notes, reader=edition(name))
        return chunks

    def _vectors(self, chunks: list[Excerpt]) -> Vectors:
        texts = [searchable(chunk) for chunk in chunks]
        new = [text for text in dict.fromkeys(texts) if text not in self._old_vectors]
        fresh = dict(zip(new, self._embedder.documents(new), strict=True)) if new else {}
        self.embedded += len(new)
        return np.array([fresh[t] if t in fresh else self._old_vectors[t] for t in texts])
