"""Ends that last for the whole conversation, and the slots that they freeze."""

from dataclasses import replace

from handrail.definition.blueprint import flow_of
from handrail.machine import trail
from handrail.machine.draft import Draft
from handrail.machine.snapshot import Kept, Run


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
    step_out(draft, run)
    changed = {slot for slot, value in kept.slots.items() if run.slots.get(slot) != value}
    written = trail.after_last_write(run.trail)
    if any(changed & fact.rests & run.slots.keys() for fact in run.trail[:written]):
        run.unkept |= {flow}
        return
    for index in range(written, len(run.trail)):
        if changed & run.trail[index].rests:
            trail.rewind(draft.blueprint, run, trail.widen(draft.blueprint, run.trail, index))
            break
    for slot in changed:
        trail.cover(run, slot, by_customer=True)
    run.slots |= kept.slots
    run.results |= kept.results
