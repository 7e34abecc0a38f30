"""What reaches a conversation from elsewhere than the customer: events, timers and people."""

from dataclasses import dataclass, replace
from typing import Any

from handrail.definition.blueprint import Frames
from handrail.definition.nodes import LIMIT
from handrail.definition.template import references
from handrail.errors import InputError, suggest
from handrail.machine import leaving, retreat, runs, undoing
from handrail.machine.commands import Act
from handrail.machine.draft import Draft
from handrail.machine.hearing import Hearing
from handrail.machine.snapshot import Fact, Phase, Result, Run

RESUME = "resume"
"""The event by which a person hands a conversation back."""
HELD_SECONDS = 1800
"""How long an event is held back for a customer who has been asked about going back."""


@dataclass(frozen=True)
class Waiting:
    """A run that takes outside events."""

    run: int
    serial: int
    """Tells this wait from the run's other ones, in the same state too."""
    state: str
    events: tuple[str, ...]
    slots: dict[str, Any]


def _interrupt(draft: Draft) -> None:
    draft.drop_pending()
    draft.snapshot.moves = 0


def _in_handoff_state(draft: Draft, run: Run) -> bool:
    node = draft.blueprint.nodes[run.state]
    return run.phase is Phase.HELD and node.kind == "handoff" and bool(run.stamp)


def waiting(draft: Draft) -> list[Waiting]:
    """Oldest first."""
    found, blueprint = [], draft.blueprint
    for run in sorted(draft.snapshot.runs, key=lambda run: run.id):
        if (run.phase is Phase.WAIT and not run.arrived) or _in_handoff_state(draft, run):
            state, serial = run.state, run.serial
        elif run.way_back:
            state, serial = run.way_back.frames[-1], run.way_back.serial
        else:
            continue
        used = {s for n in blueprint.reach(run.flow) for s in (*n.collects, *n.reads, *n.state.set)}
        used -= _left_over(draft, run)
        slots = draft.public({s: v for s, v in run.slots.items() if s in used and v is not None})
        if events := tuple(event for event in blueprint.nodes[state].targets if event != LIMIT):
            found.append(Waiting(run.id, serial, state, events, slots))
    return found


def _left_over(draft: Draft, run: Run) -> set[str]:
    """What a tool gave in an earlier round, and will give anew, is nobody's to approve."""
    blueprint = draft.blueprint
    fetched = {
        slot
        for node in blueprint.reach(run.flow)
        for slot, source in node.state.set.items()
        if any(map(blueprint.origins.tool_behind, references(source)))
    }
    groups = (run.assigned, *(fact.assigned for fact in run.trail))
    current = {assignment.slot for group in groups for assignment in group}
    return fetched - current - {*blueprint.askable(run.flow), *draft.snapshot.frozen}


def _unsettled(draft: Draft) -> list[Run]:
    return [run for run in draft.snapshot.runs if run.phase is Phase.UNSETTLED]


def _release(draft: Draft) -> None:
    """The person is done, unless another run still needs one."""
    held = any(_in_handoff_state(draft, run) for run in draft.snapshot.runs)
    if not held and not _unsettled(draft):
        draft.snapshot.handoff = None


def signal(draft: Draft, event: str, run_id: int | None) -> None:
    """With no run named, the oldest that waits for the event takes it."""
    snapshot = draft.snapshot
    chosen = [each for each in waiting(draft) if run_id in (None, each.run)]
    may_resume = run_id is None and snapshot.handoff is not None
    if taker := next((each for each in chosen if event in each.events), None):
        _take(draft, next(run for run in snapshot.runs if run.id == taker.run), event)
    elif event == RESUME and may_resume:
        _interrupt(draft)
        _hand_back(draft)
    else:
        names = [*(name for each in chosen for name in each.events), *[RESUME] * may_resume]
        hint = suggest(event, names) if names else "It is waiting for none. Its ledger says why."
        subject = "The conversation" if run_id is None else "That request"
        raise InputError(f"{subject} is not waiting for the event {event!r}. {hint}")


def _take(draft: Draft, run: Run, event: str) -> None:
    held = _in_handoff_state(draft, run)
    if run.way_back and not held and run.phase is not Phase.WAIT:
        _keep_for_later(draft, run, run.way_back.frames, event)
    elif draft.snapshot.retreat:
        draft.decide("held-back", f"{event} waits until the customer has decided on going back.")
        latest = draft.world.timestamp + HELD_SECONDS
        run.arrived, run.due = event, min(run.due or latest, latest)
    else:
        _interrupt(draft)
        _wake(draft, run, event)
        if held:
            run.woken = False
            _release(draft)
    if draft.snapshot.retreat:
        draft.snapshot.clarifying = None
        undoing.ask(draft)


