"""Carries a conversation over to an edited definition.

A trail stands for as long as the new definition could have produced it. From the first fact that
it could not, the run goes on again with its slots, and its writes are stashed so that they are
recognised and never repeated.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from handrail.definition.blueprint import Frames
from handrail.definition.nodes import RESERVED_EVENTS, USER
from handrail.machine import replay, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import View
from handrail.machine.snapshot import DESCENT, PASSED, WROTE, Fact, Phase, Retreat, Run, WayBack


def upgrade(draft: Draft) -> None:
    snapshot, flows = draft.snapshot, draft.blueprint.definition.flows
    draft.decide("upgraded", f"The definition went from {snapshot.version} to this one.")
    snapshot.version = draft.blueprint.version
    snapshot.redo = snapshot.clarifying = None
    pending, snapshot.retreat = snapshot.retreat, None
    asked = snapshot.run and (snapshot.run.id, snapshot.run.trail)
    if pending and pending.agreed:
        runs.hand_off(draft, "The definition changed while writes were being undone.")
    # A flow can rest on a kept flow that it ran, and those were kept first.
    for name, kept in list(snapshot.kept.items()):
        valid = name in flows and kept.end in flows[name].keep
        if not valid or _walk(draft, name, kept.facts)[0] < len(kept.facts):
            draft.decide("went-back", f"{name} has changed, so {name}.{kept.end} is not kept.")
            del snapshot.kept[name]
    snapshot.finished = tuple(f for f in snapshot.finished if f.request.flow in flows)
    for run in list(snapshot.runs):
        if run.flow in flows:
            _carry_over(draft, run)
        else:
            _drop(draft, run)
    if pending and not pending.agreed:
        _carry_wish_over(
            draft, pending, asked == (snapshot.run and (draft.run.id, draft.run.trail))
        )
    if snapshot.retreat:
        return
    ready = [run for run in snapshot.runs if run.phase is not Phase.WAIT]
    if ready and (ready[-1] is not snapshot.run or snapshot.handoff is not None):
        runs.give_floor(draft)


def _carry_wish_over(draft: Draft, pending: Retreat, is_unmoved: bool) -> None:
    """The question about going back stands if all that it is about does."""
    run, blueprint = draft.snapshot.run, draft.blueprint
    slots = {*pending.values, *pending.cleared}
    is_known = (
        bool(run) and pending.goal != "reverse" and slots <= {*blueprint.askable(draft.run.flow)}
    )
    tools = [blueprint.tool_named(write.tool) for write in pending.writes]
    is_valid = is_known and all(tool and tool.undo for tool in tools) and not pending.frames
    if is_valid and is_unmoved and draft.snapshot.handoff is None and _fits(draft, pending.values):
        draft.snapshot.retreat = pending
        return
    draft.remark("left_as_is")
    if run and run.phase is Phase.ASK:
        run.phase = Phase.ACT


def _fits(draft: Draft, values: Mapping[str, Any]) -> bool:
    try:
        return all(draft.world.accept(s, v, draft.view) == v for s, v in values.items())
    except ValueError:
        return False


def date(draft: Draft, at: float) -> None:
    """For format 1, whose facts had no time and no values. `at` is the time of its last turn."""
    snapshot, nodes = draft.snapshot, draft.blueprint.nodes

    def dated(facts: tuple[Fact, ...], slots: Mapping[str, Any]) -> tuple[Fact, ...]:
        found, passed = [], set[str]()
        for fact in facts:
            node = nodes.get(fact.frames[-1])
            own = set(node.tool.slots) if node and node.tool and fact.status == "live" else set()
            passed |= own
            about = passed if node and node.is_plumbing else own
            given = draft.public({slot: slots.get(slot) for slot in about})
            given |= {USER: draft.world.user} if node and node.takes_user else {}
            found.append(replace(fact, at=at, given=given))
        return tuple(found)

    snapshot.kept = {n: replace(k, facts=dated(k.facts, k.slots)) for n, k in snapshot.kept.items()}
    for run in snapshot.runs:
        run.trail = dated(run.trail, run.slots)
        run.replay = tuple(replace(fact, at=at) for fact in run.replay)
        is_confirming = (
            run.state in nodes and nodes[run.state].pauses_for == "consent" and run.stamp
        )
        run.asked_at = at if is_confirming else None


def _drop(draft: Draft, run: Run) -> None:
    draft.snapshot.runs = [other for other in draft.snapshot.runs if other is not run]
    draft.decide("went-back", f"The flow {run.flow} no longer exists.")
    draft.remark("flow_gone")
    if trail.own_writes(run.trail) or run.phase in (Phase.CALL, Phase.UNSETTLED):
        draft.remark("needs_person")
        runs.hand_off(draft, f"The flow {run.flow} was removed after it wrote.")
    else:
        runs.give_floor(draft)


def _walk(draft: Draft, flow: str, facts: Sequence[Fact]) -> tuple[int, Frames]:
    """How many facts the new definition could have produced, and where that leads."""
    blueprint = draft.blueprint
    frames: Frames = (blueprint.start(flow),)
    returned = False
    for index, fact in enumerate(facts):
        bubbled = fact.event in RESERVED_EVENTS and frames[: len(fact.frames)] == fact.frames
        if not (frames == fact.frames or bubbled) or not _means_the_same(draft, fact, returned):
            # The facts of a kept flow no longer say what they rest on, so it runs again whole.
            while index and facts[index].kept:
                index, frames = index - 1, facts[index - 1].frames
            return index, frames
        node = blueprint.nodes[fact.frames[-1]]
        returned = node.kind == "end"
        if fact.event == DESCENT:
            frames = (*frames, blueprint.start(str(node.state.run)))
        elif returned:
            frames = fact.frames[:-1]
        elif fact.event in node.targets:
            frames = (*fact.frames[:-1], node.targets[fact.event])
    return len(facts), frames


def _means_the_same(draft: Draft, fact: Fact, returned: bool) -> bool:
    blueprint = draft.blueprint
    node = blueprint.nodes[fact.frames[-1]]
    if fact.stamp != blueprint.stamps[node.id]:
        return False
    if node.kind == "end" or fact.event in (DESCENT, PASSED, WROTE):
        return True
    if fact.event not in node.targets:
        return fact.event == "unable" and fact.status == "void"
    if node.kind == "run" and not returned and fact.event not in (*RESERVED_EVENTS, "limit"):
        return node.state.run in draft.snapshot.kept
    if fact.status == "live" and not fact.kept and trail.is_yes(blueprint, fact):
        return blueprint.covered(fact.frames) <= fact.rests | fact.covers
    return True


def _carry_over(draft: Draft, run: Run) -> None:
    blueprint = draft.blueprint
    valid, frames = _walk(draft, run.flow, run.trail)
    intact = valid == len(run.trail) and frames == run.frames
    intact = intact and run.stamp in ("", blueprint.stamps[frames[-1]])
    _revalidate(draft, run, run.trail[:valid])
    if run.way_back and not all(state in blueprint.nodes for state in run.way_back.frames):
        run.way_back = None
    if intact:
        return
    # Entering a state again cuts what it ran, so that goes to the stash too.
    valid = min(valid, trail.first_within(run.trail, frames))
    draft.decide("went-back", f"{run.flow} goes on from {frames[-1]}, the last valid point.")
    cut = run.trail[valid:]
    if run.phase in (Phase.CALL, Phase.UNSETTLED):
        draft.snapshot.runs = [other for other in draft.snapshot.runs if other is not run]
        draft.remark("needs_person")
        runs.hand_off(draft, f"The definition changed while {run.state} was writing.")
        return
    done = cut[: trail.after_last_write(cut)]
    outside = [fact for fact in cut[len(done) :] if _is_outside_event(draft, fact)]
    replay.stash(draft, run, (fact for fact in (*done, *outside) if _stands(draft, fact)))
    run.trail = run.trail[:valid]
    if run.phase is Phase.WAIT and (waiting := _same_wait(draft, run)):
        run.way_back = WayBack(waiting, run.due, run.serial)
        run.replay_slots = draft.public(run.slots)
    run.move(frames)


def _same_wait(draft: Draft, run: Run) -> Frames | None:
    """The state that the run was waiting in, or its flow's only such state if that is gone."""
    nodes = draft.blueprint.nodes
    if all(state in nodes for state in run.frames) and nodes[run.state].kind == "wait":
        return run.frames
    waits = [node.id for node in draft.blueprint.nodes_of(run.flow) if node.kind == "wait"]
    return (waits[0],) if len(waits) == 1 and len(run.frames) == 1 else None


