"""Turns what the slot parsers read into commands."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any

from handrail.machine.commands import Clarify, ClearSlot, Command, InvalidValue, SetSlot, Start
from handrail.machine.effects import View
from handrail.slots import Ambiguous, Found, Invalid, Reading, Rejected, Setting, Unplaced
from handrail.understanding import clarifying
from handrail.understanding.situation import Situation


def found(readings: Iterable[Reading]) -> dict[str, Any]:
    return {reading.slot: reading.value for reading in readings if isinstance(reading, Found)}


def command(situation: Situation, reading: Reading) -> Command:
    match reading:
        case Found(slot, value):
            return SetSlot(slot, value)
        case Invalid(slot, reason, _, begun) if begun:
            return Clarify(reason, slot, {slot: begun})
        case Invalid(slot, reason):
            return InvalidValue(slot, reason)
        case Rejected(slot):
            return ClearSlot(slot)
        case Ambiguous(slot, values):
            return clarifying.which_value(situation, slot, values)
        case Unplaced(slots, values):
            pairs = zip(slots, values, strict=True)
            named = [
                (clarifying.the_slot(situation, slot), SetSlot(slot, value))
                for slot, value in pairs
            ]
            return clarifying.ask(situation, "which_slot", named, None)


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
