"""Markup that several sections use."""

from collections.abc import Iterable, Sequence

import htpy as h

_TONES = {"proved": "good", "violated": "bad", "error": "bad"}
_WORDS = {"error": "Fault"}


def badge(verdict: str) -> h.Element:
    tone = _TONES.get(verdict, "doubt")
    return h.span(class_=["badge", tone])[_WORDS.get(verdict, verdict.capitalize())]


def table(headings: Sequence[str], rows: Iterable[Sequence[h.Node]]) -> h.Element:
    return h.table[
        h.thead[h.tr[(h.th(scope="col")[heading] for heading in headings)]],
        h.tbody[(h.tr[(h.td[cell] for cell in row)] for row in rows)],
    ]


def terms(entries: dict[str, h.Node]) -> h.Element:
    return h.dl[([h.dt[term], h.dd[text]] for term, text in entries.items() if text)]


def caution(text: str) -> h.Element:
    return h.strong(".caution")[text]
