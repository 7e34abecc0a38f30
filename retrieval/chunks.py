"""Cuts a document's blocks into chunks that never cross a heading or a page."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from retrieval.cues import labelled_by_kind
from retrieval.excerpt import SECTION_SEPARATOR, Excerpt
from retrieval.formats import questions
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.sentences import is_caption, labelled, sentences
from retrieval.titles import from_file_name

MAX_CHARACTERS = 1000
_LONGEST_HEADING = 200
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\ud800-\udfff]"
)


class _Piece(NamedTuple):
    """Text that is never cut."""

    joint: str
    text: str
    opening: str = ""
    """Said first when the piece begins a chunk, as a table's header is."""


def split(blocks: Sequence[Block], document: str, version: str = "") -> list[Excerpt]:
    tidied = map(_tidy, blocks)
    blocks = [b for b in tidied if (b.rows if isinstance(b, Table) else b.text)]
    titled = _has_title(blocks)
    stem = from_file_name(document)
    title = blocks[0].text if titled and isinstance(blocks[0], Heading) else stem
    return [
        Excerpt(document, text, title, section, page, version)
        for (section, page), group in groupby(_place(blocks, titled), key=lambda pair: pair[0])
        for text in _pack(_passages(block for _, block in group))
    ]


def _tidy(block: Block) -> Block:
    match block:
        case Table(rows, page):
            return Table([[_flat(cell).replace("|", "/") for cell in row] for row in rows], page)
        case Heading(text, level, page) if len(text) <= _LONGEST_HEADING:
            return Heading(_flat(text), level, page)
    return Paragraph("\n".join(filter(None, map(_flat, block.text.splitlines()))), block.page)


def _flat(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def _has_title(blocks: Sequence[Block]) -> bool:
    """An opening heading is the title when no later one is its peer."""
    if not blocks or not isinstance(first := blocks[0], Heading) or first.level == questions.LEVEL:
        return False
    return all(block.level > first.level for block in blocks[1:] if isinstance(block, Heading))


def _place(blocks: Sequence[Block], titled: bool) -> Iterator[tuple[tuple[str, int | None], Block]]:
    """Each block with its section and page. A heading goes with the text that it announces."""
    path: list[Heading] = []
    waiting: list[Heading] = []

    def here(page: int | None) -> tuple[str, int | None]:
        return SECTION_SEPARATOR.join(heading.text for heading in path), page

    for position, block in enumerate(blocks):
        if isinstance(block, Heading):
            if waiting and block.level <= waiting[-1].level and block.page != waiting[-1].page:
                yield from ((here(heading.page), heading) for heading in waiting)
                waiting = []
            if position or not titled:
                path = [*(above for above in path if above.level < block.level), block]
            waiting.append(block)
        else:
            yield from ((here(block.page), each) for each in (*waiting, block))
            waiting = []
    yield from ((here(heading.page), heading) for heading in waiting)


def _passages(blocks: Iterable[Block]) -> Iterator[list[_Piece]]:
    """What belongs together: a paragraph, list or table, after the lines that announce it."""
    passage: list[_Piece] = []
    for block in blocks:
        passage += _rows(block) if isinstance(block, Table) else _sentences(block.text)
        if isinstance(block, Table) or (
            isinstance(block, Paragraph) and not is_caption(block.text)
        ):
            yield passage
            passage = []
    yield passage


def _sentences(text: str) -> Iterator[_Piece]:
    joint = "\n\n"
    for line in text.split("\n"):
        for sentence in sentences(line):
            for part in _cut(sentence, MAX_CHARACTERS - _LONGEST_HEADING):
                yield _Piece(joint, part)
                joint = "" if part[-1] in "。！？" else " "
        joint = "\n"


def _rows(table: Table) -> Iterator[_Piece]:
    header, *rows = table.rows
    top = _row(header)
    if not any(map(any, rows)):
        yield from _sentences(" ".join(header))
    opened = False
    for row in filter(any, rows):
        line = _row(row)
        if len(top) + len(line) < MAX_CHARACTERS:
            yield _Piece("\n", line, f"{top}\n") if opened else _Piece("\n\n", f"{top}\n{line}")
            opened = True
        else:
            # Too wide for a chunk, so each cell is labelled, and each part repeats the row's name.
            name = f"{labelled(header[:1], row[:1])[: _LONGEST_HEADING - 1]}\n"
            first, *rest = _sentences(labelled(header, row, "\n"))
            yield from (first, *(piece._replace(opening=name) for piece in rest))
            opened = False


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cut(text: str, limit: int) -> Iterator[str]:
    start = 0
    while len(text) - start > limit:
        space = text.rfind(" ", start + limit // 2, start + limit)
        end = space if space > 0 else start + limit
        yield text[start:end].strip()
        start = end
    if text:
        yield text[start:].strip()


def _pack(passages: Iterable[list[_Piece]]) -> Iterator[str]:
    """Short passages share a chunk. One that does not fit starts a new one."""
    text = ""
    for passage in passages:
        if text and len(text) + sum(len(p.joint) + len(p.text) for p in passage) > MAX_CHARACTERS:
            yield text
            text = ""
        for joint, piece, opening in passage:
            if text and len(text) + len(joint) + len(piece) > MAX_CHARACTERS:
                yield text
                text = ""
            text += (joint if text else opening) + piece
    if text:
        yield text


def searchable(chunk: Excerpt) -> str:
    """A chunk as it is indexed: after its title and headings, which its sentences assume."""
    opening = chunk.text.split("\n", 8)
    context = [name for name in (chunk.title, *chunk.headings) if name and name not in opening]
    return "\n".join([*context, labelled_by_kind(chunk.text)])
