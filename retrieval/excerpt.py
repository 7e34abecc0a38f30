"""A piece of a document, with all that is needed to cite it."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from langchain_core.documents import Document

SECTION_SEPARATOR = " > "
UNKNOWN = "unknown"
"""The document of an excerpt whose retriever named none."""


@dataclass(frozen=True)
class Excerpt:
    document: str
    """A POSIX path, relative to the knowledge folder."""
    text: str
    title: str = ""
    section: str = ""
    """The headings above the text, outermost first, without the document's title."""
    page: int | None = None
    """Counted from 1. A slide is a page."""
    version: str = ""
    """A hash of the document's bytes."""
    score: float = 0.0
    """Orders the results of one search, and means nothing across searches."""

    @property
    def headings(self) -> list[str]:
        return self.section.split(SECTION_SEPARATOR) if self.section else []

    @property
    def citation(self) -> str:
        if self.page is not None:
            return f"{self.document}, page {self.page}"
        return ", ".join([self.document, *self.headings[-1:]])

    @classmethod
    def from_document(cls, document: "Document") -> Self:
        """Reads what any LangChain retriever returned, whatever metadata it has or lacks."""
        metadata = document.metadata
        name = metadata.get("document") or metadata.get("source") or document.id or UNKNOWN
        score = metadata.get("score")
        return cls(
            document=str(name),
            text=document.page_content,
            title=str(metadata.get("title") or ""),
            section=str(metadata.get("section") or ""),
            page=_page(metadata.get("page_label")) or _page(metadata.get("page")),
            version=str(metadata.get("version") or ""),
            score=float(score) if isinstance(score, int | float) else 0.0,
        )

    def to_document(self) -> "Document":
        from langchain_core.documents import Document

        metadata = asdict(self) | {"source": self.document}
        return Document(metadata.pop("text"), metadata=metadata)


def _page(value: object) -> int | None:
    return int(str(value)) or None if str(value).isdecimal() else None
