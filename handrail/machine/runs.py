"""Which run has the floor: starting, suspending, resuming, ending, and handing off."""

from dataclasses import replace
from typing import Any

from handrail.definition.template import references
from handrail.machine import trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Handoff
from handrail.machine.snapshot import Fact, Finished, Phase, Request, Run

MAX_RUNS = 20
MAX_FINISHED = 10


def new_run(draft: Draft, flow: str, values: dict[str, Any], request: str | None) -> Run:
    start = (draft.blueprint.start(flow),)
    run = Run(draft.serial(), start, opening=request, request=request)
    for kept in draft.snapshot.kept.values():
        run.results |= kept.results
    run.wishes = {s: v for s, v in values.items() if not has_options(draft, run, s)}
    run.slots = {s: v for s, v in values.items() if s not in run.wishes} | draft.snapshot.frozen
    return run


def has_options(draft: Draft, run: Run, slot: str) -> bool:
    """False while a slot's options are still to come from a tool."""
    sources = references(draft.blueprint.definition.slots[slot].options)
    return all(r.name in (run.results if r.path else run.slots) for r in sources)


def bring_forward(draft: Draft, run: Run) -> None:
    draft.snapshot.runs = [*(other for other in draft.snapshot.runs if other is not run), run]


def give_floor(draft: Draft) -> None:
    """Lets the latest run that is not waiting go on. One that had asked something asks again."""
    ready = [run for run in draft.snapshot.runs if run.phase is not Phase.WAIT]
    if not ready:
        return
    run = ready[-1]
    bring_forward(draft, run)
    if draft.snapshot.handoff is not None:
        if run.phase is not Phase.UNSETTLED:
            hold(run)
        return
    if run.suspended:
        draft.remark("resuming" if run.stamp or run.trail else "next_request", flow=run.flow)
    run.suspended = run.woken = False
    if run.phase in (Phase.ASK, Phase.HELD):
        run.phase = Phase.ACT if run.stamp else Phase.ENTER


def hold(run: Run) -> None:
    run.phase, run.friction, run.declined = Phase.HELD, 0, frozenset()


def hand_off(draft: Draft, reason: str) -> None:
    draft.snapshot.handoff = reason
    draft.drop_pending()
    if (run := draft.snapshot.run) and run.phase not in (Phase.WAIT, Phase.UNSETTLED):
        hold(run)
    draft.emit(Handoff(reason, draft.view))


def request_of(draft: Draft, run: Run) -> Request:
    askable = draft.blueprint.askable(run.flow)
    values = {slot: value for slot, value in run.slots.items() if slot in askable}
    return Request(run.flow, draft.public(values))


def finish(draft: Draft) -> None:
    """Ends the run that has the floor. Its writes stand."""
    run = draft.snapshot.runs.pop()
    if written := trail.own_writes((*run.trail, *run.replay)):
        since = run.trail[trail.first_within(run.trail, written[0].frames) :]
        nodes = (draft.blueprint.nodes[fact.frames[-1]] for fact in since)
        record = Finished(
            request_of(draft, run),
            tuple(fact.write for fact in written if fact.write),
            any(node.kind in ("wait", "handoff") for node in nodes),
        )
        draft.snapshot.finished = (*draft.snapshot.finished, record)[-MAX_FINISHED:]
    give_floor(draft)


def handler(draft: Draft, event: str) -> int:
    """How many frames remain where a reserved event is handled, or 0 where nothing handles it."""
    frames = draft.run.frames
    # A state that has not been entered yet cannot be left.
    depths = range(len(frames) - (not draft.run.stamp), 0, -1)
    return next((n for n in depths if event in draft.blueprint.nodes[frames[n - 1]].targets), 0)


def raise_event(draft: Draft, event: str) -> None:
    """A reserved event goes to the current state, then to its callers, then to the default."""
    run = draft.run
    if depth := handler(draft, event):
        if depth < len(run.frames) and event == "unable" and run.stamp:
            # So that answering after all comes back here, though a caller took the event.
            rests = frozenset(draft.node.collects)
            fact = Fact(f"{run.state}.{event}", run.frames, event, run.stamp, rests, "void")
            run.trail, run.assigned = (*run.trail, replace(fact, assigned=run.assigned)), ()
        run.frames, run.event, run.phase = run.frames[:depth], event, Phase.LEAVE
        run.stamp = draft.blueprint.stamps[run.state]
    else:
        apply_default(draft, event)


def apply_default(draft: Draft, event: str) -> None:
    run, step = draft.run, draft.run.state
    draft.decide("unhandled", f"Nothing handles {event!r}, so the default applies.", event)
    has_written = bool(trail.own_writes((*run.trail, *run.replay)))
    # "Cancelled" would be heard as said of what stands, or of what the flow was to cancel.
    stops = event == "cancel" and (has_written or draft.blueprint.reverses(run.flow))
    draft.remark("stopped" if stops else f"unhandled_{event}", step=step, flow=run.flow)
    if event in ("cancel", "error") and has_written:
        draft.remark("writes_stand")
    if event == "unknown":
        run.phase = Phase.UNSETTLED
        hand_off(draft, f"It is unknown whether {step} wrote.")
    elif event == "unable":
        hand_off(draft, f"The customer could not answer at {step}.")
    else:
        finish(draft)


def mark_others_stale(draft: Draft, writer: Run | None) -> None:
    for run in draft.snapshot.runs:
        run.stale = run.stale or (run is not writer and bool(run.trail))
