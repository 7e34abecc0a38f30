"""Kinds of value that a question asks for by name and a manual gives without naming."""

import re
from dataclasses import dataclass

from retrieval.words import terms


@dataclass(frozen=True)
class _Kind:
    asked: re.Pattern[str]
    given: re.Pattern[str]
    label: str = ""
    """Indexed with any text that gives one, where the encoder would not know it by sight."""


def _kind(asked: str, given: str, label: str = "") -> _Kind:
    return _Kind(re.compile(rf"\b(?:{asked})\b", re.IGNORECASE), re.compile(given), label)


_KINDS = (
    _kind(
        r"how much|costs?|price|fees?|charges?",
        r"[$€£¥]\s?\d|\d\s?(?:%|€|dollars|euros|pounds|USD|EUR|GBP)|\bfree\b",
    ),
    _kind(r"how (?:long|soon|late|early)|when", r"\b(?:minute|hour|day|week|month|year)s?\b"),
    _kind(r"what time|when|hours", r"\d:\d\d|\d ?[ap]\.?m\b|\b(?:noon|midnight)\b"),
    _kind(
        r"where|address|located|location",
        r"\d(?: [A-Z][a-z]+){1,3} (?:St(?:reet)?|Ave(?:nue)?|R(?:oa)?d|Lane|Boulevard|Blvd|Way"
        r"|Drive|Square|Plaza|Place)\b",
        "our address, where we are located",
    ),
    _kind(r"(?:tele)?phone|contact", r"\d\d\d[-. ]\d{4}\b", "phone number"),
)


def labelled_by_kind(text: str) -> str:
    labels = [kind.label for kind in _KINDS if kind.label and kind.given.search(text)]
    return f"{text} ({', '.join(labels)})" if labels else text


def gives_what_is_asked(question: str, text: str) -> bool:
    return any(kind.asked.search(question) and kind.given.search(text) for kind in _KINDS)


def is_all_that_is_asked(question: str, text: str) -> bool:
    """Whether a question only names a kind of value that the text gives: "what's the address?"."""
    asked = set(terms(question))
    return bool(asked) and any(
        asked <= set(terms(kind.label)) and kind.given.search(text) for kind in _KINDS if kind.label
    )
