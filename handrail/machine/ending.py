"""The end of a flow: its fact, what it commits and keeps, and what may be said of it."""

from dataclasses import replace

from handrail.definition.nodes import LIMIT, RESERVED_EVENTS, Running, flow_of
from handrail.machine import evidence, keeping, looping, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Transition
from handrail.machine.snapshot import Fact, Phase


def end(draft: Draft) -> None:
    run, node, snapshot = draft.run, draft.node, draft.snapshot
    name, callers = str(node.state.end), run.frames[:-1]
    start = looping.descent_of(draft)
    inner = [
        replace(fact, write=replace(fact.write, committed=True)) if fact.write else fact
        for fact in run.trail[start:]
    ]
    given = {k: v for fact in inner if fact.status == "live" for k, v in fact.given.items()}
    fact = Fact(
        f"{node.flow}.{name}",
        run.frames,
        name,
        draft.blueprint.stamps[node.id],
        node.reads.union(*(fact.rests for fact in inner if fact.event != "unable")),
        assigned=run.assigned,
        at=draft.world.timestamp,
        given=given | evidence.given(draft),
    )
    run.trail = (*run.trail[:start], *inner, fact)
    snapshot.counts = {s: n for s, n in snapshot.counts.items() if flow_of(s) != node.flow}
    if name in draft.blueprint.definition.flows[node.flow].keep:
        keeping.keep(draft, name, start)
    draft.emit(Transition(node.id, name, None))
    if callers:
        run.move(callers)
        run.stamp = draft.blueprint.stamps[run.state]
        run.event, run.phase = name, Phase.LEAVE
        if isinstance(caller := draft.node, Running) and caller.each and name not in caller.targets:
            looping.close_pass(draft, caller, start)
            run.event, run.phase = None, Phase.ACT
    else:
        is_done = _did_as_agreed(draft)
        # What another request goes on to say must not stand in for it.
        since = run.trail[trail.after_last_write(run.trail) :]
        is_told = any(draft.blueprint.nodes[fact.frames[-1]].state.say for fact in since)
        is_due = is_done and not is_told and len(snapshot.runs) > 1
        draft.remark("done" if is_done else "ended", filler=not is_due)
        runs.finish(draft)


def _did_as_agreed(draft: Draft) -> bool:
    """An end's name means nothing here, so only a yes and a write that succeeded show that."""
    blueprint, facts = draft.blueprint, draft.run.trail
    yeses = [index for index, fact in enumerate(facts) if trail.is_yes(blueprint, fact)]
    wrote = False
    for fact in facts[yeses[-1] + 1 :] if yeses else ():
        node = blueprint.nodes[fact.frames[-1]]
        if fact.event in (*RESERVED_EVENTS, LIMIT) or node.pauses_for in ("consent", "event"):
            return False
        if node.tool and node.kind == "call":
            outcomes = [name for name in node.tool.outcomes if name not in node.tool.unchanged]
            if fact.event != "ok" and outcomes != [fact.event]:
                return False
            wrote |= fact.write is not None
    return wrote
