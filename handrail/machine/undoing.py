"""Carries going back out: asks, undoes each write in the way, and arrives."""

from dataclasses import replace

from handrail.definition.blueprint import Frames
from handrail.machine import lists, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import Call, Remark, View
from handrail.machine.snapshot import Phase, Result, Retreat, Write
from handrail.tools.tool import Tool


def _compensation(draft: Draft, write: Write) -> Tool | None:
    ran = draft.blueprint.tool_named(write.tool)
    return ran.undo if ran and write.result.outcome != "unknown" else None


def _in_the_way(draft: Draft, retreat: Retreat) -> tuple[list[Write], Write | None]:
    """The writes to undo, newest first, and one that cannot be."""
    if retreat.goal == "reverse":
        record = draft.snapshot.finished[-1]
        writes = list(record.writes)
        barred = writes if record.final else []
    else:
        run = draft.run
        writes = [f.write for f in trail.own_writes(run.trail[retreat.index :]) if f.write]
        if retreat.goal in ("cancel", "restart"):
            writes = [write for write in writes if not write.committed]
        barred = [write for write in writes if write.committed and retreat.goal == "change"]
        if retreat.goal != "change" or retreat.index < len(run.trail):
            barred += [fact.write for fact in run.replay if fact.write]
    barred = barred or [write for write in writes if not _compensation(draft, write)]
    return writes[::-1], barred[-1] if barred else None


def begin(draft: Draft, retreat: Retreat) -> bool:
    """False where it is refused. With writes in the way, it waits for the customer's yes."""
    if retreat.goal in ("change", "undo") and retreat.index < len(draft.run.trail):
        index = trail.widen(draft.blueprint, draft.run.trail, retreat.index)
        retreat = replace(retreat, index=index)
    writes, barred = _in_the_way(draft, retreat)
    if barred:
        draft.decide("refused", f"Going back would pass {barred.tool}, which cannot be undone.")
        draft.remark("cannot_undo", tools=[barred.tool])
        return False
    if writes:
        # A secret does not survive the question, and the flow will ask for it again.
        values = draft.public(retreat.values)
        draft.snapshot.retreat = replace(retreat, writes=tuple(writes), values=values, asked=False)
    else:
        _arrive(draft, retreat)
    return True


def ask(draft: Draft) -> None:
    retreat = draft.snapshot.retreat
    assert retreat is not None
    draft.snapshot.retreat = replace(retreat, asked=True)
    fields = {"tools": [write.tool for write in retreat.writes], "wish": draft.wish(retreat)}
    draft.emit(Remark("confirm_undo", fields, draft.view, question=True))


def request(draft: Draft) -> None:
    """Asks the runtime for the next undo call."""
    assert draft.snapshot.retreat is not None
    write = draft.snapshot.retreat.writes[0]
    tool = _compensation(draft, write)
    assert tool is not None
    run = None if draft.snapshot.retreat.goal == "reverse" else draft.run
    slots = run.slots if run else draft.snapshot.finished[-1].request.values
    known = draft.public({**slots, **write.arguments, **write.result.fields})
    values = {name: known[name] for name in tool.slots if name in known}
    draft.emit(Call(run.state if run else None, tool, values, write.serial, undo=True))


def resolve(draft: Draft, result: Result) -> None:
    snapshot, retreat = draft.snapshot, draft.snapshot.retreat
    assert retreat is not None
    write = retreat.writes[0]
    tool = _compensation(draft, write)
    assert tool is not None
    snapshot.retreat = None
    if result.outcome == tool.success:
        _forget(draft, retreat, write)
        retreat = replace(retreat, writes=retreat.writes[1:], undone=retreat.undone + 1)
        if retreat.writes:
            snapshot.retreat = retreat
        else:
            _arrive(draft, retreat)
        return
    draft.decide("refused", f"The undo of {write.tool} ended in {result.outcome!r}.")
    draft.remark("undo_failed", tools=[write.tool])
    if not retreat.undone and result.outcome != "unknown":
        runs.give_floor(draft)
        return
    # What still stands is no longer what the flow believes, so it must not go on.
    if retreat.goal == "reverse":
        snapshot.finished = snapshot.finished[:-1]
    else:
        snapshot.runs.pop()
    snapshot.redo = None
    runs.mark_others_stale(draft, None)
    runs.pass_on(
        draft,
        f"Going back stopped halfway, at the undo of {write.tool}.",
        "needs_person",
        insists=True,
    )


