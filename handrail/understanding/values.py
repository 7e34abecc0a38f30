"""Turns what the slot parsers read into commands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from handrail.machine.commands import Act, Clarify, ClearSlot, Command, InvalidValue, SetSlot, Start
from handrail.machine.effects import View
from handrail.machine.snapshot import Request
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


def last_request(situation: Situation) -> Request | None:
    """What "same again" means. Only a run that waits, or that wrote, has left its values."""
    finished, flow = situation.snapshot.finished, situation.last_flow
    last = finished[-1].request if finished else None
    run, blueprint = situation.snapshot.run, situation.blueprint
    if run and not situation.active and flow in (None, run.flow):
        own = {*blueprint.askable(run.flow)} - blueprint.secrets
        last = Request(run.flow, {slot: held for slot, held in run.slots.items() if slot in own})
    elif not situation.active and flow and (last is None or last.flow != flow):
        last = Request(flow, {})
    return last if last and last.flow in blueprint.startable else None


def again(situation: Situation, readings: Sequence[Reading], request: str) -> list[Command]:
    """Repeats the last request, with what this message changes. No secret was kept for it."""
    blueprint, last = situation.blueprint, last_request(situation)
    if last is None:
        return [Act.AGAIN]
    unsure = [reading for reading in readings if not isinstance(reading, Found)]
    # What a tool offered last time, such as an order to cancel, is picked anew.
    stale = {*blueprint.dynamic_slots, *situation.snapshot.frozen}
    stale |= {getattr(reading, "slot", "") for reading in unsure}
    given = {s: v for s, v in last.values.items() if v is not None and s not in stale}
    doubts = [command(situation, each) for each in unsure if not isinstance(each, Rejected)]
    if situation.snapshot.asking:
        open_slots = situation.among if situation.flow == last.flow else [situation.snapshot.asking]
        given = {s: given[s] for s in {*open_slots} - {*situation.setting.values} if s in given}
        own = [SetSlot(slot, value) for slot, value in sorted((given | found(readings)).items())]
        return [*own, *doubts] or [Act.AGAIN]
    # A day that has passed since is asked for again.
    setting = opening_setting(situation)
    given = found(blueprint.slots.check(slot, value, setting) for slot, value in given.items())
    repeated = Start(last.flow, given | found(readings), request, another=True)
    nodes = blueprint.reach(last.flow)
    if any(n.writes for n in nodes) and not any(n.pauses_for == "consent" for n in nodes):
        # Nothing else would show the customer what is about to be done.
        shown = situation.wording.known(repeated.values, View(repeated.values))
        label = situation.wording.flow(last.flow)
        question = clarifying.ask(situation, "near_flow", [(label, repeated)], None)
        return [replace(question, question=f"{shown} {question.question}".strip())]
    return [repeated, *doubts]
