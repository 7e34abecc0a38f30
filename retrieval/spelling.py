"""Mends slips of typing, to which both the encoder and keyword search are blind."""

import re
from collections.abc import Container
from string import ascii_lowercase

from retrieval.encoder import default_encoder
from retrieval.words import stems

# A shorter word is one slip away from too many others.
_WORD = re.compile(r"\b[A-Za-z]{5,20}\b")
_MOST_WORDS = 60


def respelled(question: str, known: Container[str]) -> str:
    """Replaces each word that the encoder lacks and that is one slip from a `known` stem."""
    is_word = default_encoder().knows

    def mend(found: re.Match[str]) -> str:
        word = found[0].lower()
        if is_word(word) or stems([word])[0] in known:
            return found[0]
        slips = _slips(word)
        near = [slip for slip, stem in zip(slips, stems(slips), strict=True) if stem in known]
        return min(near, key=lambda slip: (not is_word(slip), slip), default=found[0])

    return _WORD.sub(mend, question, _MOST_WORDS)


def _slips(word: str) -> list[str]:
    """With one letter dropped, swapped, added or changed. People get the first one right."""
    found = []
    for at in range(1, len(word) + 1):
        head, tail = word[:at], word[at:]
        found += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
        found += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
    return found
