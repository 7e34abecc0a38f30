"""Splits a message into clauses, and tells a question from a request or a statement."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from handrail.language import Language
from handrail.slots import Span

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_SENTENCE_END = re.compile(
    r"[?!？！。;\n]+|\.{2,}"
    # A full stop, but not that of an initial or a title. People leave out the space after it.
    r"|(?<!\b[a-z])(?<!\b[md]r)(?<!\bmrs)(?<!\bms)(?<!\bst)\."
    r"(?=\s|$|(?-i:I\b|[A-Z][a-z]+\b(?![.@]\w)))"
    r"|(?<=[ap]\.m)\.(?=\s+(?-i:[A-Z]))",
    re.IGNORECASE,
)
_PAUSE = re.compile(r",(?!\d)|\s[-–—]+\s")
_MARKS = re.compile(r"[\W_]*")
_QUESTION_MARK = re.compile("[?？¿]")
_SEARCHED_WORDS = 40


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
    text = language.pattern("filler").sub(" ", language.pattern(*lists).sub(" ", text))
    stems = {word[:5] for word in known}
    return [word for word in words(text) if word[:5] not in stems]


def is_only(language: Language, text: str, name: str, known: Iterable[str] = ()) -> bool:
    """Whether a text has a phrase of this list, and says nothing else."""
    return language.has(text, name) and not leftover(language, text, name, known=known)


def _cut(text: str, span: Span, marks: Iterable[Span]) -> Iterator[Span]:
    position = span[0]
    for start, end in (*marks, (span[1], span[1])):
        piece = text[position:start]
        if piece.strip(" \t\r\n,"):
            yield position + len(piece) - len(piece.lstrip()), start
        position = end


def parts(language: Language, text: str, span: Span) -> list[Span]:
    """The stretches of a clause between its commas and conjunctions."""
    marks = [*_PAUSE.finditer(text, *span), *language.pattern("joints").finditer(text, *span)]
    return list(_cut(text, span, sorted(mark.span() for mark in marks)))


def body(language: Language, text: str) -> str:
    """A clause without the "oh, and" that opens it."""
    openers, at = language.pattern("openers"), 0
    while True:
        marks = _MARKS.match(text, at)
        at = marks.end() if marks else at
        if not (opener := openers.match(text, at)):
            return text[at:]
        at = opener.end()


def _inverted(language: Language, text: str) -> bool:
    """Whether it opens as "do you…" or "is there…" does."""
    verb = language.pattern("question_verbs").match(text)
    if not verb or not text[verb.end() :][:1].isspace():
        return False
    rest = text[verb.end() :].lstrip()
    if language.opens(verb[0], "ordering_verbs"):
        return language.opens(rest, "personal_subjects")
    is_plain = language.opens(verb[0], "plain_question_verbs") and len(words(rest)) > 1
    return is_plain or language.opens(rest, "question_subjects")


def _opens_with(language: Language, text: str, name: str) -> bool:
    """Whether a list's phrase comes first, but for an "I'd" or a "could you please"."""
    phrase = language.pattern(name).search(text, 0, 80)
    if phrase is None:
        return False
    lead = text[: phrase.start()]
    is_answer = language.has(lead, "yes", "no") or "," in lead
    return not is_answer and len(leftover(language, lead, "openers")) <= 1


def mood(language: Language, text: str) -> Mood:
    opening = body(language, text)
    if _opens_with(language, opening, "checking"):
        return Mood.PROPOSAL
    if _opens_with(language, opening, "inquiries"):
        return Mood.QUESTION
    if language.opens(opening, "clefts") and not _QUESTION_MARK.search(text):
        return Mood.STATEMENT
    if language.opens(opening, "requests"):
        return Mood.REQUEST
    if language.opens(opening, "question_words"):
        return Mood.QUESTION
    if _inverted(language, opening):
        return Mood.PROPOSAL if language.opens(opening, "proposals") else Mood.QUESTION
    return Mood.PROPOSAL if _QUESTION_MARK.search(text) else Mood.STATEMENT


def _begins_question(language: Language, before: str, rest: str) -> bool:
    """Whether a question begins in mid-sentence: "yes, what's the fee", "Friday is there wifi"."""
    last = before.rstrip()
    jointed = last.endswith(tuple(",:–—-")) or language.has(" ".join(words(last)[-1:]), "joints")
    marked = bool(_QUESTION_MARK.search(rest))
    if asks := language.pattern("question_words").match(rest):
        if language.opens(rest, "relatives"):
            is_relative = language.opens(rest[asks.end() :].lstrip(), "question_verbs")
            follows_yes = not leftover(language, before, "yes")
            return (marked and jointed) or (follows_yes and (marked or not is_relative))
        after = rest[asks.end() :].lstrip()
        has_verb = asks[0][-1] in "sS" or language.opens(after, "question_verbs", "question_tails")
        # "That's what I want" only seems to ask.
        return has_verb or (marked and not language.opens(after, "personal_subjects")) or jointed
    if _inverted(language, rest):
        verb, _, after = rest.partition(" ")
        if language.opens(after, "personal_subjects"):
            return jointed or verb.casefold()[:2] != "ha"
        follows_answer = marked and language.has(" ".join(words(before)[-2:]), "yes", "openers")
        return follows_answer or (
            jointed and (marked or language.opens(after, "question_subjects"))
        )
    inquires = any(_opens_with(language, rest, name) for name in ("inquiries", "checking"))
    return inquires and (jointed or language.has(words(before)[-1], "yes"))


def _question_start(language: Language, text: str, span: Span) -> int | None:
    for word in islice(_WORD.finditer(text, *span), 1, _SEARCHED_WORDS):
        if _begins_question(language, text[span[0] : word.start()], text[word.start() : span[1]]):
            return word.start()
    return None


def _is_supposed(language: Language, before: str, question: str) -> bool:
    """ "If I took 20, would it be cheaper?" is all question, and asks for no 20."""
    is_offer = language.opens(question, "requests", "own_proposals")
    return language.opens(body(language, before), "suppositions") and not is_offer


def without_supposition(language: Language, text: str) -> str:
    start = _question_start(language, text, (0, len(text)))
    return text[start:] if start and _is_supposed(language, text[:start], text[start:]) else text


def split(language: Language, text: str) -> list[Clause]:
    clauses = []
    ends = ((match.end(), match.end()) for match in _SENTENCE_END.finditer(text))
    for span in _cut(text, (0, len(text)), ends):
        opening = mood(language, _QUESTION_MARK.sub("", text[slice(*span)]))
        start = _question_start(language, text, span) if opening is Mood.STATEMENT else None
        if start and _is_supposed(language, text[span[0] : start], text[start : span[1]]):
            clauses.append(Clause(text[slice(*span)], span, Mood.QUESTION))
            continue
        for piece in [(span[0], start), (start, span[1])] if start else [span]:
            said = text[slice(*piece)]
            clauses.append(Clause(said, piece, mood(language, said)))
    return clauses


def asks_for_details(language: Language, text: str) -> bool:
    """Whether an order is really a question: "give me their address"."""
    verb = language.pattern("fetching").search(text)
    is_plain = not language.has(text, "change", "correction") and not any(map(str.isdigit, text))
    return bool(verb and is_plain and language.has(text[verb.end() :], "details"))
