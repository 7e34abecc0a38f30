"""Ranks one generation's chunks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from retrieval import records
from retrieval.embedder import Embedder
from retrieval.excerpt import Excerpt
from retrieval.scopes import in_scope

if TYPE_CHECKING:
    from chromadb import Collection


class Ranking:
    def __init__(self, collection: "Collection", count: int, embedder: Embedder) -> None:
        self._chunks = records.read_chunks(collection, count)
        self._vectors = records.read_vectors(collection, range(count))
        self._embedder = embedder

    def search(
        self, query: str, scope: tuple[str, ...], k: int, history: Sequence[str]
    ) -> list[Excerpt]:
        if not self._chunks:
            return []
        scores = self._vectors @ self._embedder.queries([query])[0]
        ranked = (replace(self._chunks[i], score=float(scores[i])) for i in np.argsort(-scores))
        return [chunk for chunk in ranked if in_scope(chunk, scope)][:k]
