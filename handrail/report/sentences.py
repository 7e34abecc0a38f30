"""The fixed words of an agent, in each of its languages."""

from collections.abc import Iterator, Sequence

import htpy as h
from babel import Locale

from handrail.definition.blueprint import Blueprint
from handrail.definition.source import Place
from handrail.language import default_sentences, in_words
from handrail.language.translated import Translated, texts
from handrail.report.parts import caution, table

_ABOUT_A_SLOT = {
    "ask": "Asking for",
    "rephrase": "Asking again for",
    "why": "Why it needs",
    "label": "Its name for",
    "show": "Listing",
}
_IN_A_STATE = {"say": "Said at", "confirm": "Confirmation at", "label": "Its name for"}


def language_name(code: str) -> str:
    return Locale.parse(code.replace("-", "_")).english_name or code


def _occasion(place: Place) -> h.Node:
    """None for a text that is not said to the customer."""
    match place:
        case ("disclosure",):
            return "Said first, once"
        case ("sentences", str(name)):
            return ["In place of the built-in ", h.code[name]]
        case ("slots", str(slot), str(key)) if key in _ABOUT_A_SLOT:
            return [_ABOUT_A_SLOT[key], " ", h.code[slot]]
        case ("slots", str(slot), "options", _, "label") | ("slots", str(slot), "options", _):
            return ["An option of ", h.code[slot]]
        case ("flows", str(flow), "description"):
            return ["Its name for ", h.code[flow]]
        case ("flows", flow, "states", state, str(key)) if key in _IN_A_STATE:
            return [_IN_A_STATE[key], " ", h.code[f"{flow}.{state}"]]
    return None


def authored(blueprint: Blueprint) -> Iterator[h.Node]:
    yield h.p[
        "The author wrote these, and no model rewords or translates them. A name in {braces} is "
        "replaced by its value. Answers to questions, and replies at a step that converses freely, "
        "are not fixed, so they are not here."
    ]
    worded = {code: dict(texts(each.definition)) for code, each in blueprint.translations.items()}

    def cell(place: Place, code: str) -> h.Node:
        text = worded[code][place]
        has = text.wordings if isinstance(text, Translated) else blueprint.definition.spoken[:1]
        if code in has:
            return _words(text, code)
        return [caution("Not translated: "), _words(text, None)]

    places = [place for place, _ in texts(blueprint.definition) if _occasion(place)]
    yield _table(blueprint, [[_occasion(p), *(cell(p, code) for code in worded)] for p in places])


def built_in(blueprint: Blueprint) -> Iterator[h.Node]:
    yield h.p[
        "Handrail supplies these for the occasions that every agent has, and this agent may never "
        "need some of them. A part in [brackets] is left out where it has no value."
    ]
    spoken = blueprint.translations.items()
    rows: list[list[h.Node]] = [
        [in_words(name), *(_words(each.language.template(name), code) for code, each in spoken)]
        for name in default_sentences()
    ]
    yield _table(blueprint, rows)


def _words(text: str, code: str | None) -> h.Element:
    return h.span(".words", lang=code and code.replace("_", "-"), dir="auto")[str(text)]


def _table(blueprint: Blueprint, rows: Sequence[Sequence[h.Node]]) -> h.Element:
    return table(["When", *map(language_name, blueprint.translations)], rows)
