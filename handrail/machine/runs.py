"""Which run has the floor: starting, suspending, resuming, ending, and handing off."""

from dataclasses import replace
from typing import Any

from handrail.definition.template import result_of
from handrail.machine import evidence, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Handoff
from handrail.machine.snapshot import Fact, Finished, Passing, Phase, Request, Run

MAX_RUNS = 20
MAX_FINISHED = 10


def new_run(draft: Draft, flow: str, values: dict[str, Any], request: str | None) -> Run:
    start = (draft.blueprint.start(flow),)
    run = Run(draft.serial(), start, opening=request, request=request)
    for kept in draft.snapshot.kept.values():
        run.results |= kept.results
    run.slots = draft.snapshot.frozen
    for slot in (slot for slot in values if slot not in run.slots):
        is_ready = has_options(draft, run, slot) and not draft.blueprint.behind_options(slot) & {
            *values
        }
        (run.slots if is_ready else run.wishes)[slot] = values[slot]
    return run


def has_options(draft: Draft, run: Run, slot: str) -> bool:
    """False while the options of a slot, or of its entries, are still to come."""
    origins, parts = draft.blueprint.origins, draft.blueprint.definition.slots[slot].of
    options = filter(None, map(origins.options_of, (slot, *parts)))
    held = {*run.slots, *map(result_of, run.results), *parts}
    return all(origins.sources(reference) <= held for reference in options)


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
    for passing in (run for run in draft.snapshot.runs if run.passing):
        passing.passing = Passing(reason)
    draft.drop_pending()
    if (run := draft.snapshot.run) and run.phase not in (Phase.WAIT, Phase.UNSETTLED):
        hold(run)
    draft.emit(Handoff(reason, draft.view))


def pass_on(
    draft: Draft, reason: str, sentence: str, *, insists: bool = False, **fields: Any
) -> None:
    """The agent would pass to a person by itself. Its `handoff` flow comes first, if it has one."""
    flow, run = draft.blueprint.definition.handoff, draft.snapshot.run
    if flow is None or any(other.passing for other in draft.snapshot.runs):
        draft.remark(sentence, **fields)
        hand_off(draft, reason)
        return
    if insists:
        draft.remark(sentence, **fields)
    draft.drop_pending()
    draft.decide("started", f"{reason} So {flow} runs.", flow)
    if run and run.phase not in (Phase.WAIT, Phase.UNSETTLED):
        hold(run)
        run.suspended = True
    draft.snapshot.runs.append(passing := new_run(draft, flow, {}, None))
    passing.passing = Passing(
        reason, insists, run.id if run and sentence == "unhandled_unable" else None
    )


def request_of(draft: Draft, run: Run) -> Request:
    askable = draft.blueprint.askable(run.flow)
    values = {slot: value for slot, value in run.slots.items() if slot in askable}
    return Request(run.flow, draft.public(values))


def finish(draft: Draft) -> None:
    """Ends the run that has the floor. Its writes stand."""
    run = draft.snapshot.runs.pop()
    _remember(draft, run)
    for stuck in [r for r in draft.snapshot.runs if run.passing and r.id == run.passing.stuck]:
        draft.snapshot.runs = [other for other in draft.snapshot.runs if other is not stuck]
        _remember(draft, stuck)
    if run.passing and run.passing.insists:
        hand_off(draft, run.passing.reason)
    give_floor(draft)


def _remember(draft: Draft, run: Run) -> None:
    if written := trail.own_writes((*run.trail, *run.replay)):
        since = run.trail[trail.first_within(run.trail, written[0].frames) :]
        nodes = (draft.blueprint.nodes[fact.frames[-1]] for fact in since)
        record = Finished(
            request_of(draft, run),
            tuple(fact.write for fact in written if fact.write),
            any(node.pauses_for == "event" for node in nodes)
            or any(fact.write.final for fact in written if fact.write),
        )
        draft.snapshot.finished = (*draft.snapshot.finished, record)[-MAX_FINISHED:]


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
    if event == "unknown":
        run.phase = Phase.UNSETTLED
        at, given = draft.world.timestamp, evidence.given(draft)
        doubt = Fact(f"{step}.{event}", run.frames, event, run.stamp, at=at, given=given)
        run.replay = (*run.replay, doubt)
        pass_on(
            draft,
            f"It is unknown whether {step} wrote.",
            "unhandled_unknown",
            insists=True,
            step=step,
        )
    elif event == "unable":
        pass_on(draft, f"The customer could not answer at {step}.", "unhandled_unable")
    else:
        has_written = bool(trail.own_writes((*run.trail, *run.replay)))
        # "Cancelled" would be heard as said of what stands, or of what the flow was to cancel.
        stops = event == "cancel" and (has_written or draft.blueprint.reverses(run.flow))
        draft.remark("stopped" if stops else f"unhandled_{event}", step=step, flow=run.flow)
        if has_written:
            draft.remark("writes_stand")
        if run.passing and event == "error":
            draft.remark("handoff")
            run.passing = replace(run.passing, insists=True, stuck=None)
        finish(draft)


def mark_others_stale(draft: Draft, writer: Run | None) -> None:
    for run in draft.snapshot.runs:
        run.stale = run.stale or (run is not writer and bool(run.trail))
