"""Turns a conversation's ledger into a scenario that forces the same tool outcomes."""

from collections.abc import Mapping, Sequence
from typing import Any

from handrail.checker.transcript import PHRASES
from handrail.errors import InputError
from handrail.machine.commands import Act, describe
from handrail.machine.effects import View
from handrail.runtime import ledger
from handrail.slots import MASK
from handrail.store.step import Step
from handrail.understanding.scene import Scene


def scenario_of(scene: Scene, steps: Sequence[Step]) -> dict[str, Any]:
    forced: dict[str, list[dict[str, Any]]] = {}
    entries = [ledger.entry_of(step) for step in steps]
    for entry in entries:
        match entry:
            case ledger.Called() | ledger.Branched():
                forced.setdefault(entry.tool, []).append({**entry.output, "outcome": entry.outcome})
            case ledger.Operated() | ledger.Settled():
                raise InputError(
                    "An operator acted on this conversation, which a scenario cannot do."
                )
    turns: list[dict[str, Any]] = []
    for turn, reply in ledger.turns(entries):
        if given := _input(scene, turn, turns[-1]["asking"] if turns else None):
            turns.append(given | _expectations(turn, reply, given))
    if not turns:
        raise InputError("The conversation has no finished turn.")
    return {"now": steps[0].at.isoformat(), "force": forced, "turns": turns}


def _input(scene: Scene, turn: Sequence[ledger.Entry], asked: str | None) -> dict[str, str] | None:
    for entry in turn:
        match entry:
            case ledger.Signalled(event=event):
                return {"event": event}
            case ledger.Received(text=text):
                commands = [c for e in turn if isinstance(e, ledger.Understood) for c in e.commands]
                if describe(Act.STALE) in commands:
                    return None  # it changed nothing, and no words stand for it
                return {"customer": _restored(scene, text, commands, asked)}
    return None


def _restored(scene: Scene, text: str, commands: list[Mapping[str, Any]], asked: str | None) -> str:
    """No secret was kept, so an example stands in. The tool that checks it is forced anyway."""
    blueprint, setting = scene.blueprint, scene.setting(View())
    given = [command.get("slot") for command in commands if command["do"] == "set_slot"]
    given += [slot for command in commands for slot in command.get("values", ())]
    for slot in (slot for slot in given if slot in blueprint.secrets):
        example = blueprint.slots.example(slot, setting)
        # Nothing tells which of several masks was the answer.
        is_whole = slot == asked and len(commands) == 1 and text.count(MASK) > 1
        text = example if is_whole else text.replace(MASK, example, 1)
    if text != MASK or asked not in blueprint.secrets:
        return text
    phrases = {describe(command)["do"]: phrase for command, phrase in PHRASES.items()}
    return phrases.get(commands[0]["do"] if commands else "", PHRASES[Act.REPEAT])


def _expectations(
    turn: Sequence[ledger.Entry], reply: ledger.Replied, given: dict[str, str]
) -> dict[str, Any]:
    expected: dict[str, Any] = {"state": reply.state, "asking": reply.asking}
    expected["calls"] = [entry.tool for entry in turn if isinstance(entry, ledger.Called)]
    lost = any(isinstance(entry, ledger.Received) and entry.text == MASK for entry in turn)
    lost = lost or MASK in given.get("customer", "")
    answers = [entry for entry in turn if isinstance(entry, ledger.Answered)]
    if answers and not lost:
        expected["sources"] = sorted({source["document"] for a in answers for source in a.sources})
    elif expected["calls"] or not lost:
        expected["says"] = reply.text.splitlines()
    return expected
