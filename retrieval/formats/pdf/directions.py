"""Arabic and Hebrew. A page that runs from right to left is mirrored, then read as any other."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from retrieval.formats.pdf.spans import Box, Word

# Without the Arabic digits, which run from left to right.
_LETTERS = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
LETTER = re.compile(f"[{_LETTERS}]")
_OTHER_LETTER = re.compile(rf"[^\W\d_{_LETTERS}]")
_PART = rf"(?:[^\W{_LETTERS}]|[$€£₪%])+"
_PIECE = re.compile(rf"([{_LETTERS}]+)|{_PART}(?:[.,:/@'-]{_PART})*|.")


def is_mostly_right_to_left(text: str) -> bool:
    count = len(LETTER.findall(text))
    return count > 0 and count > len(_OTHER_LETTER.findall(text))


def pieces(drawn: str) -> Iterator[tuple[slice, bool]]:
    """The parts of a word as it is drawn, and whether each is read backwards."""
    return ((slice(*piece.span()), bool(piece[1])) for piece in _PIECE.finditer(drawn))


def mirrored(word: Word) -> Word:
    return replace(word, left=-word.right, right=-word.left)


def mirrored_box(box: Box) -> Box:
    return box._replace(left=-box.right, right=-box.left)


def in_order(words: list[Word], right_to_left: bool) -> list[Word]:
    """A phrase in a script that runs the other way than its page is read from its far end."""
    against, along = (_OTHER_LETTER, LETTER) if right_to_left else (LETTER, _OTHER_LETTER)
    ordered = list(words)
    kinds = "".join(
        "x" if against.search(word.text) else "o" if along.search(word.text) else "-"
        for word in words
    )
    for phrase in re.finditer("x[-x]*x", kinds):
        ordered[slice(*phrase.span())] = reversed(ordered[slice(*phrase.span())])
    return ordered[:1] + [
        replace(word, glued=max(word.left - last.right, last.left - word.right) < 0.1 * word.size)
        for last, word in pairwise(ordered)
    ]
