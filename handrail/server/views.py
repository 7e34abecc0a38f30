"""A stored conversation, and an agent, as the routes show them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.machine import Machine
from handrail.machine.outside import RESUME
from handrail.machine.snapshot import Snapshot
from handrail.runtime import actions, handoffs, ledger, requests
from handrail.runtime.engine import Engine
from handrail.runtime.reply import shown_slots
from handrail.runtime.thread import Thread
from handrail.server.bodies import Conversation, DescribedRequest, UnknownWrite, Utterance
from handrail.store.record import Record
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


def present_thread(engine: Engine, record: Record) -> Thread | None:
    """As this version of the agent will find it at the next turn."""
    thread, blueprint = engine.thread(record), engine.services.blueprint
    if thread and thread.snapshot.version != blueprint.version:
        machine = Machine(blueprint, Scene(blueprint, engine.services.now()))
        thread.snapshot = machine.upgrade(thread.snapshot).snapshot
    return thread


def conversation(engine: Engine, name: str, *, for_operator: bool) -> Conversation:
    record, blueprint = engine.existing(name), engine.services.blueprint
    scene = Scene(blueprint, engine.services.now())
    machine = Machine(blueprint, scene)
    thread = present_thread(engine, record) or Thread(machine.begin())
    snapshot = thread.snapshot
    held = snapshot.handoff is not None
    steps = record.steps() if for_operator and (held or record.unknown_writes) else []
    handoff = handoffs.standing(steps if held else [])
    events = machine.awaited(snapshot)
    return Conversation(
        conversation=name,
        user=record.user,
        state=snapshot.run.state if snapshot.run else None,
        status=snapshot.status,
        asking=snapshot.asking,
        slots=shown_slots(snapshot, blueprint),
        events=[*events, RESUME] if RESUME not in events and machine.resumes(snapshot) else events,
        waiting=[DescribedRequest(**vars(each)) for each in requests.described(scene, thread)],
        timer=datetime.fromtimestamp(snapshot.timer, UTC) if snapshot.timer else None,
        summary=handoff.summary or None,
        claimed_by=handoff.claimed_by,
        unknown=[_unknown(blueprint, snapshot, write) for write in actions.unsettled(steps)],
        turns=record.turns,
        updated=datetime.fromtimestamp(record.updated, UTC),
    )


def _unknown(blueprint: Blueprint, snapshot: Snapshot, write: ledger.Called) -> UnknownWrite:
    outcomes = actions.settlements(blueprint, write)
    fields = {outcome: actions.shapes(blueprint, snapshot, write, outcome) for outcome in outcomes}
    return UnknownWrite.model_validate({**write.details(), "outcomes": outcomes, "fields": fields})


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
        "flows": flows,
    }
