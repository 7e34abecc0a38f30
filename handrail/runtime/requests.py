"""The requests that wait for an outside event. An id is good for one wait, with its values."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from handrail.definition.blueprint import Blueprint, Frames, digest
from handrail.definition.models import seconds
from handrail.errors import InputError
from handrail.language import in_words
from handrail.machine import Machine
from handrail.machine.effects import View
from handrail.machine.outside import Waiting
from handrail.machine.snapshot import Phase, Run
from handrail.runtime.thread import Thread
from handrail.understanding.scene import Scene

LONG_WAIT_SECONDS = seconds("7d")
_MISFITS = (LookupError, ValueError, TypeError, ArithmeticError)
"""What showing a value raises, where it is older than the definition of its slot."""


@dataclass(frozen=True)
class Described:
    """A request as it is put before a person."""

    request: str
    state: str
    events: list[str]
    slots: dict[str, Any]
    title: str
    values: dict[str, str]
    timer: datetime | None
    needs_person: bool


def _id(thread: Thread, waiting: Waiting) -> str:
    return digest([thread.nonce, waiting.run, waiting.serial, waiting.slots], in_order=False)


def listed(machine: Machine, thread: Thread) -> list[dict[str, Any]]:
    return [
        {"request": _id(thread, w), "state": w.state, "events": list(w.events), "slots": w.slots}
        for w in machine.waiting(thread.snapshot)
    ]


def described(scene: Scene, thread: Thread) -> list[Described]:
    blueprint, runs = scene.blueprint, {run.id: run for run in thread.snapshot.runs}
    found = []
    for waiting in Machine(blueprint, scene).waiting(thread.snapshot):
        run = runs[waiting.run]
        is_there = run.phase is Phase.WAIT or run.state == waiting.state
        place = run.way_back if run.way_back and not is_there else run
        title = blueprint.definition.flows[run.flow].description or _capital(in_words(run.flow))
        label = blueprint.nodes[waiting.state].state.label
        found.append(
            Described(
                _id(thread, waiting),
                waiting.state,
                list(waiting.events),
                waiting.slots,
                f"{title.rstrip('.')}: {label}" if label else title,
                _values(scene, run, waiting),
                datetime.fromtimestamp(place.due, UTC) if place.due else None,
                _needs_person(blueprint, place.frames),
            )
        )
    return found


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _needs_person(blueprint: Blueprint, frames: Frames) -> bool:
    """Unless the state says: nobody is needed for a mere timer, or where a long wait offers no
    choice and holds nothing up, as a booked table's does. A handoff is listed as such."""
    node = blueprint.nodes[frames[-1]]
    if node.state.inbox is not None or node.state.wait is None:
        return bool(node.state.inbox)
    onward = [node.targets[event] for event in node.events if event != "timeout"]
    if len(onward) != 1:
        return bool(onward)
    is_long = node.state.wait == "forever" or seconds(node.state.wait) > LONG_WAIT_SECONDS
    return not is_long or blueprint.acts_ahead((*frames[:-1], onward[0]))


def _values(scene: Scene, run: Run, waiting: Waiting) -> dict[str, str]:
    """The figures from tools that the customer was asked to agree to, and then its slots."""
    blueprint, view = scene.blueprint, View.of_run(run)
    slots = {slot: str(value) for slot, value in waiting.slots.items()}
    for slot, value in waiting.slots.items():
        with suppress(*_MISFITS):
            slots[slot] = scene.show(slot, value, view)
    found: list[tuple[str, str, str]] = []
    passed = (blueprint.nodes.get(f.frames[-1]) for f in run.trail if f.status in ("live", "spent"))
    asked = (each for node in passed if node and node.state.confirm for each in node.shows)
    for reference in dict.fromkeys(each for each in asked if each.path):
        with suppress(*_MISFITS):
            shown = scene.reference(reference, view)
            found.append((str(reference), in_words(reference.path[-1]), shown))
    found += [(slot, blueprint.slots.label(slot), shown) for slot, shown in slots.items()]
    values: dict[str, str] = {}
    for name, label, shown in found:
        values[name if _capital(label) in values else _capital(label)] = shown
    return values


def named(machine: Machine, thread: Thread, request: str) -> Waiting:
    for waiting in machine.waiting(thread.snapshot):
        if _id(thread, waiting) == request:
            return waiting
    raise InputError(
        f"The request {request!r} is no longer waiting: it was decided, withdrawn or changed. "
        "Look at what waits now."
    )
