"""What happens on entering any state."""

from typing import Any

from handrail.definition.blueprint import Frames
from handrail.definition.nodes import LIMIT
from handrail.definition.template import references, template
from handrail.machine import evidence, guard, lists, replay, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Note, Say
from handrail.machine.snapshot import PASSED, WROTE, Assignment, Fact, Phase, Secret

MAX_MOVES = 1000


def enter(draft: Draft) -> None:
    """Leaves the run in phase ACT, unless something sends it elsewhere."""
    run, node, state = draft.run, draft.node, draft.node.state
    draft.snapshot.moves += 1
    if draft.snapshot.moves > MAX_MOVES:
        draft.decide("no-pause", f"{MAX_MOVES} states ran without a pause.")
        draft.remark("unhandled_error", step=node.id, flow=run.flow)
        draft.snapshot.moves = 0
        runs.finish(draft)
        return
    run.stamp = draft.blueprint.stamps[node.id]
    if run.again is not None and run.trail and _is_between_passes(run.trail[-1], run.frames):
        run.phase = Phase.ACT
        return
    run.trail = run.trail[: trail.first_within(run.trail, run.frames)]
    replaying = replay.find(draft) is not None
    count = draft.snapshot.counts.get(node.id, 0)
    if state.limit and not replaying and count >= state.limit.times:
        run.event, run.phase = LIMIT, Phase.LEAVE
        return
    # A call's values are complete only just before it, and its conditions are judged then.
    rules = [rule for rule in node.rules if not (rule.conditions and node.state.call)]
    if not (replaying and node.writes) and not guard.passes(draft, rules):
        return
    if state.limit and not replaying:
        draft.snapshot.counts[node.id] = count + 1
    if not readable(draft, state.say, state.note):
        return
    repeated = run.again is not None and node.kind == "collect" and not references(state.say)
    if state.say is not None and not repeated and not replaying:
        draft.emit(Say(state.say, draft.view))
    if state.note is not None:
        draft.emit(Note(node.id, state.note, draft.view))
    if run.again is None and not replaying:
        _clear(draft)
    for slot in draft.blueprint.secrets.intersection(node.collects):
        if run.slots.get(slot) == Secret.USED:
            del run.slots[slot]
    for slot, value in state.set.items():
        if slot not in (run.again or ()) and not _set(draft, slot, value):
            return
    run.phase = Phase.ACT


def _is_between_passes(last: Fact, frames: Frames) -> bool:
    """Going back to the middle of a loop leaves its earlier passes made."""
    return last.event in (PASSED, WROTE) and last.frames == frames


def readable(draft: Draft, *texts: object) -> bool:
    """Whether every value in these templates is there. A sentence with a gap is never spoken."""
    for reference in (reference for text in texts for reference in references(text)):
        try:
            draft.read(reference)
        except LookupError:
            unset(draft, str(reference))
            return False
    return True


def unset(draft: Draft, name: str) -> None:
    draft.decide("unset", f"{{{name}}} is read before it has a value.", name)
    runs.raise_event(draft, "error")


def evaluate(draft: Draft, value: Any) -> Any:
    """A template that is one reference keeps the type of its value."""
    if not isinstance(value, str):
        return value
    parsed, view = template(value), draft.view
    if parsed.sole_reference:
        return draft.read(parsed.sole_reference)
    return draft.world.compose(value, view)


def _is_frozen(draft: Draft, slot: str) -> bool:
    if frozen := slot in draft.snapshot.frozen:
        draft.decide("frozen", f"{slot} belongs to a kept flow, so it stays as it is.", slot)
    return frozen


def _clear(draft: Draft) -> None:
    if cleared := [slot for slot in draft.node.state.clear if not _is_frozen(draft, slot)]:
        empty(draft, cleared)


def empty(draft: Draft, slots: list[str]) -> None:
    filled = [slot for slot in slots if slot in draft.run.slots]
    for slot in filled:
        del draft.run.slots[slot]
        lists.drop_entry(draft, slot)
    trail.void(draft.blueprint, draft.run, filled)


def _set(draft: Draft, slot: str, source: Any) -> bool:
    return readable(draft, source) and assign(draft, slot, evaluate(draft, source), source)


def assign(draft: Draft, slot: str, value: Any, source: Any = None) -> bool:
    run, frozen = draft.run, draft.snapshot.frozen
    try:
        value = None if value is None else draft.world.accept(slot, value, draft.view)
        if slot in frozen and not draft.world.equal(value, frozen[slot]):
            raise ValueError("a kept flow has fixed it to another value.")
    except ValueError as error:
        draft.decide("bad-value", f"{slot} cannot be set: {error}", slot)
        runs.raise_event(draft, "error")
        return False
    if slot in frozen:
        return True
    previous = (run.slots[slot],) if slot in run.slots else ()
    relied_on = any(slot in fact.rests for fact in run.trail)
    if relied_on and not (previous and draft.world.equal(value, previous[0])):
        trail.void(draft.blueprint, run, [slot])
    evidence.fetched(draft, slot, source)
    trail.cover(run, slot, needs_a_yes=False)
    run.slots[slot] = value
    run.closed |= {slot} if draft.blueprint.definition.slots[slot].of else set()
    run.assigned = (*run.assigned, Assignment(slot, value, previous))
    return True