def deliver(draft: Draft) -> None:
    """Lets the events through that were held back, once nothing holds them."""
    snapshot = draft.snapshot
    for run in [run for run in snapshot.runs if run.arrived and run.phase is Phase.WAIT]:
        if not (snapshot.retreat or snapshot.clarifying):
            _wake(draft, run, str(run.arrived))


def _keep_for_later(draft: Draft, run: Run, frames: Frames, event: str) -> None:
    stamp, now = draft.blueprint.stamps[frames[-1]], draft.world.timestamp
    fact = Fact(f"{frames[-1]}.{event}", frames, event, stamp, at=now)
    run.replay, run.way_back = (*run.replay, fact), None
    if not draft.snapshot.retreat:
        _interrupt(draft)
        runs.give_floor(draft)


def _wake(draft: Draft, run: Run, event: str) -> None:
    runs.bring_forward(draft, run)
    run.event, run.phase, run.woken = event, Phase.LEAVE, True


def take_over(draft: Draft) -> None:
    """The same move as a customer's asking for a person, which the checker explores."""
    if draft.snapshot.handoff is None:
        _interrupt(draft)
        draft.remark("handoff")
        runs.hand_off(draft, "A person took the conversation over.")


def holding_back(draft: Draft) -> str | None:
    """Why `resume` cannot hand the conversation back."""
    if _unsettled(draft):
        return "A write is still unknown. Settle it first."
    for run in draft.snapshot.runs:
        if _in_handoff_state(draft, run) and (events := draft.blueprint.nodes[run.state].events):
            return f"{run.state} hands back by its events. {suggest(RESUME, events)}"
    return None


def _hand_back(draft: Draft) -> None:
    if reason := holding_back(draft):
        raise InputError(reason)
    for run in [run for run in draft.snapshot.runs if _in_handoff_state(draft, run)]:
        runs.bring_forward(draft, run)
        runs.finish(draft)
    draft.snapshot.handoff = None
    draft.remark("handed_back")
    runs.give_floor(draft)


def fire_timer(draft: Draft) -> None:
    due = draft.snapshot.timer
    _interrupt(draft)
    run = next(r for r in draft.snapshot.runs if r.phase is Phase.WAIT and r.due == due)
    _wake(draft, run, run.arrived or "timeout")


def settle(draft: Draft, serial: int, result: Result, undo: bool, hand_back: bool) -> None:
    """A person says how an unknown write ended. A flow that handled `unknown` has moved on."""
    for run in _unsettled(draft):
        if run.serial == serial and not undo:
            _interrupt(draft)
            runs.bring_forward(draft, run)
            run.phase = Phase.CALL
            if hand_back:
                _release(draft)
            _record_as_it_ran(draft, result)


def _record_as_it_ran(draft: Draft, result: Result) -> None:
    """Time has passed since the call, and a user or a kept flow's values may have come."""
    run, frames = draft.run, draft.run.frames
    doubts = [f for f in run.replay if (f.frames, f.event) == (frames, "unknown") and not f.write]
    leaving.record(draft, result)
    if run.phase is not Phase.UNSETTLED:
        run.replay = tuple(fact for fact in run.replay if fact not in doubts)
    if doubts and draft.snapshot.run is run and (run.frames, run.phase) == (frames, Phase.LEAVE):
        leaving.leave(draft)
        (*earlier, new), old = run.trail, doubts[0]
        run.trail = (*earlier, replace(new, status=old.status, at=old.at, given=old.given))


def undo(draft: Draft, to: str | None) -> None:
    """The operator's undo, which asks nobody."""
    snapshot = draft.snapshot
    if snapshot.handoff is not None:
        raise InputError("A person has this conversation. Hand it back first.")
    passed = [fact.frames[-1] for run in snapshot.runs for fact in run.trail if not fact.kept]
    if to is not None and to not in passed:
        raise InputError(f"No open flow has been through {to!r}. {suggest(to, passed)}")
    _interrupt(draft)
    if not retreat.undo(draft, to, agreed=True):
        reasons = [effect.reason for effect in draft.effects if hasattr(effect, "reason")]
        raise InputError(reasons[-1] if reasons else "There is nothing to undo.")


def redo(draft: Draft) -> None:
    if draft.snapshot.redo is None or draft.snapshot.handoff is not None:
        raise InputError("There is nothing to redo.")
    draft.drop_pending()
    Hearing(draft, [Act.REDO]).hear()
