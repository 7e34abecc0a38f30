"""What a customer is told of where an excerpt comes from."""

import re
from pathlib import PurePosixPath

from retrieval.excerpt import Excerpt

# The names that programs give a sheet or a document that nobody named.
_UNNAMED = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|untitled|document) ?\d*", re.IGNORECASE)


def from_file_name(document: str) -> str:
    return re.sub(r"[-_\s]+", " ", PurePosixPath(document.replace("\\", "/")).stem).strip()


def source(excerpt: Excerpt, beside: str = "") -> str:
    """The document's title, and the page or heading unless the text `beside` it opens with that."""
    title, name = excerpt.title, from_file_name(excerpt.document)
    if title in ("", name) or _UNNAMED.fullmatch(title):
        title = re.sub(r"(?i)\bfaq", "FAQ", name[:1].upper() + name[1:])
    if excerpt.page is not None:
        return f"{title}, page {excerpt.page}"
    heading = next((each for each in excerpt.headings[::-1] if not _UNNAMED.fullmatch(each)), "")
    is_said = heading.endswith("?") and beside.startswith(heading)
    return (
        title if is_said or heading.casefold() in ("", title.casefold()) else f"{title}, {heading}"
    )
