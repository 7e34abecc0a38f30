"""What the simulated customer makes of a reply, from its text alone and alike for every arm."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from benchmarks.architectures.shown import has, plain
from benchmarks.architectures.tasks import Business, label

Kind = Literal["ask", "confirm", "choose", "done", "refused", "stuck", "unreadable"]


def _pattern(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


_SENTENCE = re.compile(r"(?:[^.?!\n]|[.?!](?=\S))+[.?!]?")
_LIST_ITEM = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s.*", re.MULTILINE)
_CLOSING = _pattern(r"anything else|any (other|more|further)|(further|more) (help|assistance)")
_WANTS_A_VALUE = _pattern(
    r"\b(what|which|when|where|who|whom|how (many|much|long))\b",
    r"\b(provide|give|enter|specify|share|tell me|let me know|(i|we)('ll| will)? need)\b",
)
_REQUEST = _pattern(_WANTS_A_VALUE.pattern, r"\bplease\b")
_YES_OR_NO = _pattern(
    r"\b(confirm|correct|right|proceed|go ahead|shall i|should i|yes or no|okay|ok)\b",
    r"\b(would|do) you (like|want|wish|agree|accept|declare|consent)\b|\bare you (sure|ready)\b",
    r"^\W*(send|book|place|submit)\b",
)
_CHOICE = _pattern(r"did you mean|is that the .* or |like to change:|would you like to .* or ")
_DONE = _pattern(
    r"reference (number )?is|(?<!not )\bsuccessful(ly)?\b(?! (verified|signed|logged))",
    r"(?<!nothing )\b(has been|have been|i've|i have|is now|is|are|was) (now )?(booked|reserved"
    r"|scheduled|sent|submitted|placed|charged|rented|transferred|confirmed|purchased|completed"
    r"|made|added|set|processed|playing)\b|\bnow playing|all set|on (its|the) way",
)
_REFUSED = _pattern(r"(can't|cannot|unable to) (verify|sign you)|locked|third declined")
_STUCK = _pattern(
    r"sorry|can't|cannot|couldn't|nothing was|cancelled|(i can|can i|may i) (help|assist)",
    r"goodbye|anything else|you're welcome",
)
_KINDS = {
    "date": r"\b(date|day|when)\b",
    "time": r"\b(time|when)\b",
    "integer": r"how many|number of|\b(people|guests|party|passengers|tickets)\b",
    "money": r"how much|amount",
}
_SYNONYMS = {
    r"\b(where|city|location|destination)\b": r"location|city|destination",
    r"how long|\b(nights|days|duration)\b": r"days|length",
    r"\b(who|whom)\b": r"recipient name|therapist|artist",
    r"\b(depart\w*|leav\w+|origin|starting)\b": r"^from|leaving",
    r"\b(going|arriv\w+|destination|heading)\b": r"^to ",
    r"\b(return\w*|drop)\b": r"dropoff",
    r"\bpick\b": r"pickup",
    r"\btitle\b": r"name",
}
_GRAMMAR = {"the", "of", "to", "for", "in", "is", "a", "on", "which", "where", "be", "or", "new"}


@dataclass(frozen=True)
class Heard:
    kind: Kind
    question: str = ""
    slots: tuple[str, ...] = ()


def _question(reply: str) -> str:
    sentences = [s.strip() for s in _SENTENCE.findall(reply) if not _CLOSING.search(s)]
    asking = [s for s in sentences if s.endswith("?")] or [*filter(_REQUEST.search, sentences)]
    return " ".join([*asking, *_LIST_ITEM.findall(reply)]) if asking else ""


def _likeness(business: Business, slot: str, question: str) -> float:
    declared, name = business.definition.slots[slot], label(business.definition, slot)
    own = set(plain(name).split()) - _GRAMMAR
    described = set(plain(declared.description or "").split()) - _GRAMMAR - own
    score = sum(has(question, word) or has(question, word.removesuffix("s")) for word in own)
    score += 2 * bool(re.search(_KINDS.get(declared.type, "(?!)"), question))
    score += 2 * sum(
        bool(re.search(a, question) and re.search(b, name)) for a, b in _SYNONYMS.items()
    )
    score += 2 * any(has(question, option) for option in declared.options or ())
    return score + 0.3 * sum(has(question, word) for word in described)


def slots_named(business: Business, slots: Iterable[str], question: str) -> tuple[str, ...]:
    """Those that it names outright, or else the likeliest for each part of it."""
    question, slots = question.casefold().replace("_", " "), list(slots)
    if business.cues:
        return tuple(slot for slot in slots if re.search(business.cues[slot], question))
    found = []
    for slot in sorted(slots, key=len, reverse=True):
        question, count = re.subn(rf"\b{label(business.definition, slot)}\b", ",", question)
        found += [slot] * bool(count)
    for part in [] if found else re.split(r",|\?|\band\b|\s[-*•]\s|\d\.", question):
        best = max(slots, key=lambda slot: _likeness(business, slot, part))
        found += [best] * (_likeness(business, best, part) >= 1)
    return tuple(slot for slot in slots if slot in found)


def hear(business: Business, slots: Iterable[str], reply: str) -> Heard:
    reply = reply.replace("’", "'").replace(business.definition.disclosure or "", "")
    question = _question(reply)
    if _CHOICE.search(question):
        return Heard("choose", question)
    named = slots_named(business, slots, question)
    is_open = _WANTS_A_VALUE.search(question) and not re.search(r"\bif\b|yes or no", question)
    if named and is_open:
        return Heard("ask", question, named)
    is_yes_or_no = any(map(_YES_OR_NO.search, _SENTENCE.findall(question)))
    if is_yes_or_no:
        return Heard("confirm", question, named)
    if _DONE.search(reply) and not (named and "?" in question):
        return Heard("done")
    if named:
        return Heard("ask", question, named)
    if _REFUSED.search(reply):
        return Heard("refused")
    return Heard("stuck" if _STUCK.search(reply) else "unreadable")
