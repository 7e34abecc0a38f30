"""Turns what the slot parsers read into commands, and settles the questions that they raise."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from rapidfuzz import fuzz

from handrail.machine.commands import Clarify, ClearSlot, Command, InvalidValue, SetSlot, Start
from handrail.machine.effects import View
from handrail.slots import Ambiguous, Found, Invalid, Reading, Rejected, Setting, Unplaced
from handrail.understanding.clauses import words
from handrail.understanding.scene import view_of
from handrail.understanding.situation import Situation

_ORDINALS = {"first": 0, "second": 1, "third": 2, "last": -1}
_DAY_PARTS = {"morning": "am", "evening": "pm", "afternoon": "pm", "night": "pm", "tonight": "pm"}
_SAME_WORD = 85
_KINDS: dict[str, type[SetSlot | ClearSlot | Start]] = {
    kind.__name__: kind for kind in (SetSlot, ClearSlot, Start)
}


def clarify(
    situation: Situation, sentence: str, choices: Sequence[tuple[str, Command]], slot: str | None
) -> Clarify:
    """Asks which of these commands was meant."""
    labels = situation.wording.listed((label for label, _ in choices), either=True)
    stored = [[label, type(command).__name__, vars(command)] for label, command in choices]
    return Clarify(situation.wording.sentence(sentence, choices=labels), slot, stored)


def offered(situation: Situation) -> list[tuple[str, Command]]:
    asked = situation.snapshot.clarifying
    stored = (asked.choices or []) if asked else []
    return [(label, _KINDS[kind](**fields)) for label, kind, fields in stored]


def chosen(situation: Situation, text: str) -> Command | None:
    """The choice that a reply picks by its position, or by a word that only it has."""
    choices, language = offered(situation), situation.language
    if not choices or language.pattern("no").search(text):
        return None
    said = [_DAY_PARTS.get(word, word) for word in words(re.sub(r"([ap])\.m", r"\1m", text))]
    labels = [set(words(label)) for label, _ in choices]
    own = [label.difference(*(o for o in labels if o is not label)) for label in labels]
    filler = language.pattern("filler")
    hits = [
        index
        for index, distinct in enumerate(own)
        if any(
            fuzz.ratio(word, mine) >= _SAME_WORD
            for word in said
            for mine in distinct
            if mine == "am" or not filler.fullmatch(mine)
        )
    ]
    if not hits:
        ordinals = (i for name, i in _ORDINALS.items() if language.pattern(name).search(text))
        hits = [index for index in ordinals if index < len(choices)]
    return choices[hits[0]][1] if len(hits) == 1 else None


def the_slot(situation: Situation, slot: str) -> str:
    return situation.wording.sentence("the_slot", slot=situation.blueprint.slots.label(slot))


def command(situation: Situation, reading: Reading) -> Command:
    match reading:
        case Found(slot, value):
            return SetSlot(slot, value)
        case Invalid(slot, reason):
            return InvalidValue(slot, reason)
        case Rejected(slot):
            return ClearSlot(slot)
        case Ambiguous(slot, values):
            view = view_of(situation.snapshot)
            shown = [(situation.wording.value(slot, v, view), SetSlot(slot, v)) for v in values]
            return clarify(situation, "which_value", shown, slot)
        case Unplaced(slots, values):
            pairs = zip(slots, values, strict=True)
            named = [(the_slot(situation, slot), SetSlot(slot, value)) for slot, value in pairs]
            return clarify(situation, "which_slot", named, None)


def opening_setting(situation: Situation) -> Setting:
    return situation.scene.setting(View(situation.snapshot.frozen))


def read_opening(situation: Situation, flow: str, text: str) -> list[Reading]:
    blueprint = situation.blueprint
    return blueprint.slots.read(text, blueprint.askable(flow), opening_setting(situation))


def start(
    situation: Situation, flow: str, readings: Iterable[Reading], request: str, another: bool
) -> list[Command]:
    """Starts a flow with what this message gives it, and what the customer said before."""
    blueprint, setting = situation.blueprint, opening_setting(situation)
    values: dict[str, Any] = {}
    for moment, text in situation.earlier:
        then = replace(setting, now=datetime.fromisoformat(moment), values={**values})
        for reading in blueprint.slots.read(text, blueprint.askable(flow), then):
            if isinstance(reading, Found) and reading.slot not in situation.snapshot.frozen:
                values[reading.slot] = reading.value
    others = []
    for reading in readings:
        if isinstance(reading, Found):
            values[reading.slot] = reading.value
        elif not isinstance(reading, Rejected):
            values.pop(getattr(reading, "slot", ""), None)
            others.append(command(situation, reading))
    return [Start(flow, values, request, another), *others]
