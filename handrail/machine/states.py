"""What each kind of state does, and how it is left."""

from collections.abc import Callable
from dataclasses import replace

from handrail.definition.blueprint import RESERVED_EVENTS, flow_of
from handrail.definition.models import Kind
from handrail.machine import entering, keeping, replay, runs, trail
from handrail.machine.draft import Draft
from handrail.machine.effects import STAY, Ask, Call, Converse, Say, Transition
from handrail.machine.snapshot import DESCENT, Fact, Phase, Result, Secret, Write

REPHRASE_AT = 3
"""The friction from which a question is put in other words."""


def advance(draft: Draft) -> None:
    """Runs the current state until it leaves, pauses, needs a result or gives way."""
    run = draft.run
    if run.stale and run.phase in (Phase.ENTER, Phase.ACT) and replay.refresh(draft):
        return
    frames = run.frames

    def is_in(*phases: Phase) -> bool:
        return draft.snapshot.run is run and run.frames == frames and run.phase in phases

    arriving = run.phase is Phase.ENTER
    if arriving:
        entering.enter(draft)
    if is_in(Phase.CALL):
        _request(draft, arriving)
    elif is_in(Phase.ACT) and not _replay(draft):
        _ACTS[draft.node.kind](draft, arriving)
    if is_in(Phase.LEAVE):
        _leave(draft)


def resolve(draft: Draft, result: Result) -> None:
    """Takes the result that the current state needed."""
    run, node = draft.run, draft.node
    if node.kind == "open":
        _conversed(draft, result)
    elif node.kind == "branch":
        _choose(draft, result.outcome)
    else:
        record(draft, result)
    if draft.snapshot.run is run and run.state == node.id and run.phase is Phase.LEAVE:
        _leave(draft)


def record(draft: Draft, result: Result) -> None:
    run, node = draft.run, draft.node
    assert node.tool is not None
    ran = next((t for t in node.tool.chain if t.name == result.fallback), node.tool)
    run.results[node.tool.name] = result
    run.write = None
    if node.writes and result.outcome != "error":
        trail.spend(draft.blueprint, run)
        if result.outcome not in ran.unchanged:
            values = {slot: run.slots[slot] for slot in ran.slots if slot in run.slots}
            run.write = Write(ran.name, run.serial, draft.public(values), result)
            runs.mark_others_stale(draft, run)
            run.request = run.request if len(run.frames) > 1 else None
    _go(draft, result.outcome)


def _go(draft: Draft, event: str) -> None:
    run = draft.run
    if event in draft.node.targets:
        run.event, run.phase = event, Phase.LEAVE
    elif event in RESERVED_EVENTS:
        runs.raise_event(draft, event)
    else:
        draft.decide("no-transition", f"{run.state} has no transition for {event!r}.", event)
        runs.raise_event(draft, "unknown" if run.write else "error")


def _leave(draft: Draft) -> None:
    run, node, event = draft.run, draft.node, str(draft.run.event)
    if event not in node.targets:
        _go(draft, event)
        return
    run.trail = (*run.trail, _fact(draft, event))
    draft.emit(Transition(node.id, event, node.targets[event]))
    run.move((*run.frames[:-1], node.targets[event]))


def _fact(draft: Draft, event: str) -> Fact:
    run, node, secrets = draft.run, draft.node, draft.blueprint.secrets
    collected = node.groups.get(event, ()) if node.kind == "collect" else node.collects
    rests, covers = node.reads.union(collected) - secrets, frozenset[str]()
    if event == "unable":
        # By name only: giving the secret after all brings the flow back here.
        rests = rests.union(node.collects)
    elif node.kind == "confirm" and event == "yes":
        arguments = draft.blueprint.covered(run.frames)
        covers = arguments.difference(run.slots)
        rests |= arguments - covers
    elif node.kind == "run" and run.trail and run.trail[-1].frames[:-1] == run.frames:
        rests |= run.trail[-1].rests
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
    )


def _replay(draft: Draft) -> bool:
    run, node, fact = draft.run, draft.node, replay.find(draft)
    if fact is None:
        return False
    if fact.write and any(run.slots.get(s, v) != v for s, v in fact.write.arguments.items()):
        draft.remark("needs_person")
        runs.hand_off(draft, f"{fact.write.tool} has already run, with other values.")
        return True
    run.replay = tuple(other for other in run.replay if other is not fact)
    draft.decide("skipped", f"{fact.name} still stands, so it is not repeated.")
    if result := fact.write.result if fact.write else fact.result:
        run.results[str(node.state.call)] = result
    run.write = fact.write
    _go(draft, fact.write.result.outcome if fact.write else fact.event)
    if node.kind == "confirm":
        # The write that this yes was for has happened. It is good for no other.
        _leave(draft)
        trail.spend(draft.blueprint, run)
    return True


