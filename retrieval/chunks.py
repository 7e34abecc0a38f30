"""Cuts a document's blocks into chunks that never cross a heading or a page."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import PurePosixPath

from retrieval.excerpt import SECTION_SEPARATOR, Excerpt
from retrieval.formats.blocks import Block, Heading, Paragraph, Table
from retrieval.sentences import sentences

MAX_CHARACTERS = 1000
_LONGEST_HEADING = 200
_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ufffe\ud800-\udfff]"
)


def split(blocks: Sequence[Block], document: str, version: str = "") -> list[Excerpt]:
    blocks = [block for block in map(_tidy, blocks) if isinstance(block, Table) or block.text]
    titled = _has_title(blocks)
    stem = re.sub(r"[-_\s]+", " ", PurePosixPath(document).stem).strip()
    title = blocks[0].text if titled and isinstance(blocks[0], Heading) else stem
    return [
        Excerpt(document, text, title, section, page, version)
        for (section, page), group in groupby(_place(blocks, titled), key=lambda pair: pair[0])
        for text in _pack(piece for _, block in group for piece in _pieces(block))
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
    if not blocks or not isinstance(first := blocks[0], Heading):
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
            if waiting and block.level <= waiting[-1].level:
                yield from ((here(heading.page), heading) for heading in waiting)
                waiting = []
            if position or not titled:
                path = [*(above for above in path if above.level < block.level), block]
            waiting.append(block)
        else:
            yield from ((here(block.page), each) for each in (*waiting, block))
            waiting = []
    yield from ((here(heading.page), heading) for heading in waiting)


def _pieces(block: Block) -> Iterator[tuple[str, str, str]]:
    """Each unbreakable piece, what joins it to the one before, and what opens a chunk before it."""
    if isinstance(block, Table):
        header, *rows = [f"| {' | '.join(row)} |" for row in block.rows]
        for number, row in enumerate(rows or [""]):
            if number == 0:
                yield "\n\n", f"{header}\n{row}".strip(), ""
            else:
                yield "\n", row, f"{header}\n"
        return
    joint = "\n\n"
    for line in block.text.split("\n"):
        for sentence in sentences(line):
            for part in textwrap.wrap(sentence, MAX_CHARACTERS):
                yield joint, part, ""
                joint = " "
        joint = "\n"


def _pack(pieces: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    text = ""
    for joint, piece, opening in pieces:
        if text and len(text) + len(joint) + len(piece) <= MAX_CHARACTERS:
            text += joint + piece
        else:
            if text:
                yield text
            text = opening + piece
    if text:
        yield text


def searchable(chunk: Excerpt) -> str:
    """A chunk as it is indexed: after its title and headings, which its sentences assume."""
    opening = chunk.text.split("\n", 8)
    context = [name for name in (chunk.title, *chunk.headings) if name and name not in opening]
    return "\n".join([*context, chunk.text])
