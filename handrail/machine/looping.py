"""Runs a flow once for each entry of a list.

When a pass ends, its facts, its slots and its results go, so that it says nothing about the next.
What stays on the trail is one mark for the pass, and one for each write that it made.
"""

from dataclasses import replace
from typing import Any

from handrail.definition.nodes import Running
from handrail.machine import entering, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Inferred
from handrail.machine.snapshot import DESCENT, PASSED, WROTE


def bind_next(draft: Draft, node: Running) -> bool | None:
    """Fills the slots of the next entry. False where none is left, and None where that failed."""
    run = draft.run
    assert node.each is not None
    if not entering.readable(draft, node.each):
        return None
    entries = draft.world.entries(draft.read(node.each), node.binds, node.state.as_ is None)
    for entry in entries[sum((f.frames, f.event) == (run.frames, PASSED) for f in run.trail) :]:
        if not _restore(draft, entry):
            return all(entering.assign(draft, slot, entry[slot]) for slot in node.binds) or None
    return False


def _restore(draft: Draft, entry: dict[str, Any]) -> bool:
    """A pass that was made before the run went back is not made again."""
    run, stashed = draft.run, draft.run.replay
    marks = (n for n, f in enumerate(stashed) if f.event == PASSED and f.frames == run.frames)
    start = next((n for n in marks if stashed[n].given == entry), None)
    if start is None:
        return False
    end = next(
        (n for n in range(start + 1, len(stashed)) if stashed[n].event != WROTE), len(stashed)
    )
    stamp = draft.blueprint.stamps[run.state]
    run.trail = (*run.trail, *(replace(fact, stamp=stamp) for fact in stashed[start:end]))
    run.replay = (*stashed[:start], *stashed[end:])
    return True


def close_pass(draft: Draft, node: Running, start: int) -> None:
    """The run is back in the looping state. The pass's own facts begin at `start`."""
    run, blueprint = draft.run, draft.blueprint
    descent, inner = run.trail[start - 1], run.trail[start:]
    bound = {a.slot: a for a in descent.assigned if a.slot in node.binds}
    stays = (descent.stands_for - bound.keys()) | draft.snapshot.frozen.keys()
    mark = replace(
        descent,
        name=f"{node.id}.{PASSED}",
        event=PASSED,
        status="void",
        rests=descent.rests.union(*(fact.rests & stays for fact in inner)),
        assigned=tuple(a for fact in (descent, *inner) for a in fact.assigned if a.slot in stays),
        given={slot: assignment.value for slot, assignment in bound.items()},
        stands_for=frozenset(),
    )
    has_waited = any(blueprint.nodes[f.frames[-1]].pauses_for == "event" for f in inner)
    writes = [replace(f.write, final=has_waited) for f in trail.own_writes(inner) if f.write]
    marks = [replace(mark, event=WROTE, assigned=(), write=write) for write in writes]
    run.trail = (*run.trail[: start - 1], mark, *marks)
    run.slots = {slot: value for slot, value in run.slots.items() if slot in stays}
    run.slots |= {slot: value for slot, a in bound.items() for value in a.previous}
    trail.take_back_results(blueprint, run, [fact for fact in inner if not fact.kept])


def amend(draft: Draft, values: dict[str, Any]) -> bool:
    """Changes only the entries that a loop has yet to come to, which needs no going back.

    The run is then as if it had been given this list at first, provided that nothing else read it.
    """
    run, nodes = draft.run, draft.blueprint.nodes
    for depth, state in enumerate(run.frames[:-1], 1):
        name = str(nodes[state].state.each)
        old, new = run.slots.get(name), values.get(name)
        if len(values) > 1 or not (isinstance(old, list) and isinstance(new, list)):
            continue
        reached = 1 + sum((f.frames, f.event) == (run.frames[:depth], PASSED) for f in run.trail)
        passed = {draft.node, *(nodes[fact.frames[-1]] for fact in run.trail)} - {nodes[state]}
        earlier = (nodes[f.frames[-1]] for f in run.trail if f.frames[:depth] != run.frames[:depth])
        # An approver sees every value, and a yes before the loop was for the loop as it then was.
        is_read = any(name in node.reads or node.pauses_for == "event" for node in passed)
        is_read = is_read or any(node.pauses_for == "consent" for node in earlier)
        if is_read or new[:reached] != old[:reached] or not _are_whole(draft, name, new):
            continue
        run.slots[name] = new
        run.trail = tuple(
            replace(fact, given={**fact.given, name: new}) if name in fact.given else fact
            for fact in run.trail
        )
        draft.emit(Inferred(name, draft.view))
        return True
    return False


def _are_whole(draft: Draft, name: str, entries: list[Any]) -> bool:
    spec = draft.blueprint.definition.slots[name]
    if spec.of and not spec.least <= len(entries) <= spec.most:
        return False
    is_whole = not spec.of or all(entry.keys() >= {*spec.of} for entry in entries)
    return is_whole and draft.world.objection(name, entries, draft.view) is None


def bound(draft: Draft) -> set[str]:
    """The slots that hold the present entry of each loop under way."""
    run, nodes = draft.run, draft.blueprint.nodes
    loops = (nodes[state] for state in run.frames[:-1])
    return {slot for node in loops if isinstance(node, Running) for slot in node.binds} & {
        *run.slots
    }


def descent_of(draft: Draft) -> int:
    """Where the facts of the flow that is ending begin."""
    run = draft.run
    places = (
        n + 1 for n, f in enumerate(run.trail) if (f.frames, f.event) == (run.frames[:-1], DESCENT)
    )
    return max(places, default=0)
