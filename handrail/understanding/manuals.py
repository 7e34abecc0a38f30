"""An agent's manuals, searched in a state's scope first, and only where the customer may read."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import retrieval
from retrieval import Excerpt, RetrievalError
from retrieval.access import Access

if TYPE_CHECKING:
    from langchain_core.retrievers import BaseRetriever

    from retrieval import Index, Quotation

EXCERPTS, NOTES = 3, 2
# A weak match in the scope is no answer where another manual has a far better one.
SURE, MARGIN = 0.55, 0.15
_RELATED = 0.2
log = logging.getLogger("handrail")
_Search = Callable[[Sequence[str], Access], list[Excerpt]]


@dataclass(frozen=True)
class Lookup:
    excerpts: tuple[Excerpt, ...] = ()
    """The scope's own, and then those of all manuals where the scope had no answer."""
    quotation: "Quotation | None" = None
    nearest: "Quotation | None" = None
    """Where nothing answers, a passage that almost does."""
    confidence: float = 0.0
    """How close the manuals come to the subject, whether or not they answer. 0 where far."""
    failure: str | None = None


class Manuals:
    def __init__(
        self,
        index: "Callable[[], Index] | None",
        retriever: "BaseRetriever | None" = None,
        readers: Mapping[str, str] | None = None,
    ) -> None:
        """`readers` is an agent's `knowledge_access`."""
        self._open_index, self._retriever = index, retriever
        self._index: Index | None = None
        self._opening = threading.Lock()
        marks = (readers or {}).items()
        self.access = Access(
            internal=tuple(entry for entry, who in marks if who == "internal"),
            locked=tuple(entry for entry, who in marks if who == "flows"),
        )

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

    def look_up(self, question: str, scope: Sequence[str], history: Sequence[str]) -> Lookup:
        try:
            search, access = self._searcher(question, history), self.access.at(scope)
            found = _found(question, search(scope, access), history)
            if scope and (found.quotation is None or found.confidence < SURE):
                found = _better(found, _found(question, search((), access), history))
            return found
        except RetrievalError as error:
            log.warning("The manuals cannot be searched: %s", error)
            return Lookup(failure=str(error))

    def internal_notes(self, text: str, scope: Sequence[str]) -> list[Excerpt]:
        """The internal passages that bear on `text`. A `Lookup` never holds one."""
        if not self.access.internal:
            return []
        try:
            access = replace(self.access.at(scope), wants_internal=True)
            found = self._searcher(text, ())((), access)[:NOTES]
            asked, *notes = retrieval.default_encoder().encode([text, *(e.text for e in found)])
        except RetrievalError as error:
            log.warning("The internal manuals cannot be searched: %s", error)
            return []
        return [each for each, note in zip(found, notes, strict=True) if note @ asked >= _RELATED]

    def close(self) -> None:
        if self._index:
            self._index.close()
        self._index = None

    def _searcher(self, question: str, history: Sequence[str]) -> _Search:
        if self._retriever is not None:
            return partial(_among_retrieved, _retrieved(self._retriever, question))
        index = self.index()
        return lambda scope, access: (
            index.search(question, scope=scope, k=EXCERPTS, history=history, access=access)
            if index
            else []
        )


def _retrieved(retriever: "BaseRetriever", question: str) -> list[Excerpt]:
    try:
        return list(map(Excerpt.from_document, retriever.invoke(question, {"callbacks": []})))
    except Exception as error:
        raise RetrievalError(f"The retriever failed with {type(error).__name__}.") from error


def _among_retrieved(found: list[Excerpt], scope: Sequence[str], access: Access) -> list[Excerpt]:
    return [e for e in found if retrieval.in_scope(e, scope) and access.admits_foreign(e)][
        :EXCERPTS
    ]


def _found(question: str, excerpts: Sequence[Excerpt], history: Sequence[str]) -> Lookup:
    if not excerpts:
        return Lookup()
    from retrieval.quotation import find

    finding = find(question, excerpts, history)
    return Lookup(tuple(excerpts), finding.answer, finding.nearest, finding.confidence)


def _better(near: Lookup, wide: Lookup) -> Lookup:
    if near.quotation and not (wide.quotation and wide.confidence > near.confidence + MARGIN):
        return near
    known = {(each.document, each.text) for each in near.excerpts}
    more = [each for each in wide.excerpts if (each.document, each.text) not in known]
    if not wide.quotation and near.confidence > wide.confidence:
        wide = near
    return replace(wide, excerpts=(*near.excerpts, *more))
