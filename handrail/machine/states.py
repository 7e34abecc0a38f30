"""What each kind of state does."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from handrail.definition.conditions import Condition
from handrail.definition.nodes import Branching, Running, Waiting, flow_of
from handrail.definition.rules import Requirement
from handrail.definition.template import Reference
from handrail.machine import (
    asking,
    ending,
    entering,
    guard,
    keeping,
    lapsing,
    leaving,
    lists,
    looping,
    replay,
    runs,
    trail,
)
from handrail.machine.draft import Draft
from handrail.machine.effects import STAY, Call, Converse, Say, Transition
from handrail.machine.snapshot import DESCENT, Phase, Result, Secret
from handrail.tools.tool import event_name


def advance(draft: Draft) -> None:
    """Runs the current state until it leaves, pauses, needs a result or gives way."""
    run = draft.run
    if run.stale and run.phase in (Phase.ENTER, Phase.ACT) and replay.refresh(draft):
        return
    if run.phase is Phase.ENTER and draft.snapshot.kept and keeping.step_out(draft, run):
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
        is_late = run.overdue and run.event == "yes"
        leaving.leave(draft)
        if is_late:
            lapsing.check_again(draft)


def resolve(draft: Draft, result: Result) -> None:
    """Takes the result that the current state needed."""
    run, node = draft.run, draft.node
    if node.pauses_for == "talk":
        _conversed(draft, result)
    elif isinstance(node, Branching):
        _choose(draft, node, result.outcome)
    else:
        leaving.record(draft, result)
    if draft.snapshot.run is run and run.state == node.id and run.phase is Phase.LEAVE:
        leaving.leave(draft)


def _replay(draft: Draft) -> bool:
    run, node, fact = draft.run, draft.node, replay.find(draft)
    if fact is None or fact.status == "retraced":
        run.replay = tuple(
            f for f in run.replay if (f.frames, f.status) != (run.frames, "retraced")
        )
        return False
    if fact.write and any(run.slots.get(s, v) != v for s, v in fact.write.arguments.items()):
        runs.pass_on(
            draft,
            f"{fact.write.tool} has already run, with other values.",
            "needs_person",
            insists=True,
        )
        return True
    run.replay = tuple(other for other in run.replay if other is not fact)
    draft.decide("skipped", f"{fact.name} still stands, so it is not repeated.")
    if result := fact.write.result if fact.write else fact.result:
        run.results[str(node.state.call)] = result
    run.write = fact.write
    leaving.go(draft, fact.write.result.outcome if fact.write else fact.event)
    if node.writes:
        trail.spend(draft.blueprint, run)
    if draft.snapshot.run is run and run.state == node.id and run.phase is Phase.LEAVE:
        leaving.leave(draft)
        # It is as old as it was, and about the same values. A yes that was spent stays so.
        *earlier, new = run.trail
        given = new.given | fact.given
        run.trail = (*earlier, replace(new, status=fact.status, at=fact.at, given=given))
    return True


def _say(draft: Draft, arriving: bool) -> None:
    leaving.go(draft, draft.node.events[0])


def _collect(draft: Draft, arriving: bool) -> None:
    if event := asking.gather(draft):
        if arriving:
            draft.decide("skipped", "Its slots are known, so nothing is asked.")
        leaving.go(draft, event)


def _confirm(draft: Draft, arriving: bool) -> None:
    text = str(draft.node.state.confirm)
    if entering.readable(draft, text) and asking.has_floor(draft):
        draft.emit(Say(text, draft.view, consent=True))
        if draft.run.asked_at is None:
            draft.run.asked_at = draft.world.timestamp


def _call(draft: Draft, arriving: bool) -> None:
    run, node = draft.run, draft.node
    assert node.tool is not None
    if node.groups and not asking.gather(draft):
        return
    for slot, required in node.tool.slots.items():
        if required and slot not in run.slots:
            if slot in draft.blueprint.secrets and slot in draft.blueprint.askable(run.flow):
                draft.decide("secret-gone", f"The secret {slot} was dropped at a pause.", slot)
                asking.ask(draft, slot)
            else:
                entering.unset(draft, slot)
            return
    for slot in draft.blueprint.lists(run.flow):
        if slot in node.tool.slots and not lists.is_whole(draft, slot):
            entering.unset(draft, slot)
            return
    if guard.passes(draft, node.rules, node.tool.slots):
        run.serial, run.phase = draft.serial(), Phase.CALL
        for slot in draft.blueprint.secrets.intersection(node.tool.slots, run.slots):
            run.slots[slot] = run.slots[slot] and Secret.USED
        _request(draft, arriving)
    elif run.renewed and node.id in draft.snapshot.counts:
        # It will be entered again, for the same try.
        draft.snapshot.counts[node.id] -= 1


def _request(draft: Draft, arriving: bool) -> None:
    run, node, blueprint = draft.run, draft.node, draft.blueprint
    if node.tool:
        values = {slot: run.slots[slot] for slot in node.tool.slots if slot in run.slots}
        draft.emit(Call(node.id, node.tool, values, run.serial))
        return
    allowed = {}
    for tool in (blueprint.tools[name] for name in node.state.tools):
        rules = blueprint.rules_about(tool)
        broken = guard.check(draft, rules, tool.slots)
        if broken and guard.renew(draft, rules, tool.slots):
            return
        for rule, reason in broken.items():
            draft.decide("blocked", reason, rule)
        free = tuple(slot for slot in tool.slots if _is_free(draft, slot, rules))
        needed = [slot for slot, is_required in tool.slots.items() if is_required]
        if not broken and all(slot in run.slots or slot in free for slot in needed):
            allowed[tool] = free
    exits = node.events if run.may_exit and run.request is not None else ()
    draft.emit(Converse(node.id, run.request, draft.view, allowed, exits, arriving))


def _is_free(draft: Draft, slot: str, rules: Sequence[Requirement]) -> bool:
    """Whether any option would do. It would not for what a flow has set, kept or checked."""
    run, blueprint = draft.run, draft.blueprint
    spec, required = blueprint.definition.slots.get(slot), {f for r in rules for f in r.facts}
    if spec is None or spec.type != "choice" or slot in draft.snapshot.frozen:
        return False
    facts = (*run.trail, *(fact for end in draft.snapshot.kept.values() for fact in end.facts))
    is_checked = any(slot in {*f.given, *f.rests} for f in facts if f.name in required)
    is_set = any(slot in node.state.set for node in blueprint.reach(run.flow))
    read = (r for rule in rules for c in rule.conditions for r in c.references)
    is_checked |= any(slot in blueprint.origins.sources(reference) for reference in read)
    is_set |= slot in looping.bound(draft)
    return runs.has_options(draft, run, slot) and not (is_checked or is_set)


def _branch(draft: Draft, arriving: bool) -> None:
    node = draft.node
    assert isinstance(node, Branching)
    if node.condition:
        _decide(draft, node, node.condition)
    elif node.subject is None:
        _call(draft, arriving)
    elif entering.readable(draft, node.subject):
        _choose(draft, node, draft.world.spell(entering.evaluate(draft, node.subject)))


def _decide(draft: Draft, node: Branching, condition: Condition) -> None:
    read: list[Reference] = []

    def noting(reference: Reference) -> Any:
        read.append(reference)
        return draft.read(reference)

    try:
        _choose(draft, node, event_name(condition.holds(noting, draft.world)))
    except LookupError:
        entering.unset(draft, str(read[-1]))
    except ValueError as error:
        draft.decide("bad-value", f"{condition.text} cannot be judged: {error}")
        runs.raise_event(draft, "error")


def _choose(draft: Draft, node: Branching, value: str) -> None:
    chosen = node.chosen_by(value)
    if value == "error" and draft.node.tool:
        runs.raise_event(draft, "error")
    elif chosen is None:
        draft.decide("no-transition", f"{draft.node.id} has no transition for {value!r}.", value)
        runs.raise_event(draft, "error")
    else:
        leaving.go(draft, chosen)


def _run(draft: Draft, arriving: bool) -> None:
    run, flow = draft.run, str(draft.node.state.run)
    if flow in run.unkept:
        draft.decide("refused", f"{flow} is kept for other values than this run wrote with.")
        runs.raise_event(draft, "error")
        return
    kept, life = draft.snapshot.kept.get(flow), draft.blueprint.lives.get(run.state)
    if kept and life and draft.world.timestamp > kept.facts[-1].at + life:
        keeping.release(draft, flow)
    elif kept:
        draft.decide("skipped", f"{flow}.{kept.end} is kept, so {flow} does not run again.")
        run.slots, run.results = run.slots | kept.slots, kept.results | run.results
        leaving.go(draft, kept.end)
        return
    node, filled = draft.node, frozenset[str]()
    if isinstance(node, Running) and node.each:
        filled, has_next = frozenset(run.slots), looping.bind_next(draft, node)
        if has_next is False:
            leaving.go(draft, "next")
        if not has_next:
            return
    # What an earlier call of the same flow established says nothing about this one.
    run.trail = tuple(
        replace(fact, status="void") if flow_of(fact.name) == flow else fact for fact in run.trail
    )
    draft.emit(Transition(run.state, f"run {flow}", draft.blueprint.start(flow)))
    run.trail = (*run.trail, replace(leaving.fact_of(draft, DESCENT), stands_for=filled))
    run.move((*run.frames, draft.blueprint.start(flow)))


def _open(draft: Draft, arriving: bool) -> None:
    run, state = draft.run, draft.node.state
    if not (entering.readable(draft, state.open) and asking.has_floor(draft)):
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
        leaving.go(draft, result.outcome)
    else:
        run.request, run.phase = None, Phase.ASK
        draft.remark("open_prompt", filler=True)


def _wait(draft: Draft, arriving: bool) -> None:
    run, node = draft.run, draft.node
    assert isinstance(node, Waiting)
    duration = node.duration
    run.phase, run.serial = Phase.WAIT, draft.serial()
    run.due = None if duration is None else draft.world.timestamp + duration
    if run.way_back and run.way_back.frames == run.frames:
        run.serial = run.way_back.serial
        run.due, run.way_back = run.due and (run.way_back.due or run.due), None
    draft.remark("waiting", filler=True, flow=run.flow)
    runs.give_floor(draft)


def _handoff(draft: Draft, arriving: bool) -> None:
    state = draft.node.state
    if entering.readable(draft, state.handoff):
        draft.run.serial = draft.serial()
        draft.remark("handoff", filler=state.say is not None)
        unnamed = draft.run.passing.reason if draft.run.passing else draft.node.id
        runs.hand_off(draft, state.handoff if isinstance(state.handoff, str) else unnamed)


_ACTS: dict[str, Callable[[Draft, bool], None]] = {
    "say": _say,
    "collect": _collect,
    "confirm": _confirm,
    "call": _call,
    "branch": _branch,
    "run": _run,
    "open": _open,
    "wait": _wait,
    "handoff": _handoff,
    "end": lambda draft, arriving: ending.end(draft),
}
