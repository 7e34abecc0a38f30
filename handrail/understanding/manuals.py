"""An agent's manuals, searched in a state's scope first."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import retrieval
from retrieval import Excerpt, RetrievalError

if TYPE_CHECKING:
    from langchain_core.retrievers import BaseRetriever

    from retrieval import Index, Quotation

EXCERPTS = 3
# A weak match in the scope is no answer where another manual has a far better one.
SURE, MARGIN = 0.55, 0.15
log = logging.getLogger("handrail")


@dataclass(frozen=True)
class Lookup:
    excerpts: tuple[Excerpt, ...] = ()
    """The scope's own, and then those of all manuals where the scope had no answer."""
    quotation: "Quotation | None" = None
    failure: str | None = None

    @property
    def confidence(self) -> float:
        return self.quotation.confidence if self.quotation else 0.0


class Manuals:
    def __init__(
        self, index: "Callable[[], Index] | None", retriever: "BaseRetriever | None" = None
    ) -> None:
        self._open_index, self._retriever = index, retriever
        self._index: Index | None = None
        self._opening = threading.Lock()

    def index(self, ingest: "Callable[[Index], object] | None" = None) -> "Index | None":
        """Opens the index, and brings it up to date the first time."""
        with self._opening:
            if self._index is None and self._open_index and not self._retriever:
                index = self._open_index()
                if ingest:
                    ingest(index)
                else:
                    report = index.ingest()
                    for document, cause in report.skipped:
                        log.warning("The manual %s was left out: %s", document, cause)
                    for document, note in report.notes if report.changed else ():
                        log.warning("In the manual %s: %s", document, note)
                self._index = index
        return self._index

    def search(
        self, query: str, scope: Sequence[str], history: Sequence[str] = ()
    ) -> list[Excerpt]:
        if self._retriever is not None:
            try:
                found = map(Excerpt.from_document, self._retriever.invoke(query, {"callbacks": []}))
            except Exception as error:
                raise RetrievalError(
                    f"The retriever failed with {type(error).__name__}."
                ) from error
            return [e for e in found if not scope or retrieval.in_scope(e, scope)][:EXCERPTS]
        index = self.index()
        return index.search(query, scope=scope, k=EXCERPTS, history=history) if index else []

    def look_up(self, question: str, scope: Sequence[str], history: Sequence[str]) -> Lookup:
        try:
            near = self.search(question, scope, history)
            quotation = retrieval.quote(question, near, history=history) if near else None
            if scope and (quotation is None or quotation.confidence < SURE):
                wide = self.search(question, (), history)
                other = retrieval.quote(question, wide, history=history) if wide else None
                if quotation is None or (
                    other and other.confidence > quotation.confidence + MARGIN
                ):
                    return Lookup((*near, *(e for e in wide if not _among(e, near))), other)
        except RetrievalError as error:
            log.warning("The manuals cannot be searched: %s", error)
            return Lookup(failure=str(error))
        return Lookup(tuple(near), quotation)

    def close(self) -> None:
        if self._index:
            self._index.close()
        self._index = None


def _among(excerpt: Excerpt, others: Sequence[Excerpt]) -> bool:
    return any((excerpt.document, excerpt.text) == (e.document, e.text) for e in others)
