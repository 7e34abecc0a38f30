"""A stored conversation, and an agent, as the routes show them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.template import references
from handrail.machine import Machine
from handrail.machine.outside import RESUME
from handrail.runtime import outside
from handrail.runtime.engine import Engine
from handrail.runtime.reply import shown_slots
from handrail.server.bodies import Conversation, UnknownWrite, Utterance
from handrail.store.step import Step
from handrail.understanding.scene import Scene


def transcript(steps: Sequence[Step]) -> Iterator[Utterance]:
    by_person = False
    for step in steps:
        by_person |= step.kind == "operator" and step.details["action"] == "reply"
        if step.kind in ("message", "reply"):
            speaker = "customer" if step.kind == "message" else "person" if by_person else "agent"
            by_person = False
            if text := step.details.get("fresh", step.details["text"]):
                said = {"number": step.number, "at": step.at, "speaker": speaker, "text": text}
                yield Utterance.model_validate(said)


def conversation(engine: Engine, name: str, *, for_operator: bool) -> Conversation:
    record, blueprint = engine.existing(name), engine.services.blueprint
    machine = Machine(blueprint, Scene(blueprint, engine.services.now()))
    thread = engine.thread(record)
    snapshot = thread.snapshot if thread else machine.begin()
    if snapshot.version != blueprint.version:
        snapshot = machine.upgrade(snapshot).snapshot
    held = snapshot.handoff is not None
    steps = record.steps() if for_operator and (held or record.doubts) else []
    summaries = [step.details["summary"] for step in steps if held and step.kind == "handoff"]
    events = machine.awaited(snapshot)
    return Conversation(
        conversation=name,
        user=record.user,
        state=snapshot.run.state if snapshot.run else None,
        status=snapshot.status,
        asking=snapshot.asking,
        slots=shown_slots(snapshot, blueprint),
        events=[*events, RESUME] if RESUME not in events and machine.resumes(snapshot) else events,
        timer=datetime.fromtimestamp(snapshot.timer, UTC) if snapshot.timer else None,
        summary=summaries[-1] if summaries else None,
        unknown=[_unknown(blueprint, step) for step in outside.unsettled(steps)],
        turns=record.turns,
        updated=datetime.fromtimestamp(record.updated, UTC),
    )


def _unknown(blueprint: Blueprint, step: Step) -> UnknownWrite:
    outcomes = outside.settlements(blueprint, step)
    return UnknownWrite.model_validate({**step.details, "outcomes": outcomes})


def outline(blueprint: Blueprint) -> dict[str, Any]:
    definition = blueprint.definition
    flows = [
        {
            "name": name,
            "description": flow.description,
            "examples": flow.examples,
            "states": [
                {
                    "id": node.id,
                    "kind": node.kind,
                    "subject": node.state.call
                    or node.state.run
                    or node.state.branch
                    or node.state.wait
                    or ", ".join(node.collects),
                    "writes": node.writes,
                    "end": node.state.end,
                    "on": dict(node.targets),
                    "rules": [str(rule) for rule in node.rules],
                }
                for node in blueprint.nodes_of(name)
            ],
        }
        for name, flow in definition.flows.items()
    ]
    return {
        "name": definition.name,
        "hint": definition.hint,
        "secrets": sorted(blueprint.secrets),
        "labels": {slot: blueprint.slots.label(slot) for slot in definition.slots},
        "results": _fields_read(blueprint),
        "flows": flows,
    }


def _fields_read(blueprint: Blueprint) -> dict[str, dict[str, list[str]]]:
    """For each write and outcome, what later states read of the result. A settlement that lacks
    one of these would stop the flow."""
    fields: dict[str, dict[str, list[str]]] = {}
    for node in blueprint.nodes.values():
        if node.writes and (tool := node.state.call):
            for outcome, target in node.targets.items():
                known = fields.setdefault(tool, {}).get(outcome, [])
                fields[tool][outcome] = sorted({*known, *_read_from(blueprint, target, tool)})
    return fields


def _read_from(blueprint: Blueprint, start: str, tool: str) -> Iterator[str]:
    reached = [start]
    for name in reached:
        node = blueprint.nodes[name]
        state = node.state
        for text in (state.say, state.confirm, state.open, node.subject, *state.set.values()):
            yield from (
                each.path[0] for each in references(text) if each.name == tool and each.path
            )
        # Another call replaces the result.
        if state.call != tool:
            reached += {*blueprint.edges(node).values()}.difference(reached)
