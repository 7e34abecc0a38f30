"""A secret that comes with no cue: "12345678 4321", or "oh, it was 4321" a question too late."""

import re
from collections.abc import Iterator

from handrail.english.values.finder import Context, Finder
from handrail.english.values.placing import place
from handrail.english.values.scan.claims import claims
from handrail.english.values.secrets.search import Hidden, Search, shows_as_digits
from handrail.slots.readings import Found, Span, overlap

_DIGITS = re.compile(r"(?<![\w.@+-])\d{4,}(?![\w@-]|\.\w)")
_LAST_WORD = re.compile(r"(?<!\S)(\S*\w)[\s,/]+$")
_LONGEST_MESSAGE = 300


def uncued(search: Search) -> Iterator[Hidden]:
    message, setting = search.message, search.setting
    asked = next((kind for kind in search.open if kind.name == setting.asking), None)
    kinds = [kind for kind in search.fillable if shows_as_digits(kind)]
    if (asked and asked.shapeless) or not kinds or len(message.text) > _LONGEST_MESSAGE:
        return
    for span in (match.span() for match in _DIGITS.finditer(message.text)):
        kind = next((k for k in kinds if isinstance(search.read(k, [span]), Found)), None)
        if kind is None or claims(message, span, setting) - {"digits"}:
            continue
        if asked is None:
            if _follows_a_code(search, span):
                yield Hidden(span, kind, sure=False)
            continue
        readings = place(Context(message, setting, search.open), search.settle)
        owners = [reading for reading in readings if overlap(reading.span, span)]
        is_due = kind.name in setting.wanted
        if any(isinstance(owner, Found) for owner in owners):
            continue
        if is_due and _follows_an_answer(search, asked, span):
            # With other words around, it may be something else: it is hidden, and not tried.
            yield Hidden(span, kind, sure=len(message.text.split()) <= 4)
        elif is_due and asked.slot.type == "pattern" and owners:
            yield Hidden(span, kind, sure=False)  # it may have come a question too early
        elif not owners and "?" not in message.words:
            yield Hidden(span, kind, sure=False)


def _follows_an_answer(search: Search, asked: Finder, span: Span) -> bool:
    rest = [(0, span[0]), (span[1], len(search.message.text))]
    return isinstance(search.read(asked, rest), Found)


def _follows_a_code(search: Search, span: Span) -> bool:
    """As the PIN does in the request "check my balance 12345678 4321"."""
    before = _LAST_WORD.search(search.message.text, 0, span[0])
    return before is not None and any(
        isinstance(search.read(kind, [before.span(1)]), Found)
        for kind in search.public
        if kind.slot.type == "pattern" and any(map(str.isdecimal, before[1]))
    )
