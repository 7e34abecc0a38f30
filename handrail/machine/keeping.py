"""Ends that outlast their run, and the slots that they freeze."""

from dataclasses import replace

from handrail.definition.blueprint import Frames
from handrail.definition.nodes import flow_of
from handrail.machine import trail
from handrail.machine.draft import Draft
from handrail.machine.snapshot import DESCENT, Kept, Phase, Run


def keep(draft: Draft, end: str, start: int) -> None:
    """Keeps the flow that has just ended. Its facts begin at `start`."""
    run, flow, blueprint = draft.run, draft.node.flow, draft.blueprint
    facts = run.trail[start:]
    passed = [blueprint.nodes[fact.frames[-1]] for fact in facts]
    used = {slot for node in passed for slot in (*node.reads, *node.state.set)}
    used.update(slot for node in blueprint.reach(flow) for slot in node.collects)
    calls = {node.state.call for node in passed}
    facts = tuple(replace(fact, kept=True, rests=frozenset()) for fact in facts)
    run.trail = (*run.trail[:start], *facts)
    depth = len(run.frames) - 1
    kept = draft.snapshot.kept[flow] = Kept(
        end,
        draft.public({s: v for s, v in run.slots.items() if s in used and v is not None}),
        {tool: result for tool, result in run.results.items() if tool in calls},
        tuple(
            replace(
                fact,
                frames=fact.frames[depth:],
                # A yes is for one write of one run, however long its flow is kept.
                status="spent" if trail.is_yes(blueprint, fact) else fact.status,
                assigned=(),
                result=None,
                write=None,
            )
            for fact in facts
        ),
    )
    others = [other for other in draft.snapshot.runs[:-1] if other.flow != flow]
    for other in others:
        adopt(draft, other, flow, kept)
    draft.snapshot.runs = [*others, run]


def release(draft: Draft, flow: str) -> None:
    """A flow is kept no longer, nor is any that ran it. A state that ran one is outdated."""
    snapshot, blueprint = draft.snapshot, draft.blueprint
    for name, kept in list(snapshot.kept.items()):
        ran = (blueprint.nodes[fact.frames[-1]].state.run for fact in kept.facts)
        if flow in ran:
            release(draft, name)
    if (gone := snapshot.kept.pop(flow, None)) is None:
        return
    names = frozenset(fact.name for fact in gone.facts if fact.status in ("live", "outdated"))
    for run in snapshot.runs:
        facts, callers = [], []
        for fact in run.trail:
            if fact.kept and flow in map(flow_of, fact.frames):
                continue
            if blueprint.nodes[fact.frames[-1]].state.run == flow:
                if fact.event == DESCENT and _was_kept(run, fact.frames):
                    continue
                if fact.event == gone.end:
                    # Its slots are free again, so a correction must come back here.
                    fact = replace(fact, rests=fact.rests.union(gone.slots), stands_for=names)
                    callers.append(fact.frames)
            facts.append(fact)
        run.trail, run.unkept = tuple(facts), run.unkept - {flow}
        for frames in callers:
            trail.outdate_flow(blueprint, run, frames)


def _was_kept(run: Run, caller: Frames) -> bool:
    return any(fact.kept and fact.frames[:-1] == caller for fact in run.trail)


def step_out(draft: Draft, run: Run) -> bool:
    """A kept flow never runs again: a run that is in one goes to the state that ran it."""
    kept = (n for n, state in enumerate(run.frames) if flow_of(state) in draft.snapshot.kept)
    if depth := next(kept, 0):
        frames = run.frames[:depth]
        run.trail = run.trail[: trail.first_within(run.trail, frames)]
        run.move(frames)
        run.again = frozenset()
    return bool(depth)


def adopt(draft: Draft, run: Run, flow: str, kept: Kept) -> None:
    """A suspended run stops running the kept flow itself, and gives up values that differ."""
    changed = {slot for slot, value in kept.slots.items() if run.slots.get(slot) != value}
    if run.phase is Phase.UNSETTLED:
        # It may have written, and must stay where it is until a person has said.
        written, used = len(run.trail), draft.blueprint.nodes[run.state].reads
    else:
        step_out(draft, run)
        written, used = trail.after_last_write(run.trail), frozenset()
    if changed & used.union(*(fact.rests for fact in run.trail[:written])) & run.slots.keys():
        run.unkept |= {flow}
        return
    for index in range(written, len(run.trail)):
        if changed & run.trail[index].rests:
            trail.rewind(draft.blueprint, run, trail.widen(draft.blueprint, run.trail, index))
            break
    for slot in changed:
        trail.cover(run, slot, needs_a_yes=True)
    run.slots |= kept.slots
    run.results |= kept.results
