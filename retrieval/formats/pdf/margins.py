"""Drops running headers, footers and page numbers, which would otherwise enter every chunk."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from retrieval.formats.notes import Left, Notes
from retrieval.formats.pdf.spans import Page, Row, rows_of

_MARGIN = 0.12
_ROWS = 3
_PAGE_NUMBER = re.compile(r"[-– ]*(?:page )?\d{1,4}(?: ?(?:of|/|-) ?\d{1,3})?[-– ]*", re.IGNORECASE)

_Key = tuple[str, int, int]


def without_running_text(pages: list[Page], notes: Notes) -> list[Page]:
    margins = [list(_margin_rows(page)) for page in pages]
    seen = Counter(
        key
        for page, rows in zip(pages, margins, strict=True)
        for key in {key for row in rows for key in _keys(row, page)}
    )
    # Odd and even pages may differ, and so may chapters.
    least = 2 if len(pages) < 6 else 3
    kept = []
    for page, rows in zip(pages, margins, strict=True):
        numbers = [row for row in rows if _PAGE_NUMBER.fullmatch(_text(row))]
        running = [row for row in rows if any(seen[key] >= least for key in _keys(row, page))]
        dropped = {span for row in (*numbers, *running) for span in row}
        if len(dropped) == len(page.spans):  # Pages of one line each are not all header.
            dropped = {span for row in numbers for span in row}
        notes.place = page.number
        for row in (row for row in rows if row[0] in dropped):
            notes.left_out(Left.RUNNING, "" if row in numbers else _text(row))
        kept.append(replace(page, spans=[span for span in page.spans if span not in dropped]))
    return kept


def _margin_rows(page: Page) -> Iterator[Row]:
    rows = rows_of(page.spans)
    margin = _MARGIN * page.box.height
    for ordered, edge in ((rows, page.box.top), (rows[::-1], page.box.bottom)):
        for row, inner in zip(ordered[:_ROWS], [*ordered[1:], []], strict=False):
            if abs(row[0].baseline - edge) > margin or _heads_table(row, inner):
                break
            yield row


def _heads_table(row: Row, inner: Row) -> bool:
    return len(row) == len(inner) > 1 and all(
        one.left < other.right
        and other.left < one.right
        and abs(one.baseline - other.baseline) < 2.5 * one.size
        for one, other in zip(row, inner, strict=True)
    )


def _keys(row: Row, page: Page) -> Iterator[_Key]:
    """Equal on two pages for the same words at the same height, but for the page's number."""
    text, height = _text(row), round(row[0].baseline / 4)
    yield text, height, 0
    # "Chapter 3" in large type on page 3 is a heading.
    if row[0].size <= 1.1 * median(span.size for span in page.spans):
        for number in re.finditer(r"\d{1,4}", text):
            rest = f"{text[: number.start()]}#{text[number.end() :]}"
            yield rest, height, int(number[0]) - page.number


def _text(row: Row) -> str:
    return " ".join(span.text for span in row)
