"""Collects a `list` slot, an entry at a time.

The entry that is being given is out of the list, with its values in their own slots, so that
questions and options can read them. An entry that lacks a value is taken out in the same way.
"""

from collections.abc import Callable
from typing import Any

from handrail.machine import trail
from handrail.machine.draft import Draft


def wanted(draft: Draft, name: str, prepare: Callable[[Draft, str], None]) -> str | None:
    """The slot to ask for: a part of an entry, or the list itself for "another?"."""
    run, spec = draft.run, draft.blueprint.definition.slots[name]
    held = run.slots.get(name, [])
    if not isinstance(held, list):
        return None if held is None or name in run.closed else name
    entries = draft.world.mend(name, held, draft.view)
    if entries != held:
        draft.decide("cleared", f"Some of {name} is no longer among its options.", name)
        trail.void(draft.blueprint, run, [name])
    if len(entries) < len(held) or not (held or name in run.building):
        run.closed -= {name}
    part = _complete(draft, name, entries, prepare)
    if len(entries) > spec.most:
        draft.remark("list_full", count=spec.most)
        del entries[spec.most :]
    if part is None and entries and (reason := draft.world.objection(name, entries, draft.view)):
        draft.say(reason)
        run.closed -= {name}
        entries.pop()
        part = _complete(draft, name, entries, prepare)
    run.slots.pop(name, None)
    run.slots |= {name: entries} if entries else {}
    if entries != held:
        trail.revise(run, name, held or None)
    if part is None and len(entries) == spec.most:
        run.closed |= {name}
    return part or (None if name in run.closed else name)


def _complete(
    draft: Draft, name: str, entries: list[dict[str, Any]], prepare: Callable[[Draft, str], None]
) -> str | None:
    run, spec = draft.run, draft.blueprint.definition.slots[name]
    while True:
        if name not in run.building and run.slots.keys().isdisjoint(spec.of):
            partial = (n for n, entry in enumerate(entries) if not entry.keys() >= {*spec.of})
            place = next(partial, len(entries))
            if place == len(entries) and place >= max(spec.least, 1):
                return None
            run.slots |= entries.pop(place) if place < len(entries) else {}
            run.building = run.building | {name: place}
        for part in spec.of:
            prepare(draft, part)
            if part not in run.slots:
                return part
        entries.insert(run.building.get(name, len(entries)), {p: run.slots[p] for p in spec.of})
        drop_entry(draft, name)


def drop_entry(draft: Draft, name: str) -> None:
    run = draft.run
    run.building = {other: place for other, place in run.building.items() if other != name}
    for part in draft.blueprint.definition.slots[name].of:
        run.slots.pop(part, None)


def add(draft: Draft, name: str) -> None:
    held = draft.run.slots.get(name)
    draft.run.building = draft.run.building | {name: len(held) if isinstance(held, list) else 0}


def close(draft: Draft, name: str) -> bool:
    """The customer has no more to give. False where the list needs more."""
    run, spec = draft.run, draft.blueprint.definition.slots[name]
    held = run.slots.get(name, [])
    if isinstance(held, list) and len(held) < spec.least and (held or not spec.optional):
        return False
    drop_entry(draft, name)
    run.closed |= {name}
    run.slots.setdefault(name, None)
    return True


def as_edits(draft: Draft, values: dict[str, Any]) -> dict[str, Any]:
    """Parts that come while no entry is being given add one, or else correct the last."""
    run, values = draft.run, dict(values)
    for name in draft.blueprint.lists(run.flow):
        parts = draft.blueprint.definition.slots[name].of
        held = values.get(name, run.slots.get(name))
        is_open = name not in values and (name in run.building or run.slots.keys() & {*parts})
        if isinstance(held, list) and not is_open and values.keys() & {*parts}:
            entry = {part: values.pop(part) for part in parts if part in values}
            is_new = parts[0] in entry or not held
            values[name] = [*held, entry] if is_new else [*held[:-1], held[-1] | entry]
    return values


def without_last_answer(draft: Draft, name: str) -> list[dict[str, Any]]:
    """Going back into a list asks for one value again, and keeps the others."""
    held, parts = draft.run.slots.get(name), draft.blueprint.definition.slots[name].of
    if not (parts and isinstance(held, list) and held):
        return []
    return [*held[:-1], {part: value for part, value in held[-1].items() if part != parts[-1]}]


def is_whole(draft: Draft, name: str) -> bool:
    held, parts = draft.run.slots.get(name), {*draft.blueprint.definition.slots[name].of}
    return not parts or not isinstance(held, list) or all(entry.keys() >= parts for entry in held)
