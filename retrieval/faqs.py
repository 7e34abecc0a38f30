"""Questions with their answers: in a table's columns, or as headings with text under them."""

import re
from collections.abc import Sequence
from itertools import pairwise

from retrieval.words import terms, words

_QUESTION = frozenset({"q", "question", "questions", "faq", "faqs", "query", "pregunta", "frage"})
_ANSWER = frozenset(
    {"a", "answer", "answers", "response", "reply", "respuesta", "antwort", "reponse"}
)
# "Question ID" and "Answer date" hold neither.
_QUALIFIERS = frozenset({"text", "body", "customer", "our", "the", "frequently", "asked", "en"})
_BEFORE_A_THING = {
    **dict.fromkeys(("a", "an", "the", "my", "our", "your"), "the"),
    **{word: word for word in ("to", "in", "on", "from", "by", "with", "for")},
}
_LABEL = re.compile(r"(?:[QA]|Question|Answer) ?\d*:\s+(?=\S)")
_AUXILIARY = (
    r"(?:is|are|am|was|were|do|does|did|can|could|will|would|may|must|should|shall|has|have)"
)
_CLOSED = re.compile(rf"\W*(?:\d+\W+)?{_AUXILIARY}(?:n['’]?t|['’]t)?\b", re.IGNORECASE)
_OPEN = re.compile(
    rf"\W*(?:wh(?:at|en|ere|o|y|ich)|how(?: \w+)?) {_AUXILIARY} (?:i|we|you|my|your|the)\b",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(
    r"n['’]t\b|\b(?:no|not|never|without|only|ban(?:ned|s)?|forbid\w*|prohibit\w*|refus\w+"
    r"|closed|un(?:available|able|suitable|safe)|in(?:accessible|eligible)|non-\w+)\b",
    re.IGNORECASE,
)
_VERDICT = re.compile(
    r"(?:(?:yes|yeah|yep|nope)\b[\s,.!;:–—-]*"
    r"|(?:(?:unfortunately|sorry|sadly),? )?no(?:\s*[,!;:–—]|\.(?! ?\d)|\s-\s|$"
    r"|(?= (?:the|we|you|it|they|there|this|our)\b))\s*"
    r"|(?:sure|of course|absolutely|certainly)(?:[,.!]\s*|$))",
    re.IGNORECASE,
)


def is_question(text: str) -> bool:
    return text.endswith(("?", "？")) or bool(_CLOSED.match(text) or _OPEN.match(text))


def takes_yes_or_no(question: str) -> bool:
    return bool(_CLOSED.match(question))


def is_negative(question: str) -> bool:
    """Whether a yes to it would be a no to the question that a manual is likely to answer."""
    return bool(_NEGATIVE.search(question))


def swaps(asked: str, written: str) -> list[tuple[str, str]]:
    """Terms that take each other's place, as in "ship to Mexico" and "ship to Canada"."""

    def own(text: str, other: str) -> list[tuple[str, str]]:
        shared = terms(other)
        return [
            (_BEFORE_A_THING[before], term)
            for before, word in pairwise(words(text))
            for term in terms(word)
            if before in _BEFORE_A_THING and term not in shared
        ]

    theirs = own(written, asked)
    return [(a, b) for place, a in own(asked, written) for same, b in theirs if place == same]


def opens_with_verdict(text: str) -> bool:
    """ "No, we do not" does, and "No pets are allowed" does not."""
    return bool(_VERDICT.match(text))


def without_verdict(text: str) -> str:
    rest = text[found.end() :] if (found := _VERDICT.match(text)) else text
    return rest[:1].upper() + rest[1:] if found else text


def unlabelled(line: str) -> str:
    """Without the "Q:" or "A:" before it."""
    return line[found.end() :] if (found := _LABEL.match(line)) else line


def columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """Where a table has its questions and its answers: by their names, or by what they hold."""
    names = [set(words(name)) - _QUALIFIERS for name in header]
    asking = [at for at, name in enumerate(names) if name and name <= _QUESTION]
    answering = [at for at, name in enumerate(names) if name and name <= _ANSWER]
    if asking and answering:
        return asking[0], answering[0]

    def cells(at: int) -> list[str]:
        return [row[at].strip() for row in rows if at < len(row) and row[at].strip()]

    for at in range(len(header) - 1):
        if 2 * sum(cell.endswith(("?", "？")) for cell in cells(at)) > len(rows):
            # With several columns of replies, as where plans are compared, each needs its name.
            if answering:
                return at, answering[0]
            later = range(at + 1, len(header))
            lengths = sorted((sum(map(len, cells(each))), each) for each in later)
            stands_out = len(lengths) == 1 or lengths[-1][0] > 3 * lengths[-2][0]
            return (at, lengths[-1][1]) if stands_out and (at or len(lengths) == 1) else None
    return None