def _is_outside_event(draft: Draft, fact: Fact) -> bool:
    node = draft.blueprint.nodes.get(fact.frames[-1])
    return node is not None and node.pauses_for == "event"


def _stands(draft: Draft, fact: Fact) -> bool:
    """States that run flows or end them are cheap to pass again, and must be to keep the stack."""
    if fact.write or fact.event == PASSED:
        return True
    node = draft.blueprint.nodes.get(fact.frames[-1])
    return node is not None and not node.is_plumbing and fact.status != "void" and not fact.kept


def _revalidate(draft: Draft, run: Run, standing: Sequence[Fact]) -> None:
    """Drops values that their slot no longer accepts, unless a standing fact vouches for them."""
    run.wishes = {s: v for s, v in run.wishes.items() if s in draft.blueprint.definition.slots}
    vouched = {slot for fact in standing for slot in fact.rests} | draft.snapshot.frozen.keys()
    for slot, value in list(run.slots.items()):
        if slot not in draft.blueprint.definition.slots or slot in draft.blueprint.secrets:
            del run.slots[slot]
        elif slot not in vouched and value is not None:
            try:
                run.slots[slot] = draft.world.accept(slot, value, View.of_run(run))
            except ValueError:
                draft.decide("cleared", f"{slot} no longer accepts its value.", slot)
                del run.slots[slot]