def _has_floor(draft: Draft) -> bool:
    """An outside event never puts a question between another question and its answer."""
    run, snapshot = draft.run, draft.snapshot
    busy = any(other.phase is not Phase.WAIT for other in snapshot.runs[:-1])
    if snapshot.handoff is None and not (run.woken and busy):
        run.woken, run.phase = False, Phase.ASK
        return True
    runs.hold(run)
    run.suspended = busy
    snapshot.runs = [run, *snapshot.runs[:-1]]
    runs.give_floor(draft)
    return False


def _ask(draft: Draft, slot: str) -> None:
    run, spec = draft.run, draft.blueprint.definition.slots[slot]
    if entering.readable(draft, spec.ask, spec.rephrase, spec.options) and _has_floor(draft):
        run.friction = run.friction if run.asking == slot else 0
        run.asking = slot
        draft.emit(Ask(slot, draft.view, run.friction >= REPHRASE_AT))


def fill_default(draft: Draft, slot: str) -> None:
    default, run = draft.blueprint.definition.slots[slot].default, draft.run
    try:
        run.slots[slot] = None if default is None else draft.world.accept(slot, default, draft.view)
    except ValueError as error:
        draft.decide("bad-value", f"The default of {slot} does not fit: {error}", slot)
    else:
        trail.cover(run, slot, by_customer=False)


def _gather(draft: Draft) -> str | None:
    """The event of a complete set of slots. With none complete, it has asked for one."""
    run, node, slots = draft.run, draft.node, draft.blueprint.definition.slots
    for name in node.collects:
        if run.slots.get(name) is not None and name in draft.blueprint.dynamic_slots:
            try:
                draft.world.accept(name, run.slots[name], draft.view)
            except ValueError:
                draft.decide("cleared", f"{name} is no longer among its options.", name)
                entering.empty(draft, [name])
        # A default stands in for a question, except where the customer wants to change it.
        asked = slots[name].ask and (slots[name].optional or name in run.withdrawn)
        if name not in run.slots and slots[name].default is not None and not asked:
            fill_default(draft, name)
    gaps = {event: [s for s in group if s not in run.slots] for event, group in node.groups.items()}
    if complete := [event for event, missing in gaps.items() if not missing]:
        return max(complete, key=lambda e: bool(run.again and run.again & set(node.groups[e])))
    if viable := [event for event, missing in gaps.items() if run.declined.isdisjoint(missing)]:
        fullest = max(viable, key=lambda event: len(node.groups[event]) - len(gaps[event]))
        _ask(draft, min(gaps[fullest], key=draft.blueprint.secrets.__contains__))
    else:
        runs.raise_event(draft, "unable")
    return None


def _say(draft: Draft, arriving: bool) -> None:
    _go(draft, draft.node.events[0])


def _collect(draft: Draft, arriving: bool) -> None:
    if event := _gather(draft):
        if arriving:
            draft.decide("skipped", "Its slots are known, so nothing is asked.")
        _go(draft, event)


def _confirm(draft: Draft, arriving: bool) -> None:
    text = str(draft.node.state.confirm)
    if entering.readable(draft, text) and _has_floor(draft):
        draft.emit(Say(text, draft.view, consent=True))


def _call(draft: Draft, arriving: bool) -> None:
    run, node = draft.run, draft.node
    assert node.tool is not None
    if node.groups and not _gather(draft):
        return
    for slot, required in node.tool.slots.items():
        if required and slot not in run.slots:
            if slot in draft.blueprint.secrets and slot in draft.blueprint.askable(run.flow):
                draft.decide("secret-gone", f"The secret {slot} was dropped at a pause.", slot)
                _ask(draft, slot)
            else:
                entering.unset(draft, slot)
            return
    if entering.guard(draft):
        run.serial, run.phase = draft.serial(), Phase.CALL
        for slot in draft.blueprint.secrets.intersection(node.tool.slots, run.slots):
            run.slots[slot] = run.slots[slot] and Secret.USED
        _request(draft, arriving)


def _request(draft: Draft, arriving: bool) -> None:
    run, node, blueprint = draft.run, draft.node, draft.blueprint
    if node.tool:
        values = {slot: run.slots[slot] for slot in node.tool.slots if slot in run.slots}
        draft.emit(Call(node.id, node.tool, values, run.serial))
        return
    facts, allowed = trail.holding(run, draft.snapshot.kept), []
    for tool in (blueprint.tools[name] for name in node.state.tools):
        broken = trail.unmet(blueprint.rules_about(tool), facts)
        for rule, reason in broken.items():
            draft.decide("blocked", reason, rule)
        if not broken and all(slot in run.slots for slot, needed in tool.slots.items() if needed):
            allowed.append(tool)
    exits = node.events if run.may_exit and run.request is not None else ()
    draft.emit(Converse(node.id, run.request, draft.view, tuple(allowed), exits, arriving))


