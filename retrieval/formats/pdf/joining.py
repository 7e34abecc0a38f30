"""Joins words into spans."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from retrieval.formats import symbols
from retrieval.formats.notes import Notes
from retrieval.formats.pdf import directions
from retrieval.formats.pdf.spans import Box, Span, Word
from retrieval.formats.runs import Run, plain

_NUMBERING = re.compile(
    rf"[-–o{symbols.BOXES}]|\(?(?:\d{{1,2}}(?:\.\d+)*\.|[\da-z]{{1,2}}\)|[a-z]\.)"
)
# In font sizes: the widest gap that is still a space between words.
_WIDEST_SPACE = 0.9


def spans(
    words: Iterable[Word], borders: Sequence[Box], right_to_left: bool, notes: Notes
) -> Iterator[Span]:
    """`borders` are upright lines, which part two cells however close their words are."""
    chains: list[list[Word]] = []
    for word in words:
        if chains and _follows(chains[-1], word, borders):
            chains[-1].append(word)
        else:
            chains.append([word])
    for chain in chains:
        if _has_letter_bullet(chain):
            chain[0] = replace(chain[0], text="-")
        if right_to_left or any(directions.LETTER.search(word.text) for word in chain):
            chain = directions.in_order(chain, right_to_left)
        if (span := _joined(chain, notes)).text:
            yield span


def _follows(chain: list[Word], word: Word, borders: Sequence[Box]) -> bool:
    last = chain[-1]
    size, gap = max(last.size, word.size), word.left - last.right
    widest = _WIDEST_SPACE
    if len(chain) == 1 and _NUMBERING.fullmatch(last.text) and any(map(str.isalpha, word.text)):
        widest = 2 if last.text in symbols.BOXES else 4
    if abs(word.baseline - last.baseline) >= 0.6 * size or not -size < gap < widest * size:
        return False
    return gap < 0.3 * size or not any(
        last.right < line.right and line.left < word.left and line.top < word.baseline < line.bottom
        for line in borders
    )


def _has_letter_bullet(chain: list[Word]) -> bool:
    """Word's second level of bullets is the letter o, and a tab."""
    first = chain[0]
    return first.text == "o" and len(chain) > 1 and chain[1].left - first.right > 0.7 * first.size


def _joined(chain: list[Word], notes: Notes) -> Span:
    # A bullet or a footnote's mark must not set the style of its line.
    largest = max((word.size for word in chain if len(word.text) > 1), default=0)
    style = next((w for w in chain if len(w.text) > 1 and w.size > 0.85 * largest), chain[0])
    runs = [Run(chain[0].text, chain[0].struck, raised=_is_mark(chain))]
    line = chain[1] if runs[0].raised else chain[0]
    for last, word in pairwise(chain):
        raised = _is_raised(word, line)
        lowered = word.size < line.size and word.baseline > line.baseline
        line = line if raised or lowered else word
        # PDFium also puts a space wherever the baseline shifts, as it does inside a fraction.
        touching = word.left - last.right < 0.08 * word.size and word.baseline != last.baseline
        if not (word.glued or (touching and word.left > last.left)):
            runs.append(Run(" ", last.struck and word.struck, raised=raised and runs[-1].raised))
        runs.append(Run(word.text, word.struck, raised=raised))
    return Span(
        plain(runs, notes).strip(),
        min(word.left for word in chain),
        max(word.right for word in chain),
        style.baseline,
        style.size,
        style.bold and all(word.bold for word in chain[1:] if any(map(str.isalnum, word.text))),
        style.order,
        any(word.filled for word in chain),
    )


def _is_mark(chain: list[Word]) -> bool:
    """Whether a line opens with a footnote's mark."""
    return len(chain) > 1 and chain[0].size < chain[1].size and _is_raised(chain[0], chain[1])


def _is_raised(word: Word, line: Word) -> bool:
    rise = (line.baseline - word.baseline) / line.size
    return word.size <= line.size and rise > (0.15 if word.size < line.size else 0.3)
