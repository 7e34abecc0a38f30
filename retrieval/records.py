"""Chunks as Chroma records. A record's id is its position in the generation."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from retrieval.chroma import BATCH
from retrieval.encoder import Vectors
from retrieval.excerpt import Excerpt

if TYPE_CHECKING:
    from chromadb import Collection


def write(
    collection: "Collection", start: int, chunks: Sequence[Excerpt], vectors: Vectors
) -> None:
    collection.add(
        ids=[str(start + offset) for offset in range(len(chunks))],
        embeddings=vectors,
        documents=[chunk.text for chunk in chunks],
        metadatas=[
            {
                "document": chunk.document,
                "title": chunk.title,
                "section": chunk.section,
                "page": chunk.page or 0,
                "version": chunk.version,
            }
            for chunk in chunks
        ],
    )


def read_chunks(collection: "Collection", count: int) -> list[Excerpt]:
    chunks: dict[int, Excerpt] = {}
    for start in range(0, count, BATCH):
        found = collection.get([str(row) for row in range(start, min(start + BATCH, count))])
        texts, metadatas = found["documents"] or [], found["metadatas"] or []
        for row, text, about in zip(found["ids"], texts, metadatas, strict=True):
            chunks[int(row)] = Excerpt(
                document=str(about["document"]),
                text=text,
                title=str(about["title"]),
                section=str(about["section"]),
                page=int(str(about["page"])) or None,
                version=str(about["version"]),
            )
    if len(chunks) != count:
        raise LookupError(f"it holds {len(chunks)} of its {count} chunks")
    return [chunks[row] for row in range(count)]


def read_vectors(collection: "Collection", rows: Sequence[int]) -> Vectors:
    vectors: dict[int, Vectors] = {}
    for start in range(0, len(rows), BATCH):
        ids = [str(row) for row in rows[start : start + BATCH]]
        found = collection.get(ids, include=["embeddings"])
        batch = np.asarray(found["embeddings"], np.float32)
        vectors.update(zip(map(int, found["ids"]), batch, strict=True))
    return np.array([vectors[row] for row in rows], np.float32)
