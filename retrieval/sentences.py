"""Where sentences end, and what kind of line a line is."""

import re
from collections.abc import Sequence
from itertools import zip_longest

LIST_ITEM = re.compile(r"(?:[-*•◦▪‣–]|\(?(?:\d{1,2}|[a-z])[.)])\s+")

_END = re.compile(r"[.!?][\"'”’)\]]*\s+|[。！？]")
_ABBREVIATION = re.compile(
    r"(?:\b(?:mrs?|ms|dr|prof|st|ave|rd|vs|approx|inc|ltd|dept|fig|e\.g|i\.e|u\.s|[a-z])"
    r"|^\W*\d{1,2})\.$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\b(?:nos?|art|sec|ext|tel|pp?|max|min)\.$", re.IGNORECASE)
_TIME_OF_DAY = re.compile(r"[ap]\.m\.$", re.IGNORECASE)


def sentences(line: str) -> list[str]:
    """The sentences of one line, verbatim."""
    found: list[str] = []
    start = 0
    for end in _END.finditer(line):
        before = line[max(start, end.start() - 12) : end.start() + 1]
        following = line[end.end() : end.end() + 1]
        if following.islower() or (following.isdigit() and _NUMBERED.search(before)):
            continue
        if _ABBREVIATION.search(before) and not _TIME_OF_DAY.search(before):
            continue
        found.append(line[start : end.end()].strip())
        start = end.end()
    return [sentence for sentence in (*found, line[start:].strip()) if sentence]


def is_caption(line: str) -> bool:
    """Whether a line announces what follows, as a heading or a question does, and says nothing."""
    return (
        0 < len(line) <= 120
        and "\n" not in line
        and not line.startswith(("|", "- "))
        and line[-1] not in ".!;,。"
        and not line[0].islower()
        and len(sentences(line)) == 1
    )


def labelled(header: Sequence[str], row: Sequence[str], separator: str = "; ") -> str:
    """A table row that can be read alone: `Service: Wire; Fee: $25`."""
    pairs = zip_longest(header, row, fillvalue="")
    return separator.join(f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
