"""Leaving a state by an event, and the fact that this records."""

from handrail.definition.nodes import RESERVED_EVENTS
from handrail.machine import evidence, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Transition
from handrail.machine.snapshot import Fact, Phase, Result, Write


def record(draft: Draft, result: Result) -> None:
    run, node = draft.run, draft.node
    assert node.tool is not None
    ran = next((t for t in node.tool.chain if t.name == result.fallback), node.tool)
    run.results[node.tool.name] = result
    # One that is being settled keeps the arguments that it ran with.
    held, run.write = run.write.arguments if run.write else run.slots, None
    if node.writes and result.outcome != "error":
        trail.spend(draft.blueprint, run)
        if result.outcome not in ran.unchanged:
            values = {slot: held[slot] for slot in ran.slots if slot in held}
            run.write = Write(ran.name, run.serial, draft.public(values), result)
            runs.mark_others_stale(draft, run)
            run.request = run.request if len(run.frames) > 1 else None
    go(draft, result.outcome)


def go(draft: Draft, event: str) -> None:
    run = draft.run
    if event in draft.node.targets:
        run.event, run.phase = event, Phase.LEAVE
    elif event in RESERVED_EVENTS:
        runs.raise_event(draft, event)
    else:
        draft.decide("no-transition", f"{run.state} has no transition for {event!r}.", event)
        runs.raise_event(draft, "unknown" if run.write else "error")


def leave(draft: Draft) -> None:
    run, node, event = draft.run, draft.node, str(draft.run.event)
    if event not in node.targets:
        go(draft, event)
        return
    run.trail = (*run.trail, fact_of(draft, event))
    draft.emit(Transition(node.id, event, node.targets[event]))
    run.move((*run.frames[:-1], node.targets[event]))


def fact_of(draft: Draft, event: str) -> Fact:
    run, node, secrets = draft.run, draft.node, draft.blueprint.secrets
    collected = node.groups.get(event, ()) if node.kind == "collect" else node.collects
    rests, covers = node.reads.union(collected) - secrets, frozenset[str]()
    at, given = draft.world.timestamp, evidence.given(draft)
    if event == "unable":
        # By name only: giving the secret after all brings the flow back here.
        rests = rests.union(node.collects)
    elif node.pauses_for == "consent" and event == "yes":
        arguments = draft.blueprint.covered(run.frames)
        covers = arguments.difference(run.slots)
        rests |= arguments - covers
    elif node.kind == "run" and run.trail and run.trail[-1].frames[:-1] == run.frames:
        rests |= run.trail[-1].rests
        given = run.trail[-1].given | given
    if (kept := draft.snapshot.kept.get(node.state.run or "")) and kept.end == event:
        at, given = kept.facts[-1].at, kept.facts[-1].given | given
    called = node.kind == "call" and node.tool and event in (*node.tool.outcomes, "unknown")
    return Fact(
        f"{node.id}.{event}",
        run.frames,
        event,
        draft.blueprint.stamps[node.id],
        rests,
        covers=covers,
        assigned=run.assigned,
        result=run.results.get(str(node.state.call)) if called else None,
        write=run.write,
        at=at,
        given=given,
    )
