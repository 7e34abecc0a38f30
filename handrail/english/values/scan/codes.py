"""Stretches of letters and digits that could be a code. Ranges are token indexes."""

from handrail.english.tokens import word_set
from handrail.english.values.message import Message
from handrail.slots.readings import Span

_JOINERS = frozenset("-./_#")
_ALPHABET = word_set(
    "alpha alfa bravo charlie delta echo foxtrot golf hotel india juliet juliett kilo lima mike "
    "november oscar papa quebec romeo sierra tango uniform victor whiskey xray yankee zulu"
)
DASHES = ("-", "dash", "hyphen")


def spelled_out(message: Message) -> tuple[Span, str] | None:
    """A code in a spelling alphabet: "delta romeo five eight", "B as in boy, 4"."""
    rows: list[list[tuple[int, int, str]]] = [[]]
    at, words = 0, message.words
    while at < len(words):
        word, end = words[at], at + 1
        if len(word) == 1 and word.isalpha() and words[end : end + 2] == ("as", "in"):
            end += 3
        elif len(word) == 1 and word.isalpha() and message.word(end) in ("for", "like"):
            end += 2 * message.word(end + 1).startswith(word)
        if word in _ALPHABET or word.isdecimal() or (len(word) == 1 and word.isalpha()):
            rows[-1].append((at, min(end, len(words)), word if word.isdecimal() else word[0]))
        elif word not in (",", "-", "."):
            rows.append([])
        at = end
    for row in rows:
        if any(end - first > 1 or words[first] in _ALPHABET for first, end, _ in row) and row[2:]:
            return message.cover(row[0][0], row[-1][1]), "".join(part for _, _, part in row)
    return None


def chunks(message: Message) -> list[range]:
    """Tokens with no space between them, without the punctuation around."""
    found: list[range] = []
    for at, word in enumerate(message.words):
        if not word.isalnum():
            continue
        if found and _continues(message, found[-1], at):
            found[-1] = range(found[-1].start, at + 1)
        else:
            found.append(range(at, at + 1))
    return found


def _continues(message: Message, chunk: range, at: int) -> bool:
    gap = message.words[chunk.stop : at]
    if len(gap) > 1 or not (message.is_glued(at) and message.is_glued(chunk.stop)):
        return False
    # "Pin1234" and "account#1234" are a word and a number.
    is_label = message.words[chunk.start] in ("pin", "no", "is", "number") or gap == ("#",)
    return _JOINERS.issuperset(gap) and not (is_label and len(chunk) == 1)


def has_digit(message: Message, chunk: range) -> bool:
    """An ordinal alone is a word, but "1st" inside a code is part of it."""
    words = message.words[chunk.start : chunk.stop]
    return any(word.isdecimal() or (word[0].isdecimal() and len(words) > 1) for word in words)


def rows_of(message: Message) -> list[list[range]]:
    """Chunks in a row that could be one code: "AB 12 34", "four one one five"."""
    rows: list[list[range]] = []
    for chunk in message.scan(chunks):
        word = message.words[chunk.start]
        is_capitals = message.said(message.cover(chunk.start, chunk.stop)).isupper()
        is_short = len(word) <= (4 if is_capitals else 3) and message.is_content(chunk.start)
        if not (has_digit(message, chunk) or is_short or len(word) == 1):
            continue
        gap = " ".join(message.words[rows[-1][-1].stop : chunk.start]) if rows else "?"
        is_listed = gap in (",", ".") and len(word) == 1 == len(message.words[chunk.start - 2])
        if not gap or is_listed or gap in DASHES or not gap.isprintable():
            rows[-1].append(chunk)
        else:
            rows.append([chunk])
    return rows
