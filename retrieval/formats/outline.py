"""What the paragraphs of word processors become, whichever of them wrote the file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from retrieval.formats.blocks import Block, Heading, Paragraph
from retrieval.sentences import LIST_ITEM, is_caption

_BOLD_HEADING_LEVEL = 10


@dataclass(frozen=True)
class _Item(Paragraph):
    pass


def block(text: str, marker: str, level: int | None, bold: bool) -> Block:
    """`marker` is the automatic number or bullet, and `level` that of a heading style."""
    bulleted = marker.startswith("- ")
    if level is not None:
        return Heading(text if bulleted else marker + text, level)
    if bold and not bulleted and is_caption(text) and text[-1] != ":":
        return Heading(marker + text, _BOLD_HEADING_LEVEL)
    return _Item(marker + text) if marker or LIST_ITEM.match(text) else Paragraph(text)


def with_lists(blocks: Iterable[Block]) -> Iterator[Block]:
    """Items that follow each other are one list."""
    for is_list, group in groupby(blocks, lambda each: isinstance(each, _Item)):
        if is_list:
            yield Paragraph("\n".join(item.text for item in group if isinstance(item, _Item)))
        else:
            yield from group
