"""The index of one knowledge folder."""

import hashlib
import os
import re
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from filelock import FileLock

from retrieval import chroma
from retrieval.chore import Chore
from retrieval.errors import RetrievalError
from retrieval.excerpt import Excerpt
from retrieval.folder import documents
from retrieval.generations import EmbeddedGenerations, Generations, ServerGenerations
from retrieval.hub import ENCODER
from retrieval.link import SECONDS, ChromaServer
from retrieval.manifest import Manifest
from retrieval.report import Progress, Report, compare
from retrieval.survey import survey
from retrieval.words import encodable

# Imported where they are used, so that checking an unchanged folder loads no NumPy or LangChain.
if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.retrievers import BaseRetriever

    from retrieval.embedder import Embedder
    from retrieval.ranking import Ranking

MAX_QUERY_CHARACTERS = 20_000
_REBUILD = "`handrail ingest --rebuild` makes it afresh."


class _NotIngestedError(Exception):
    pass


class Index:
    """Safe to share between threads, and to use while other processes ingest the same folder."""

    def __init__(
        self,
        folder: Path,
        home: Path,
        *,
        chroma_url: ChromaServer | str | None = None,
        embeddings: "Embeddings | str | None" = None,
        rerank: bool = False,
    ) -> None:
        self.folder = Path(folder).resolve()
        name = _name(self.folder)
        self._root = Path(home).resolve() / "knowledge" / name
        self._store: Generations = (
            ServerGenerations(chroma_url, name) if chroma_url else EmbeddedGenerations(self._root)
        )
        self._advice = "" if chroma_url else _REBUILD
        self._embeddings = embeddings
        self._model = self._embedder.name if embeddings else ENCODER.repository
        self._rerank = rerank
        self._switching = threading.Lock()
        self._resources = ExitStack()
        self._restoring: Chore[Report] | None = None
        self._loaded: tuple[object, Ranking] | None = None

    def ingest(self, progress: Progress | None = None, *, rebuild: bool = False) -> Report:
        """Indexes what is new or changed and drops what is gone. `rebuild` starts from nothing."""
        files = documents(self.folder)
        self._restoring = self._restoring or Chore(self.ingest)
        with chroma.failures(self._store.place):
            self._root.mkdir(parents=True, exist_ok=True)
            with FileLock(self._root / "ingest.lock"):
                live = None if rebuild else self._live()
                found = survey(files, self._root / "hashes.json")
                if live and live.matches(found):
                    return compare(live.entries, live.entries, embedded=0, changed=False)
                from retrieval.ingestion import ingest

                return ingest(files, found, live, self._store, self._embedder, progress)

    def search(
        self, query: str, *, scope: Sequence[str] = (), k: int = 3, history: Sequence[str] = ()
    ) -> list[Excerpt]:
        """The best `k` excerpts in `scope`. `history` is what both sides said, oldest first."""
        if k < 1:
            raise RetrievalError(f"Ask for at least one excerpt, not {k}.")
        if len(query) > MAX_QUERY_CHARACTERS:
            raise RetrievalError(f"The query is over {MAX_QUERY_CHARACTERS:,} characters long.")
        if not query.strip():
            return []
        query = encodable(query)
        entries = (scope,) if isinstance(scope, str) else tuple(scope)
        if not self._rerank:
            return self._ranked(query, entries, k, history)
        from retrieval.reranker import CANDIDATES, rerank

        return rerank(query, self._ranked(query, entries, max(k, CANDIDATES), history))[:k]

    def retriever(self, scope: Sequence[str] = (), k: int = 3) -> "BaseRetriever":
        from retrieval.retriever import ScopedRetriever

        return ScopedRetriever(index=self, scope=scope, k=k)

    def close(self) -> None:
        if self._restoring:
            self._restoring.finish(SECONDS)
        with self._switching:
            self._loaded = None
            self._resources.close()
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _embedder(self) -> "Embedder":
        from retrieval.embedder import Embedder

        return Embedder(self._embeddings or None)

    def _ranked(
        self, query: str, scope: tuple[str, ...], k: int, history: Sequence[str]
    ) -> list[Excerpt]:
        with chroma.failures(self._store.place, self._advice):
            while True:
                revision = self._store.revision()
                try:
                    return self._ranking(revision).search(query, scope, k, history)
                except _NotIngestedError:
                    self._restore()
                except Exception as error:
                    # An ingestion deletes the generation that it replaces, even in mid-search.
                    if self._store.revision() != revision:
                        continue
                    if not chroma.is_missing(error) or self._store.live():
                        raise
                    self._restore()

    def _restore(self) -> None:
        """An index that was ingested here and has gone, as from an emptied server, is made anew."""
        if self._restoring is None:
            raise RetrievalError(
                f"{self.folder} has not been ingested. Run `handrail ingest` on it."
            )
        try:
            self._restoring.result(SECONDS)
        except TimeoutError:
            raise RetrievalError(f"The index of {self.folder} is being built again.") from None

    def _ranking(self, revision: object) -> "Ranking":
        from retrieval.ranking import Ranking

        with self._switching:
            if self._loaded and self._loaded[0] == revision:
                return self._loaded[1]
            if (live := self._live()) is None:
                raise _NotIngestedError
            with ExitStack() as opened:
                collection = opened.enter_context(self._store.open(live.generation))
                ranking = Ranking(collection, live.chunks, self._embedder)
                replaced, self._resources = self._resources, opened.pop_all()
            self._loaded = revision, ranking
            with suppress(OSError):
                replaced.close()
            return ranking

    def _live(self) -> Manifest | None:
        live = self._store.live()
        if live and live.embeddings != self._model:
            raise RetrievalError(
                f"The index of {self.folder} was built with the embedding model "
                f"{live.embeddings}, not {self._model}. Use that model, or switch with "
                "`handrail ingest --rebuild`."
            )
        return live


def _name(folder: Path) -> str:
    """Unique to the folder, and valid as a Chroma collection's name."""
    readable = re.sub(r"[^a-z0-9]+", "-", folder.name.lower())[:30].strip("-") or "folder"
    return f"{readable}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]}"
