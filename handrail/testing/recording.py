"""Turns a conversation's ledger into a scenario that forces the same tool outcomes."""

from collections.abc import Sequence
from typing import Any

from handrail.checker.transcript import PHRASES
from handrail.errors import InputError
from handrail.machine.commands import Act
from handrail.machine.effects import View
from handrail.slots import MASK
from handrail.store.step import Step
from handrail.understanding.scene import Scene


def scenario_of(scene: Scene, steps: Sequence[Step]) -> dict[str, Any]:
    forced: dict[str, list[dict[str, Any]]] = {}
    turns: list[dict[str, Any]] = []
    start = 0
    for end, step in enumerate(steps, 1):
        if step.kind in ("tool", "branch"):
            result = {**step.output, "outcome": step.details["outcome"]}
            forced.setdefault(str(step.tool), []).append(result)
        elif step.kind in ("operator", "settled"):
            raise InputError("An operator acted on this conversation, which a scenario cannot do.")
        elif step.kind == "reply":
            asked = turns[-1]["asking"] if turns else None
            if given := _input(scene, steps[start:end], asked):
                turns.append(given | _expectations(steps[start:end], given))
            start = end
    if not turns:
        raise InputError("The conversation has no finished turn.")
    return {"now": steps[0].at.isoformat(), "force": forced, "turns": turns}


def _input(scene: Scene, steps: Sequence[Step], asked: str | None) -> dict[str, str] | None:
    for step in steps:
        if step.kind == "event":
            return {"event": step.details["event"]}
        if step.kind == "message":
            understood = (c for s in steps if s.kind == "understood" for c in s.details["commands"])
            return {"customer": _restored(scene, step.details["text"], list(understood), asked)}
    return None


def _restored(scene: Scene, text: str, commands: list[dict[str, Any]], asked: str | None) -> str:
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
    phrases = {act.value: phrase for act, phrase in PHRASES.items()} | {"dont_know": "I don't know"}
    return phrases.get(commands[0]["do"] if commands else "", PHRASES[Act.REPEAT])


def _expectations(steps: Sequence[Step], given: dict[str, str]) -> dict[str, Any]:
    reply = steps[-1]
    expected = {"state": reply.state, "asking": reply.details["asking"]}
    expected["calls"] = [step.tool for step in steps if step.kind == "tool"]
    lost = any(step.kind == "message" and step.details["text"] == MASK for step in steps)
    lost = lost or MASK in given.get("customer", "")
    answers = [step for step in steps if step.kind == "answer"]
    if answers and not lost:
        documents = {source["document"] for a in answers for source in a.details["sources"]}
        expected["sources"] = sorted(documents)
    elif expected["calls"] or not lost:
        expected["says"] = reply.details["text"].splitlines()
    return expected
