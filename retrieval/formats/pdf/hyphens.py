"""Decides whether a hyphen at the end of a line broke a word or belongs to it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from retrieval.formats.blocks import Block, Table
from retrieval.formats.pdf.spans import SOFT_HYPHEN

_BROKEN = re.compile(rf"\b(\w+){SOFT_HYPHEN}(\w*)")


def dehyphenate(blocks: list[Block]) -> Iterator[Block]:
    """The document's own spelling elsewhere is the dictionary, so this works in any language."""
    text = " ".join(
        " ".join(map(" ".join, block.rows)) if isinstance(block, Table) else block.text
        for block in blocks
    ).lower()
    words = set(re.findall(r"\w+", _BROKEN.sub(" ", text)))
    pairs = set(re.findall(r"\b(?=(\w+-\w+))", text))
    broken = _BROKEN.findall(text)
    # Word processors seldom break words, and typesetters often do.
    breaks_words = any(
        head + tail in words or (head not in words and tail not in words) for head, tail in broken
    )

    def mend(found: re.Match[str]) -> str:
        head, tail = found[1].lower(), found[2].lower()
        compound = f"{head}-{tail}" in pairs or {head, tail} <= words or not found[2].islower()
        is_one_word = head + tail in words or (breaks_words and not compound)
        return found[1] + ("" if is_one_word and tail.isalpha() else "-") + found[2]

    for block in blocks:
        if isinstance(block, Table):
            yield replace(block, rows=[[_BROKEN.sub(mend, c) for c in row] for row in block.rows])
        else:
            yield replace(block, text=_BROKEN.sub(mend, block.text))