def _forget(draft: Draft, retreat: Retreat, write: Write) -> None:
    """No fact outlasts the write that it followed, even if a later undo fails."""
    snapshot = draft.snapshot
    if retreat.goal == "reverse":
        runs.mark_others_stale(draft, None)
        *earlier, record = snapshot.finished
        snapshot.finished = (*earlier, replace(record, writes=record.writes[:-1]))
        if len(record.writes) == 1:
            snapshot.finished, snapshot.redo = tuple(earlier), record.request
        return
    run = draft.run
    runs.mark_others_stale(draft, run)
    if retreat.goal in ("undo", "abandon") and not retreat.undone:
        snapshot.redo = runs.request_of(draft, run)
    trail.rewind(draft.blueprint, run, [fact.write for fact in run.trail].index(write))


def _arrive(draft: Draft, retreat: Retreat) -> None:
    if retreat.undone:
        draft.remark("undone")
    if retreat.goal == "reverse":
        runs.give_floor(draft)
    elif retreat.goal == "cancel":
        _cancel(draft, retreat.frames)
    elif retreat.goal == "restart":
        old = draft.snapshot.runs.pop()
        draft.snapshot.runs.append(runs.new_run(draft, old.flow, {}, None))
        draft.remark("restarting")
    elif retreat.goal == "abandon":
        runs.finish(draft)
    else:
        _apply(draft, retreat)


def _cancel(draft: Draft, handler: Frames) -> None:
    run = draft.run
    if handler:
        run.frames, run.event, run.phase = handler, "cancel", Phase.LEAVE
        run.stamp, run.woken = draft.blueprint.stamps[run.state], False
    else:
        runs.apply_default(draft, "cancel")


def _apply(draft: Draft, retreat: Retreat) -> None:
    run, changed = draft.run, {*retreat.values, *retreat.cleared}
    corrected = [s for s in retreat.values if run.slots.get(s) is not None]
    # A list that is changed while it is given, or that lacks a part, is shown when it is whole.
    growing = [s for s in corrected if s in draft.blueprint.lists(run.flow) and s not in run.closed]
    # Going back takes the options with it, and with them their labels.
    results = dict(run.results)
    if retreat.undone or retreat.index < len(run.trail) or changed & draft.node.entry_reads:
        if retreat.index < len(run.trail):
            draft.decide("went-back", f"{run.trail[retreat.index].name} and what followed is void.")
        trail.rewind(draft.blueprint, run, retreat.index, changed)
        run.replay = tuple(fact for fact in run.replay if fact.write)
    elif run.phase is Phase.ASK:
        run.phase = Phase.ACT
    for slot in changed:
        lists.drop_entry(draft, slot)
        run.slots.pop(slot, None)
    run.wishes = retreat.wishes | {s: v for s, v in run.wishes.items() if s not in changed}
    run.slots |= retreat.values
    run.declined -= changed
    slots = draft.blueprint.definition.slots
    defaulted = {slot for slot in retreat.cleared if slots[slot].default is not None}
    run.withdrawn = run.withdrawn.difference(retreat.values) | defaulted
    run.friction, run.woken = 0, False
    for slot in retreat.values:
        trail.cover(run, slot, needs_a_yes=True)
    for slot in draft.public(dict.fromkeys(corrected)):
        if slot not in growing and lists.is_whole(draft, slot):
            draft.emit(Remark("changed", {"slot": slot}, View(dict(run.slots), results)))
