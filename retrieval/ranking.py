"""Ranks one generation's chunks by meaning, by keywords and by what the conversation is about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from retrieval import records
from retrieval.access import Access
from retrieval.chunks import searchable
from retrieval.embedder import Embedder
from retrieval.encoder import Vectors, unit
from retrieval.errors import RetrievalError
from retrieval.excerpt import Excerpt
from retrieval.followups import recent
from retrieval.keywords import Keywords
from retrieval.rewording import respelled, without_preamble
from retrieval.scopes import in_scope

if TYPE_CHECKING:
    from chromadb import Collection

_Scores = NDArray[np.float32]

# Weights are in units of cosine similarity, so none depends on the number of chunks.
_KEYWORDS = 0.3
_OPENING = 0.03
_CONVERSATION = 1.2
# The best cosine of a question that needs no context, and of one that says nothing without it.
_CLEAR, _VAGUE = 0.8, 0.3
_NEIGHBOURS = 100
_CACHED_SCOPES = 128
# Up to here, one product with every vector costs less than a query, and takes 3 MB.
_SMALL = 2000


@dataclass(frozen=True)
class _Shelf:
    """What is constant for a scope."""

    chunks: list[Excerpt]
    keywords: Keywords
    vectors: Vectors | None
    """Chroma's filtered search is slow, so a scope keeps its own. None for a large index."""
    openings: NDArray[np.intp]
    """Where each document begins."""


class Ranking:
    def __init__(self, collection: "Collection", count: int, embedder: Embedder) -> None:
        self._collection = collection
        self._chunks = records.read_chunks(collection, count)
        self._dimensions = records.read_vectors(collection, [0]).shape[1] if count else 0
        self._embedder = embedder
        self._shelf = lru_cache(_CACHED_SCOPES)(self._build_shelf)

    def search(
        self, query: str, scope: tuple[str, ...], k: int, history: Sequence[str], access: Access
    ) -> list[Excerpt]:
        if (shelf := self._shelf(scope, access)) is None:
            return []
        said, weights = recent(history, query)
        if self._embedder.embedded:
            query = respelled(without_preamble(query), shelf.keywords)
        vectors = self._embed([query, *said])
        sought = np.array([vectors[0], unit(weights @ vectors[1:])]) if said else vectors
        cosines, *talked_of = self._cosines(shelf, sought, k)
        alone = cosines + _KEYWORDS * _relative(shelf.keywords.scores(query))
        # A document's opening says what the whole is about, which broad questions ask.
        alone[shelf.openings] += _OPENING
        scores, kept = alone, []
        if said:
            need = np.interp(cosines.max(), (_VAGUE, _CLEAR), (1, 0))
            context = self._context(shelf, said, weights, talked_of[0])
            scores = alone + np.float32(_CONVERSATION * need) * context
            # People change the subject, so the best match of the question alone keeps a place.
            kept = [int(alone.argmax())] if k > 1 and alone.max() > _VAGUE else []
        rows = list(dict.fromkeys([*kept, *_best(scores, k)]))[:k]
        return [
            replace(shelf.chunks[row], score=float(scores[row]))
            for row in sorted(rows, key=lambda row: -scores[row])
        ]

    def _context(
        self, shelf: _Shelf, said: list[str], weights: Vectors, cosines: _Scores
    ) -> _Scores:
        """Half for the chunk, and half for its document, since a conversation moves through one."""
        keywords = weights @ np.array([shelf.keywords.scores(text) for text in said])
        scores = cosines + _KEYWORDS * _relative(keywords)
        sizes = np.diff(shelf.openings, append=len(scores))
        documents = np.repeat(np.maximum.reduceat(scores, shelf.openings), sizes)
        return np.asarray((scores + documents) / 2, np.float32)

    def _cosines(self, shelf: _Shelf, vectors: Vectors, k: int) -> _Scores:
        """A row for each vector, from one query."""
        if shelf.vectors is not None:
            # Not `@`: waking the BLAS threads costs more than one product saves.
            return np.asarray(np.einsum("ij,kj->ki", shelf.vectors, vectors), np.float32)
        wanted = min(max(_NEIGHBOURS, k), len(shelf.chunks))
        found = self._collection.query(vectors, n_results=wanted, include=["distances"])
        cosines = np.empty((len(vectors), len(shelf.chunks)), np.float32)
        for row, ids, distances in zip(
            cosines, found["ids"], found["distances"] or [], strict=True
        ):
            # Every other chunk is at most this close, and its keywords may still lift it.
            row[:] = 1 - max(distances)
            row[[int(each) for each in ids]] = 1 - np.array(distances, np.float32)
        return cosines

    def _embed(self, texts: list[str]) -> Vectors:
        vectors = self._embedder.queries(texts)
        if vectors.shape[1] != self._dimensions:
            raise RetrievalError(
                f"The embedding model {self._embedder.name} gives {vectors.shape[1]} dimensions, "
                f"and the index has {self._dimensions}. Run `handrail ingest --rebuild`."
            )
        return vectors

    def _build_shelf(self, scope: tuple[str, ...], access: Access) -> _Shelf | None:
        rows = [
            row
            for row, chunk in enumerate(self._chunks)
            if in_scope(chunk, scope) and access.admits(chunk)
        ]
        if not rows:
            return None
        chunks = [self._chunks[row] for row in rows]
        is_kept = len(rows) < len(self._chunks) or len(rows) <= _SMALL
        names = ["", *(chunk.document for chunk in chunks)]
        return _Shelf(
            chunks,
            Keywords(map(searchable, chunks)),
            records.read_vectors(self._collection, rows) if is_kept else None,
            np.flatnonzero([before != name for before, name in pairwise(names)]),
        )


def _relative(scores: _Scores) -> _Scores:
    """As shares of the best, unless that is itself only a match on common words."""
    return scores / max(float(scores.max()), 0.8)


def _best(scores: _Scores, k: int) -> list[int]:
    rows = np.argpartition(-scores, min(k, len(scores)) - 1)[:k]
    return sorted(rows.tolist(), key=lambda row: (-scores[row], row))