def _branch(draft: Draft, arriving: bool) -> None:
    subject = draft.node.subject
    if subject is None:
        _call(draft, arriving)
    elif entering.readable(draft, subject):
        value = entering.evaluate(draft, subject)
        _choose(draft, draft.world.spell(value))


def _choose(draft: Draft, value: str) -> None:
    chosen = draft.node.chosen_by(value)
    if value == "error" and draft.node.tool:
        runs.raise_event(draft, "error")
    elif chosen is None:
        draft.decide("no-transition", f"{draft.node.id} has no transition for {value!r}.", value)
        runs.raise_event(draft, "error")
    else:
        _go(draft, chosen)


def _run(draft: Draft, arriving: bool) -> None:
    run, flow = draft.run, str(draft.node.state.run)
    if flow in run.unkept:
        draft.decide("refused", f"{flow} is kept for other values than this run wrote with.")
        runs.raise_event(draft, "error")
        return
    if kept := draft.snapshot.kept.get(flow):
        draft.decide("skipped", f"{flow}.{kept.end} is kept, so {flow} does not run again.")
        _go(draft, kept.end)
        return
    # What an earlier call of the same flow established says nothing about this one.
    run.trail = tuple(
        replace(fact, status="void") if flow_of(fact.name) == flow else fact for fact in run.trail
    )
    draft.emit(Transition(run.state, f"run {flow}", draft.blueprint.start(flow)))
    run.trail = (*run.trail, _fact(draft, DESCENT))
    run.move((*run.frames, draft.blueprint.start(flow)))


def _open(draft: Draft, arriving: bool) -> None:
    run, state = draft.run, draft.node.state
    if not (entering.readable(draft, state.open) and _has_floor(draft)):
        return
    if run.request is not None or (arriving and state.say is None):
        run.phase = Phase.CALL
        _request(draft, arriving)
    else:
        draft.remark("open_prompt", filler=True)


def _conversed(draft: Draft, result: Result) -> None:
    run = draft.run
    if result.outcome != STAY and run.may_exit and result.outcome in draft.node.events:
        run.may_exit = False
        _go(draft, result.outcome)
    else:
        run.request, run.phase = None, Phase.ASK
        draft.remark("open_prompt", filler=True)


def _wait(draft: Draft, arriving: bool) -> None:
    run, duration = draft.run, draft.node.duration
    run.phase = Phase.WAIT
    run.due = None if duration is None else draft.world.timestamp + duration
    if run.way_back and run.way_back.frames == run.frames:
        run.due, run.way_back = run.due and (run.way_back.due or run.due), None
    draft.remark("waiting", filler=True, flow=run.flow)
    runs.give_floor(draft)


def _handoff(draft: Draft, arriving: bool) -> None:
    state = draft.node.state
    if entering.readable(draft, state.handoff):
        draft.remark("handoff", filler=state.say is not None)
        runs.hand_off(draft, state.handoff if isinstance(state.handoff, str) else draft.node.id)


def _end(draft: Draft, arriving: bool) -> None:
    run, node, snapshot = draft.run, draft.node, draft.snapshot
    end, callers = str(node.state.end), run.frames[:-1]
    start = trail.first_within(run.trail, callers) + 1 if callers else 0
    inner = [
        replace(fact, write=replace(fact.write, committed=True)) if fact.write else fact
        for fact in run.trail[start:]
    ]
    rests = node.reads.union(*(fact.rests for fact in inner if fact.event != "unable"))
    stamp = draft.blueprint.stamps[node.id]
    fact = Fact(f"{node.flow}.{end}", run.frames, end, stamp, rests, assigned=run.assigned)
    run.trail = (*run.trail[:start], *inner, fact)
    snapshot.counts = {s: n for s, n in snapshot.counts.items() if flow_of(s) != node.flow}
    if end in draft.blueprint.definition.flows[node.flow].keep:
        keeping.keep(draft, end, start)
    draft.emit(Transition(node.id, end, None))
    if len(run.frames) == 1:
        draft.remark("done", filler=True)
        runs.finish(draft)
    else:
        run.move(run.frames[:-1])
        run.stamp = draft.blueprint.stamps[run.state]
        run.event, run.phase = end, Phase.LEAVE


_ACTS: dict[Kind, Callable[[Draft, bool], None]] = {
    "say": _say,
    "collect": _collect,
    "confirm": _confirm,
    "call": _call,
    "branch": _branch,
    "run": _run,
    "open": _open,
    "wait": _wait,
    "handoff": _handoff,
    "end": _end,
}
