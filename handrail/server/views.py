"""A stored conversation, and an agent, as the routes show them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.results import fields_read
from handrail.machine import Machine
from handrail.machine.outside import RESUME
from handrail.runtime import actions, ledger, requests
from handrail.runtime.engine import Engine
from handrail.runtime.reply import shown_slots
from handrail.runtime.thread import Thread
from handrail.server.bodies import Conversation, UnknownWrite, Utterance, WaitingRequest
from handrail.store.step import Step
from handrail.understanding.scene import Scene


def transcript(steps: Sequence[Step]) -> Iterator[Utterance]:
    replier = "agent"
    for step in steps:
        match ledger.entry_of(step):
            case ledger.Operated(action="reply"):
                replier = "person"
                continue
            case ledger.Received(text=text):
                speaker = "customer"
            case ledger.Replied(text=whole, fresh=fresh):
                speaker, text = replier, whole if fresh is None else fresh
            case _:
                continue
        replier = "agent"
        if text:
            said = {"number": step.number, "at": step.at, "speaker": speaker, "text": text}
            yield Utterance.model_validate(said)


def conversation(engine: Engine, name: str, *, for_operator: bool) -> Conversation:
    record, blueprint = engine.existing(name), engine.services.blueprint
    machine = Machine(blueprint, Scene(blueprint, engine.services.now()))
    thread = engine.thread(record) or Thread(machine.begin())
    if thread.snapshot.version != blueprint.version:
        thread.snapshot = machine.upgrade(thread.snapshot).snapshot
    snapshot = thread.snapshot
    held = snapshot.handoff is not None
    steps = record.steps() if for_operator and (held or record.doubts) else []
    handoffs = ledger.only(ledger.HandedOff, steps) if held else []
    events = machine.awaited(snapshot)
    return Conversation(
        conversation=name,
        user=record.user,
        state=snapshot.run.state if snapshot.run else None,
        status=snapshot.status,
        asking=snapshot.asking,
        slots=shown_slots(snapshot, blueprint),
        events=[*events, RESUME] if RESUME not in events and machine.resumes(snapshot) else events,
        waiting=[WaitingRequest(**each) for each in requests.listed(machine, thread)],
        timer=datetime.fromtimestamp(snapshot.timer, UTC) if snapshot.timer else None,
        summary=handoffs[-1].summary if handoffs else None,
        unknown=[_unknown(blueprint, write) for write in actions.unsettled(steps)],
        turns=record.turns,
        updated=datetime.fromtimestamp(record.updated, UTC),
    )


def _unknown(blueprint: Blueprint, write: ledger.Called) -> UnknownWrite:
    outcomes = actions.settlements(blueprint, write)
    return UnknownWrite.model_validate({**write.details(), "outcomes": outcomes})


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
                    "subject": node.summary,
                    "runs": node.state.run,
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
        "test_data": definition.test_data,
        "secrets": sorted(blueprint.secrets),
        "labels": {slot: blueprint.slots.label(slot) for slot in definition.slots},
        "results": _results(blueprint),
        "flows": flows,
    }


def _results(blueprint: Blueprint) -> dict[str, dict[str, list[str]]]:
    fields: dict[str, dict[str, list[str]]] = {}
    for node in blueprint.nodes.values():
        if node.writes and (tool := node.state.call):
            for outcome in node.events:
                known = fields.setdefault(tool, {}).get(outcome, [])
                fields[tool][outcome] = sorted({*known, *fields_read(blueprint, node, outcome)})
    return fields
