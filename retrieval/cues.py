"""What the encoder does not see: kinds of value, days within a range, and words that exclude
each other."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from retrieval.words import STOP_WORDS, terms, words


@dataclass(frozen=True, eq=False)
class _Kind:
    asked: re.Pattern[str]
    given: re.Pattern[str]
    names: frozenset[str]
    """The terms that a text has no need to say, once it gives one."""
    label: str = ""
    """Indexed with any text that gives one, where the encoder would not know it by sight."""


def _kind(asked: str, given: str, names: str, label: str = "") -> _Kind:
    pattern = re.compile(rf"\b(?:{asked})\b", re.IGNORECASE)
    return _Kind(pattern, re.compile(given), frozenset(terms(names)), label)


_KINDS = (
    _kind(
        r"how much|costs?|price|fees?|charges?",
        r"[$€£¥]\s?\d|\d\s?(?:%|€|dollars|euros|pounds|USD|EUR|GBP)|\b[Ff]ree\b",
        "cost price fee charge",
    ),
    _kind(
        r"how (?:long|soon|late|early)|when",
        r"\b(?:minute|hour|day|week|month|year)s?\b",
        "long soon",
    ),
    _kind(r"what time|when|hours", r"\d:\d\d|\d ?(?i:[ap]\.?m)\b|\b(?:noon|midnight)\b", "time"),
    _kind(
        r"where|address|located|location",
        r"\d(?: [A-Z][a-z]+){1,3} (?:St(?:reet)?|Ave(?:nue)?|R(?:oa)?d|Lane|Boulevard|Blvd|Way"
        r"|Drive|Square|Plaza|Place)\b",
        "address located",
        "our address, where we are located",
    ),
    _kind(r"(?:tele)?phone|contact", r"\d\d\d[-. ]\d{4}\b", "phone telephone", "phone number"),
    _kind(
        r"(?:credit|debit) cards?|payment (?:option|method)s?|(?:form|method)s? of payment",
        r"\b(?:Master[Cc]ard|American Express|A(?:mex|MEX))\b",
        "credit card payment pay",
    ),
)

_FIGURE = re.compile(
    r"\b(?:how (?:much|many|long)|what time|costs?|prices?|fees?|rates?|limits?)\b", re.IGNORECASE
)
_MEASURES = frozenset(terms("cost price fee charge rate limit interest"))
# These can be said of any figure, and so do not tell whose it is.
_OF_ANY = frozenset(
    terms("current latest usual normal standard regular typical average exact actual total")
    + terms("extra additional hidden")
)
_OWNING = frozenset({"for", "on", "of"})
_DETERMINERS = frozenset({"a", "an", "the", "my", "our", "your", "s"})

_WEEK = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = r"(mon|tue|wed|thu|fri|sat|sun)(?:(?:s|nes|r|rs|ur)?(?:days?)?)\b\.?"
_DAYS = re.compile(rf"\b{_DAY}\s*(?:[-–—]|to|through|thru|until|till)\s*{_DAY}", re.IGNORECASE)
_WHOLE_WEEK = re.compile(r"\b(?:every ?day|daily|(?:seven|7) days a week|24/7)\b", re.IGNORECASE)
_PARTS_OF_THE_WEEK = {"weekday": _WEEK[:5], "weekend": _WEEK[5:]}

# The encoder puts the members of each group almost in one place.
_RIVALS = [
    [re.compile(rf"\b(?:{member})\b", re.IGNORECASE) for member in group]
    for group in (
        (r"check(?:s|ed|ing)?[- ]?ins?", r"check(?:s|ed|ing)?[- ]?outs?"),
        (r"(?:sign|log)(?:g?ing)?[- ]?(?:in|on)", r"(?:sign|log)(?:g?ing)?[- ]?(?:out|off)"),
        (r"pick(?:ing)?[- ]?ups?", r"drop(?:ping)?[- ]?offs?"),
        (r"indoors?", r"outdoors?"),
        (r"incoming", r"outgoing"),
        (r"domestic", r"international"),
        (r"minimum|smallest", r"maximum|largest"),
        (r"upgrad\w+", r"downgrad\w+"),
        (r"breakfast", r"brunch", r"lunch", r"dinner"),
    )
]


def labelled_by_kind(text: str) -> str:
    labels = [kind.label for kind in _KINDS if kind.label and kind.given.search(text)]
    return f"{text} ({', '.join(labels)})" if labels else text


@lru_cache(maxsize=4096)
def _given(text: str) -> tuple[_Kind, ...]:
    return tuple(kind for kind in _KINDS if kind.given.search(text))


def asks_for_a_figure(question: str) -> bool:
    return bool(_FIGURE.search(question))


def owner(question: str) -> frozenset[str]:
    """What a figure is asked of: the mortgage, in "mortgage rate" or "the rate on a mortgage"."""
    said = [word for word in words(question) if word not in _DETERMINERS]
    phrase: list[str] = []
    for at, word in enumerate(said):
        if _MEASURES.intersection(terms(word)):
            phrase += takewhile(_has_meaning, said[:at][::-1])
            if link := next((n for n in range(at, len(said)) if said[n] in _OWNING), 0):
                phrase += takewhile(_has_meaning, said[link + 1 :])
    return frozenset(terms(" ".join(phrase))) - _MEASURES - _OF_ANY


def _has_meaning(word: str) -> bool:
    return word not in STOP_WORDS


def giving_what_is_asked(question: str, texts: Sequence[str]) -> list[bool]:
    asked = [kind for kind in _KINDS if kind.asked.search(question)]
    return [any(kind in asked for kind in _given(text)) for text in texts]


def giving_all_that_is_asked(question: str, texts: Sequence[str]) -> list[bool]:
    """Where a question only names a kind of value, as "what's the address?", which give it."""
    said = set(terms(question))
    asked = [kind for kind in _KINDS if said and kind.label and said <= set(terms(kind.label))]
    return [any(kind in asked for kind in _given(text)) for text in texts]


@lru_cache(maxsize=4096)
def implied(text: str) -> frozenset[str]:
    """Terms that a text speaks of without using them: "price" in "$5", "Monday" in "daily"."""
    said = set(terms(text))
    days = set(_WEEK) if _WHOLE_WEEK.search(text) else said.intersection(_WEEK)
    initials = [day[:3] for day in _WEEK]
    for names in _DAYS.findall(text):
        first, last = (initials.index(name.casefold()) for name in names)
        days.update(_WEEK[(first + step) % 7] for step in range((last - first) % 7 + 1))
    days.update(*(_PARTS_OF_THE_WEEK[part] for part in said & _PARTS_OF_THE_WEEK.keys()))
    parts = {part for part, members in _PARTS_OF_THE_WEEK.items() if days.intersection(members)}
    return frozenset(days).union(parts, *(kind.names for kind in _given(text)))


def rivals(question: str, texts: Sequence[str]) -> list[bool]:
    """Which texts are about the counterpart of what is asked, as check-in is of check-out."""
    found = [False] * len(texts)
    for group in _RIVALS:
        if asked := [member for member in group if member.search(question)]:
            for row, text in enumerate(texts):
                named = [member for member in group if member.search(text)]
                found[row] |= bool(named) and not any(member in asked for member in named)
    return found
