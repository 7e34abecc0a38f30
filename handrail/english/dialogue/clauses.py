"""Cuts a message into clauses, and labels each with what it does."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto

from handrail.english import thresholds
from handrail.english.learned import classifier
from handrail.language import Language
from handrail.slots import MASK, Span
from handrail.understanding import repairs
from handrail.understanding.words import WORD, is_only, words
from retrieval import RetrievalError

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
_MOST_CUTS = 12
"""In one sentence."""


class Label(StrEnum):
    """As in examples/clauses.txt. A repair or small talk is named after its word list."""

    REQUEST = auto()
    PROPOSAL = auto()
    """Offers values in the form of a question: "is there room on Friday?"."""
    ANSWER = auto()
    """Or any other statement."""
    CORRECTION = auto()
    CHANGE = auto()
    """Finds fault with a value, and gives no other."""
    AGREEMENT = auto()
    """Or words that only go with a request: "is that ok?". It is never consent."""
    REFUSAL = auto()
    QUESTION = auto()
    INQUIRY = auto()
    """A question about the customer's own case: "where is my order?"."""
    COMPLAINT = auto()
    CANCEL = auto()
    RESTART = auto()
    BACK = auto()
    UNDO = auto()
    REDO = auto()
    REPEAT = auto()
    WHY = auto()
    DONT_KNOW = auto()
    PERSON = auto()
    RECAP = auto()
    AGAIN = auto()
    GREETING = auto()
    THANKS = auto()
    GOODBYE = auto()
    WELLBEING = auto()
    IDENTITY = auto()
    CAPABILITIES = auto()
    HOLD_ON = auto()


ASKING = (Label.QUESTION, Label.INQUIRY)
SMALL_TALK = tuple(map(Label, repairs.SMALL_TALK))


@dataclass(frozen=True)
class Clause:
    text: str
    span: Span
    odds: Mapping[str, float]
    is_listed: bool
    """Whether a word list gave the label, and not the classifier."""
    is_asked: bool
    """Whether it has the form of a question, whatever it does."""

    @property
    def label(self) -> Label:
        return Label(max(self.odds, key=self.odds.__getitem__))

    def chance(self, *labels: Label) -> float:
        return sum(self.odds.get(label, 0.0) for label in labels)

    @property
    def is_question(self) -> bool:
        """Whether it asks for information, which "can we do 8?" does not."""
        return self.chance(*ASKING) >= (thresholds.LIKELY if self.is_asked else thresholds.SURE)

    @property
    def is_small_talk(self) -> bool:
        return self.chance(*SMALL_TALK) >= thresholds.SURE


def body(language: Language, text: str) -> str:
    """A clause without the "oh, and" that opens it."""
    openers, at = language.pattern("openers"), 0
    while True:
        marks = _MARKS.match(text, at)
        at = marks.end() if marks else at
        if not (opener := openers.match(text, at)):
            return text[at:]
        at = opener.end()


def _is_inverted(language: Language, text: str, subjects: str) -> bool:
    """Whether it opens as "do you…" or "what is…" does. "Do it" and "what I need" do not."""
    if asks := language.pattern("question_words").match(text):
        after = text[asks.end() :].lstrip()
        return asks[0][-1] in "sS" or language.opens(after, "question_verbs", "question_tails")
    verb = language.pattern("question_verbs").match(text)
    if verb and verb[0].casefold() in ("do", "have"):
        subjects = "personal_subjects"
    return verb is not None and language.opens(text[verb.end() :].lstrip(), subjects)


def _opens_as_a_question(language: Language, text: str) -> bool:
    opening = body(language, text)
    is_plain = words(opening)[:1] in (["is"], ["are"], ["does"]) and len(words(opening)) > 2
    return is_plain or _is_inverted(language, opening, "question_subjects")


def _pieces(language: Language, text: str, sentence: Span) -> Iterator[Span]:
    """A sentence is cut at commas and conjunctions, and where a question begins without either."""
    (start, end), joints = sentence, language.pattern("joints")
    cuts = [m.span() for mark in (_PAUSE, joints) for m in mark.finditer(text, start, end)]
    for word in WORD.finditer(text, start, end):
        if _is_inverted(language, text[word.start() : end], "personal_subjects"):
            cuts.append((word.start(), word.start()))
    for before, after in sorted(cuts)[:_MOST_CUTS]:
        piece = text[start:before]
        is_begun = before == after and (
            language.has(piece, "question_words") or _opens_as_a_question(language, piece)
        )
        if body(language, piece) and not is_begun:
            yield start, before
            start = after
    yield start, end


def _sentences(text: str) -> Iterator[Span]:
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        yield start, end
        start = end


def _listed(language: Language, text: str, known: Collection[str]) -> str | None:
    if found := repairs.repair(language, text, known):
        is_doubt = is_only(language, text, "dont_know", known)
        return Label.DONT_KNOW if is_doubt else found.value
    talk = repairs.small_talk(language, text)
    return talk.sentence if talk else None


def _odds(language: Language, texts: list[str]) -> list[Mapping[str, float]]:
    """With no encoder there are none, and word lists and values still work."""
    try:
        found = classifier("clauses").odds(texts)
    except RetrievalError:
        return [{Label.ANSWER: 1.0}] * len(texts)
    return [
        {label: odds for label, odds in each.items() if not language.has_removed(text, label)}
        for text, each in zip(texts, found, strict=True)
    ]


def _goes_with(language: Language, first: Clause, second: Clause) -> bool:
    """ "…my wife and 2 dogs?" goes on with a question, and "if we took 6," leads up to one."""
    if language.opens(body(language, first.text), "suppositions"):
        return second.is_question
    is_open = first.is_question or (first.is_asked and first.label is Label.PROPOSAL)
    is_own = second.is_listed or _opens_as_a_question(language, second.text)
    is_own = is_own or language.opens(body(language, second.text), "telling")
    is_rest = second.label in (Label.ANSWER, Label.CORRECTION, Label.PROPOSAL, Label.QUESTION)
    return is_open and is_rest and not is_own and not first.is_listed


def gist(language: Language, text: str) -> str:
    """What the classifier is given of a clause."""
    return (body(language, text) or text).strip(" \t\n.,;!?")


def split(language: Language, text: str, known: Collection[str] = ()) -> list[Clause]:
    """A repair may name what it is about with `known` words: "cancel the transfer"."""
    plain = text.replace(MASK, " " * len(MASK))
    spans = [
        (number, (start + len(said) - len(said.lstrip()), end))
        for number, sentence in enumerate(_sentences(text))
        for start, end in _pieces(language, text, sentence)
        if words(said := plain[start:end])
    ]
    texts = [plain[slice(*span)] for _, span in spans]
    listed = [_listed(language, said, known) for said in texts]
    bodies = [gist(language, said) for said in texts]
    learned = iter(_odds(language, [b for b, name in zip(bodies, listed, strict=True) if not name]))
    found: list[Clause] = []
    for at, ((number, span), said, name) in enumerate(zip(spans, texts, listed, strict=True)):
        is_asked = bool(_QUESTION_MARK.search(said)) or _opens_as_a_question(language, said)
        clause = Clause(said, span, {name: 1.0} if name else next(learned), bool(name), is_asked)
        if found and spans[at - 1][0] == number and _goes_with(language, found[-1], clause):
            first = found.pop()
            span, leading = (first.span[0], span[1]), clause if clause.is_question else first
            clause = replace(leading, text=plain[slice(*span)], span=span)
        found.append(clause)
    return found


def asks(language: Language, text: str) -> bool:
    return any(clause.is_asked or clause.is_question for clause in split(language, text))
