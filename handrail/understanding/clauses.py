"""Splits a message into clauses, and tells a question from a request or a statement."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from handrail.language import Language

Span = tuple[int, int]
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_SENTENCE_END = re.compile(
    r"[?!？！。;\n]+|\.{2,}|(?<!\b[a-z])(?<!\b[md]r)(?<!\bm[r]s)(?<!\bms)(?<!\bst)\.(?=\s|$)"
    r"|(?<=[ap]\.m)\.(?=\s+(?-i:[A-Z]))",
    re.IGNORECASE,
)
_JOINT = re.compile(r",(?!\d)|\s[-–—]+\s|\b(?:and|then|but|also|plus)\b", re.IGNORECASE)
_LEAD = re.compile(
    r"(?:[\W_]*\b(?:and|also|but|so|oh|ok|okay|um|uh|well|hey|hi|hello|sorry|actually|wait|please|"
    r"btw|by the way|quick question|one question|first|just|now|then)\b)*[\W_]*",
    re.IGNORECASE,
)


class Mood(Enum):
    STATEMENT = auto()
    REQUEST = auto()
    """"Can you…", "how about…": a statement in all but form."""
    PROPOSAL = auto()
    """"Can we…", "is Friday…": an offer of values, or else a question."""
    QUESTION = auto()


@dataclass(frozen=True)
class Clause:
    text: str
    span: Span
    mood: Mood


def words(text: str) -> list[str]:
    return [word.replace("’", "'") for word in _WORD.findall(text.casefold())]


def blank(text: str, spans: Iterable[Span]) -> str:
    """Takes spans out, and keeps every other offset."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def leftover(language: Language, text: str, *lists: str, known: Iterable[str] = ()) -> list[str]:
    """The words that remain without these lists' phrases, filler and known words."""
    for name in (*lists, "filler"):
        text = language.pattern(name).sub(" ", text)
    stems = {word[:5] for word in known}
    return [word for word in words(text) if word[:5] not in stems]


def _cut(text: str, span: Span, marks: Iterable[Span]) -> Iterator[Span]:
    position = span[0]
    for start, end in (*marks, (span[1], span[1])):
        piece = text[position:start]
        if piece.strip(" \t\r\n,"):
            yield position + len(piece) - len(piece.lstrip()), start
        position = end


def parts(text: str, clause: Clause) -> list[Span]:
    """The stretches of a clause between its commas and conjunctions."""
    return list(_cut(text, clause.span, (m.span() for m in _JOINT.finditer(text, *clause.span))))


def _inverted(language: Language, text: str) -> bool:
    """Whether it opens as "do you…" or "is there…" does."""
    verb = language.pattern("question_verbs").match(text)
    if not verb:
        return False
    rest = text[verb.end() :].lstrip()
    subject = language.pattern("question_subjects").match(rest)
    if verb[0].casefold() in ("do", "have") and subject:
        # "Do it" and "have a nice day" are imperatives.
        return subject[0].casefold() in ("i", "you", "we", "they")
    return bool(subject) or (verb[0].casefold() in ("is", "are", "does") and len(words(rest)) > 1)


def mood(language: Language, text: str) -> Mood:
    lead = _LEAD.match(text)
    body = text[lead.end() if lead else 0 :]
    marked = "?" in text or "？" in text
    inquiry = language.pattern("inquiries").search(body)
    if inquiry and inquiry.start() < 30 and not re.search(r"\b(?:the|their|its|me)$", inquiry[0]):
        return Mood.QUESTION
    if inquiry and inquiry[0].casefold() in ("tell me", "remind me"):
        return Mood.QUESTION
    if language.pattern("requests").match(body):
        return Mood.REQUEST
    if language.pattern("question_words").match(body):
        return Mood.QUESTION
    if marked or _inverted(language, body):
        plain = not _inverted(language, body)
        return (
            Mood.PROPOSAL if plain or language.pattern("proposals").match(body) else Mood.QUESTION
        )
    return Mood.STATEMENT


def _question_start(language: Language, text: str, span: Span) -> int | None:
    """Where a question begins in mid-sentence: "yes, what's the fee", "Friday is there parking"."""
    for word in list(_WORD.finditer(text, *span))[1:40]:
        before, rest = text[span[0] : word.start()], text[word.start() : span[1]]
        jointed = bool(re.search(r"(?:[,:–—-]|\b(?:and|but|also|so))\s*$", before, re.IGNORECASE))
        if asks := language.pattern("question_words").match(rest):
            after = rest[asks.end() :].lstrip()
            sure = asks[0][-1] in "sS" or language.pattern("question_verbs").match(after)
            sure = sure or re.match(r"(?:much|many|long|about|time)\b", after, re.IGNORECASE)
            relative = asks[0].casefold() in ("which", "who")
            if (sure or jointed) and not relative:
                return word.start()
        elif _inverted(language, rest):
            personal = re.match(r"\w+\s+(?:i|you|we|they|there)\b", rest, re.IGNORECASE)
            if (jointed and (personal or "?" in rest or word[0].casefold() in ("is", "does"))) or (
                personal and word[0].casefold() not in ("have", "has")
            ):
                return word.start()
        elif jointed and mood(language, rest[:60].replace("?", "")) is Mood.QUESTION:
            return word.start()
    return None


def split(language: Language, text: str) -> list[Clause]:
    clauses = []
    ends = ((match.end(), match.end()) for match in _SENTENCE_END.finditer(text))
    for span in _cut(text, (0, len(text)), ends):
        opening = mood(language, text[slice(*span)].replace("?", ""))
        start = _question_start(language, text, span) if opening is Mood.STATEMENT else None
        for piece in [(span[0], start), (start, span[1])] if start else [span]:
            body = text[slice(*piece)]
            clauses.append(Clause(body, piece, mood(language, body)))
    return clauses
