"""A table of questions and answers, read as headings and paragraphs so that each is found alone."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from retrieval import faqs
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.formats.notes import Left, Notes

LEVEL = 99
"""Of a question taken from a table, which goes under whatever heading the table had."""

_WITHHELD = {
    **dict.fromkeys(("draft", "isdraft", "archived", "deleted", "hidden"), ("true", "1", "yes")),
    **dict.fromkeys(("internal", "private"), ("true", "1", "yes")),
    **dict.fromkeys(
        ("published", "ispublished", "public", "active", "visible"), ("false", "0", "no")
    ),
    **dict.fromkeys(
        ("status", "state", "visibility"),
        ("draft", "archived", "deleted", "unpublished", "notpublished", "internal", "private"),
    ),
}


def unfolded(blocks: Iterable[Block], notes: Notes) -> Iterator[Block]:
    heading = None
    for block in blocks:
        heading = block.text if isinstance(block, Heading) else heading
        pair = (
            isinstance(block, Table) and block.rows and faqs.columns(block.rows[0], block.rows[1:])
        )
        if isinstance(block, Table) and pair:
            notes.place = block.page or heading
            yield from _entries(block, pair, notes)
        else:
            yield block


def _entries(table: Table, pair: tuple[int, int], notes: Notes) -> Iterator[Block]:
    has_header = not table.rows[0][pair[0]].strip().endswith(("?", "？"))
    header = table.rows[0] if has_header else ()
    for row in table.rows[has_header:]:
        cells = list(zip_longest(header, map(str.strip, row), fillvalue=""))
        question, answer = (cells[at][1] if at < len(cells) else "" for at in pair)
        if is_withheld(dict(cells)):
            notes.left_out(Left.DRAFTS, question)
            continue
        if question and not answer:
            notes.left_out(Left.INCOMPLETE, question)
        elif question:
            yield Heading(" ".join(question.split()), LEVEL, table.page)
        if answer:
            yield Paragraph(answer, table.page)
        for at, (name, cell) in enumerate(cells):
            if cell and at not in pair:
                notes.left_out(Left.COLUMNS, name or cell)


def is_withheld(entry: Mapping[str, object]) -> bool:
    """Whether a help desk has marked an entry as not for customers."""
    return any(
        field_name(str(value)) in _WITHHELD.get(field_name(key), ()) for key, value in entry.items()
    )


def field_name(key: str) -> str:
    return re.sub(r"[\W_]", "", key.lower())
