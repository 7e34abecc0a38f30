"""Memory on a Chroma server: one collection an agent, always filtered by user."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from retrieval import chroma
from retrieval.embedder import Embedder
from retrieval.errors import RetrievalError
from retrieval.link import ChromaServer, Link
from retrieval.memory.notes import FORMAT, Erasure, Note, check_format, store

if TYPE_CHECKING:
    from chromadb import Collection


class ServerStorage:
    def __init__(self, server: ChromaServer | str, name: str, embedder: Embedder) -> None:
        self._link = Link(server)
        self.place = self._link.place
        self._name = f"handrail-memory-{name}"
        self._embedder = embedder

    def add(self, note: Note) -> None:
        store(self._matching(), [note], self._embedder.documents([note.text]))

    @contextmanager
    def open(
        self, owner: str, exclude: str | None, promise: Callable[[Note], float]
    ) -> Iterator["Collection | None"]:
        yield self._matching()

    def erase(self, erasure: Erasure) -> None:
        conditions: list[dict[str, Any]] = [
            {field: {operator: value}}
            for field, operator, value in (
                ("owner", "$eq", erasure.owner),
                ("conversation", "$eq", erasure.conversation),
                ("at", "$lt", erasure.before),
            )
            if value is not None
        ]
        self._collection().delete(where=chroma.all_of(conditions))

    def close(self) -> None:
        self._link.close()

    def _matching(self) -> "Collection":
        collection = self._collection()
        if (built_with := collection.metadata["embeddings"]) != self._embedder.name:
            raise RetrievalError(
                f"Long-term memory was built with the embedding model {built_with}, not "
                f"{self._embedder.name}. Use that model, or delete the collection {self._name}."
            )
        return collection

    def _collection(self) -> "Collection":
        """Asked for each time, because a server that came back empty no longer has it."""
        about = {"format": FORMAT, "embeddings": self._embedder.name}
        collection = chroma.collection(self._link.client, self._name, about)
        check_format((collection.metadata or {}).get("format"))
        return collection
