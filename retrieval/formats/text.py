"""Plain text, with headings where they are underlined or in capitals."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.formats.decoding import decode
from retrieval.formats.notes import Notes
from retrieval.sentences import LIST_ITEM

_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
_NARROWEST_WRAP = 50


def read(data: bytes, notes: Notes) -> Iterator[Block]:
    return read_text(decode(data, notes))


def read_text(text: str) -> Iterator[Block]:
    for paragraph in re.split(r"\n\s*\n", text):
        lines = [line for line in paragraph.split("\n") if line.strip()]
        if len(lines) > 1 and _UNDERLINE.fullmatch(lines[1]):
            yield Heading(lines[0], 1 if "=" in lines[1] else 2)
            lines = lines[2:]
        elif lines and _is_capitalised_heading(lines[0].strip()):
            yield Heading(lines[0], 2)
            lines = lines[1:]
        if lines:
            yield Paragraph(unwrap(lines))


def unwrap(lines: Sequence[str]) -> str:
    """Joins lines that broke only for lack of room, and keeps the breaks that a writer meant."""
    lines = [line.strip() for line in lines if line.strip()]
    width = max([_NARROWEST_WRAP, *map(len, lines)])
    pieces = lines[:1]
    for before, line in pairwise(lines):
        full = len(before) + len(line.split(maxsplit=1)[0]) >= 0.85 * width and width <= 160
        wrapped = not LIST_ITEM.match(line) and (full or line[0].islower())
        pieces += [" " if wrapped else "\n", line]
    return "".join(pieces)


def _is_capitalised_heading(line: str) -> bool:
    letters = sum(map(str.isalpha, line))
    return (
        line.isupper()
        and letters >= 4
        and len(line) <= min(60, 1.6 * letters)
        and (line[-1] not in ".!,;")
    )
