"""Where a correction, a cancel or an undo goes back to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from handrail.machine import lists, looping, runs, trail, undoing
from handrail.machine.draft import Draft
from handrail.machine.effects import Ask
from handrail.machine.snapshot import Clarifying, Fact, Retreat


def change(
    draft: Draft,
    values: dict[str, Any],
    cleared: Sequence[str] = (),
    wishes: dict[str, Any] | None = None,
) -> bool:
    """The customer gives, corrects or withdraws values. False where that is refused."""
    run, collects = draft.run, draft.node.collects
    if not cleared and looping.amend(draft, values):
        return True
    changed = {*values, *cleared}
    answers = {slot for slot in values if slot in collects and slot not in run.slots}
    unasked = values.keys() - answers
    affected = (
        index
        for index, fact in enumerate(run.trail)
        if fact.rests & (changed - answers if fact.event == "unable" else changed)
        or (unasked and _completes_another_way(draft, fact, unasked))
    )
    index = next(affected, len(run.trail))
    emptied = _asked_at(draft, cleared)
    retreat = Retreat(
        "change", min([index, *emptied.values()]), values, tuple(emptied), wishes or {}
    )
    # No state on the way back would ask for these, so each stays until its new value comes.
    staying = [slot for slot in cleared if slot not in emptied]
    view = draft.view
    moved = bool(values or emptied) and undoing.begin(draft, retreat)
    if staying:
        draft.snapshot.clarifying = Clarifying(staying[0], None)
        draft.emit(Ask(staying[0], view))
    return moved


def _completes_another_way(draft: Draft, fact: Fact, given: set[str]) -> bool:
    """As a phone number does, given after an email address where either would do."""
    groups = draft.blueprint.nodes[fact.frames[-1]].groups
    known = given.union(draft.run.slots)
    others = (group for event, group in groups.items() if event != fact.event)
    passed = fact.event in groups and not fact.kept
    return passed and any(given.intersection(group) and known.issuperset(group) for group in others)


def _asked_at(draft: Draft, slots: Sequence[str]) -> dict[str, int]:
    """Where the trail must be cut for each withdrawn slot to be asked for before it is read.

    One that is read or set, and that no state would ask for first, is left out.
    """
    run, here, nodes = draft.run, draft.node, draft.blueprint.nodes
    places, unread, used = dict[str, int](), set(slots), {*here.reads, *here.state.set}
    for index, fact in enumerate(run.trail):
        if not unread:
            break
        node = nodes[fact.frames[-1]]
        for slot in unread.intersection(node.collects):
            places[slot] = index
        unread -= fact.rests
        used.update(node.state.set)
    for slot in unread:
        if slot in here.collects or not (slot in places or slot in used):
            places[slot] = len(run.trail)
    return {slot: places[slot] for slot in slots if slot in places}


def cancel(draft: Draft) -> bool:
    run, depth = draft.run, runs.handler(draft, "cancel")
    # A state that handles `cancel` tidies up by its own transitions.
    index = trail.first_within(run.trail, run.frames[:depth])
    return undoing.begin(draft, Retreat("cancel", index, frames=run.frames[:depth]))


def restart(draft: Draft) -> bool:
    return undoing.begin(draft, Retreat("restart"))


def back(draft: Draft) -> bool:
    """Puts the previous question again."""
    slot = _last_answer(draft, draft.node.collects)
    landing = None if slot else _landing(draft, len(draft.run.trail) - 1)
    for name in landing.cleared if landing else filter(None, [slot]):
        if shorter := lists.without_last_answer(draft, name):
            return change(draft, {name: shorter})
    if slot:
        return change(draft, {}, [slot])
    if landing:
        return undoing.begin(draft, replace(landing, goal="change"))
    draft.remark("nothing_before")
    return False


def undo(draft: Draft, to: str | None = None, agreed: bool = False) -> bool:
    """Takes back the latest write, or all that happened from the state `to` on."""
    snapshot = draft.snapshot
    written = {
        fact.write.serial: (run, run.trail.index(fact))
        for run in snapshot.runs
        for fact in trail.own_writes(run.trail)
        if fact.write
    }
    latest = max(written, default=0)
    ended = snapshot.finished[-1].writes[-1].serial if snapshot.finished else 0
    if to is not None:
        run, index = next(
            (run, index)
            for run in reversed(snapshot.runs)
            for index, fact in enumerate(run.trail)
            if fact.frames[-1] == to and not fact.kept
        )
    elif snapshot.run and snapshot.run.id > max(latest, ended) and _has_answers(draft):
        return back(draft)
    elif ended > latest:
        return undoing.begin(draft, Retreat("reverse", agreed=agreed))
    elif written:
        run, index = written[latest]
    else:
        draft.remark("nothing_to_undo")
        return False
    order = list(snapshot.runs)
    runs.bring_forward(draft, run)
    landing = _landing(draft, trail.widen(draft.blueprint, run.trail, index))
    if undoing.begin(draft, replace(landing or Retreat("abandon"), agreed=agreed)):
        return True
    snapshot.runs = order
    return False


def _has_answers(draft: Draft) -> bool:
    last = len(draft.run.trail) - 1
    return bool(_last_answer(draft, draft.node.collects) or _landing(draft, last))


def _last_answer(draft: Draft, slots: Sequence[str]) -> str | None:
    run, frozen = draft.run, {*draft.snapshot.frozen, *looping.bound(draft)}
    askable = draft.blueprint.askable(run.flow)
    # Slots are held in the order in which they were given.
    given = [slot for slot in run.slots if slot in slots and slot in askable and slot not in frozen]
    return given[-1] if given else None


def _landing(draft: Draft, start: int) -> Retreat | None:
    """The nearest state, from this fact backwards, that will stop to ask the customer."""
    for index in range(start, -1, -1):
        fact = draft.run.trail[index]
        node = draft.blueprint.nodes[fact.frames[-1]]
        if fact.kept:
            continue
        secret = draft.blueprint.secrets.intersection(node.collects)
        if node.pauses_for in ("consent", "talk") or fact.event == "unable" or secret:
            return Retreat("undo", index)
        if slot := _last_answer(draft, node.collects):
            asked_at = _asked_at(draft, [slot]).get(slot)
            if asked_at is not None:
                return Retreat("undo", min(index, asked_at), cleared=(slot,))
    return None
