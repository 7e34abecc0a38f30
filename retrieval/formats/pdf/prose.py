"""Turns the lines of one column into paragraphs and headings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from statistics import median_low

from retrieval.formats import symbols
from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.pdf.spans import SOFT_HYPHEN, Row, Span, join_lines
from retrieval.sentences import LIST_ITEM

_CLAUSE = re.compile(r"\d{1,2}(?:\.\d{1,2}){1,5}\.? [A-Z][a-z]")
_LARGER = 1.12
_LONGEST_HEADING = 120


def prose(rows: list[Row], body: float, page: int) -> Iterator[Block]:
    """`body` is the size of the document's ordinary text."""
    lines = [_line(row) for row in rows]
    pitches = [(below.baseline - above.baseline) / below.size for above, below in pairwise(lines)]
    usual = min(median_low(pitches or [0]), 2.1)
    edge = max((line.right for line in lines), default=0)
    paragraph = lines[:1]
    for (above, line), pitch in zip(pairwise(lines), pitches, strict=True):
        restyled = (above.size, above.bold) != (line.size, line.bold)
        if pitch > 1.2 * usual or (restyled and not line.text[0].islower()):
            yield _block(paragraph, edge, body, page)
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield _block(paragraph, edge, body, page)


def _line(row: Row) -> Span:
    longest = max(row, key=lambda span: len(span.text))
    return replace(
        longest,
        text=" ".join(span.text for span in row),
        left=row[0].left,
        right=row[-1].right,
        bold=all(span.bold for span in row),
    )


def _block(lines: list[Span], edge: float, body: float, page: int) -> Block:
    text = lines[0].text
    for above, line in pairwise(lines):
        wrapped = _is_wrapped(above, line, edge)
        text = join_lines(text, line.text) if wrapped else f"{text}\n{line.text}"
    size = lines[0].size
    stands_out = size >= _LARGER * body or (size >= body and all(line.bold for line in lines))
    worded = sum(map(str.isalpha, text)) > 2 and not text[0].islower() and not text.startswith("- ")
    if stands_out and worded and len(text) <= _LONGEST_HEADING and text[-1] not in ".,;":
        # The larger the type, the higher the heading.
        return Heading(text, -round(2 * size), page)
    return Paragraph(text, page)


def _is_wrapped(above: Span, line: Span, edge: float) -> bool:
    """Whether the line above ended only because the next word did not fit."""
    if above.text.endswith(SOFT_HYPHEN):
        return True
    if (
        LIST_ITEM.match(line.text)
        or _CLAUSE.match(line.text)
        or line.text[0] in symbols.MARKS
        or above.text[-1] in symbols.BOXES
    ):
        return False
    next_word = (len(line.text.split()[0]) + 2) * 0.6 * line.size
    long = above.right - above.left > 15 * above.size
    return line.text[0].islower() or (long and above.right + next_word > edge)
