"""Blocks as text, for a person who wants to see what was read."""

from collections.abc import Iterator, Sequence

from retrieval.formats.blocks import Block, Heading, Table


def display(blocks: Sequence[Block]) -> str:
    return "\n\n".join(filter(None, _texts(blocks)))


def _texts(blocks: Sequence[Block]) -> Iterator[str]:
    levels = sorted({block.level for block in blocks if isinstance(block, Heading)})
    page = None
    for block in blocks:
        if block.page != page:
            yield f"[page {(page := block.page)}]"
        if isinstance(block, Heading):
            yield f"{'#' * (levels.index(block.level) + 1)} {_flat(block.text)}"
        elif isinstance(block, Table):
            yield "\n".join(f"| {' | '.join(map(_flat, row))} |" for row in block.rows)
        else:
            yield "\n".join(filter(None, map(_flat, block.text.splitlines())))


def _flat(text: str) -> str:
    return " ".join(text.split())
