"""Everything that a customer, a model or the outside world can do to a resting conversation.

A message is any list of commands, and a model can only output commands. Those that the machine
refuses, or that only make it put its question again, lead nowhere new and are left out.
"""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from handrail.checker.analysis import Analysis, binds
from handrail.checker.inputs import (
    Event,
    Input,
    Lapse,
    Message,
    OperatorUndo,
    Returned,
    Settled,
    Timer,
)
from handrail.checker.stretches import reached_in_steps
from handrail.checker.symbols import Symbols
from handrail.machine import Machine, trail
from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    Command,
    DontKnow,
    SetSlot,
    Start,
    TakeExit,
    Talk,
)
from handrail.machine.effects import STAY, Call, Need
from handrail.machine.heard import MISS, PATIENCE
from handrail.machine.outside import RESUME
from handrail.machine.repairs import REPAIRS
from handrail.machine.snapshot import Phase, Run, Snapshot

Turn = tuple[Input, ...]
_ASKING = Clarify("Did you mean this, or that?")


def _message(*commands: Command) -> Turn:
    return (Message(commands),)


@dataclass
class Moves:
    analysis: Analysis
    machine: Machine
    symbols: Symbols
    early: dict[str, set[str]]
    """By flow, the slots that are tried before they are asked for."""
    forceable: bool = False
    """Only what a test can force on a running agent: no model's exits, and no fallbacks."""
    counts_matter: bool = True
    length_matters: bool = True
    """Whether a move is tried though several others lead to the same position."""

    def starts(self, flow: str, another: bool) -> Iterator[Turn]:
        if flow == self.analysis.blueprint.definition.handoff:
            yield _message(Act.PERSON)
        if flow not in self.analysis.blueprint.startable:
            return
        early = sorted(self.early[flow])
        example = self.analysis.opening(flow)
        for count in range(len(early) + 1):
            for given in itertools.combinations(early, count):
                values = {slot: self.symbols.fresh(slot) for slot in given}
                yield _message(Start(flow, values, example, another))

    def results(self, need: Need) -> Iterator[Returned]:
        if not isinstance(need, Call):
            for outcome in (STAY, *(() if self.forceable else need.exits)):
                yield Returned(None, self.symbols.result(None, outcome))
            return
        node = self.analysis.blueprint.nodes.get(need.state or "")
        outcomes = need.tool.outcomes or (node.events if node else ())
        outcomes = (need.tool.success,) if need.undo else outcomes
        for outcome in (*outcomes, "error", *(() if need.tool.read_only else ("unknown",))):
            result = self.symbols.result(None if need.undo else need.tool.name, outcome)
            yield Returned(need.tool.name, result)
            if outcome not in ("error", "unknown") and not need.tool.read_only and not need.undo:
                # A fallback has its own `undo` and `unchanged`.
                for other in () if self.forceable else need.tool.chain[1:]:
                    if outcome in other.outcomes:
                        yield Returned(need.tool.name, replace(result, fallback=other.name))

    def at_rest(self, snapshot: Snapshot, has_lapsed: bool) -> Iterator[Turn]:
        """After a lapse the customer only answers. Earning a fact again takes the run back along
        its own trail, as a correction does, and all that can follow a correction is searched.
        """
        if snapshot.retreat:
            yield _message(Act.AFFIRM)
            yield _message(Act.DENY)
            return
        run = snapshot.run
        if run and snapshot.handoff is None:
            yield from self._answers(snapshot, run)
        yield from self._outside(snapshot)
        if run and snapshot.handoff is None and not has_lapsed:
            yield from self._changes(snapshot, run)
            yield from self._giving_up(snapshot, run)
        if run and not has_lapsed:
            yield from ((Lapse(name),) for name in self.machine.ageing(snapshot))

    def _outside(self, snapshot: Snapshot) -> Iterator[Turn]:
        nodes = self.analysis.blueprint.nodes
        if snapshot.timer is not None:
            yield (Timer(),)
        for event in self.machine.awaited(snapshot):
            yield (Event(event),)
        if snapshot.handoff is not None:
            yield (Event(RESUME),)
        for run in snapshot.runs:
            if run.phase is Phase.UNSETTLED and (tool := nodes[run.state].tool):
                for outcome in (*tool.outcomes, "error"):
                    yield (Settled(tool.name, self.symbols.result(tool.name, outcome)),)

    def _set(self, slot: str) -> SetSlot:
        return SetSlot(slot, self.symbols.fresh(slot))

    def _answers(self, snapshot: Snapshot, run: Run) -> Iterator[Turn]:
        node = self.analysis.blueprint.nodes[run.state]
        lists = self.analysis.blueprint.lists(run.flow)
        if snapshot.clarifying:
            yield _message(Act.REPEAT)
        elif node.kind == "confirm":
            yield _message(Act.AFFIRM)
            yield _message(Act.DENY)
        elif node.kind == "open":
            for event in node.events:
                yield _message(TakeExit(event, node.exits[event][-1]))
            yield _message(Talk("Tell me more."))
        elif run.asking in lists:
            yield _message(Act.DENY)  # to "another?"
        elif run.building:
            yield _message(self._set(self._asked(run)), Act.DENY)
        elif run.asking:
            for group in node.groups.values():
                missing = [slot for slot in group if slot not in run.slots]
                if len(missing) > 1 and not {*lists} & {*missing}:
                    yield _message(*map(self._set, missing))
            yield _message(self._set(run.asking))

    def _bound(self, run: Run) -> set[str]:
        nodes = self.analysis.blueprint.nodes
        return {slot for state in run.frames[:-1] for slot in binds(nodes[state])}

    def _asked(self, run: Run) -> str:
        """The list, where one of its parts is asked for."""
        return next(iter(run.building), str(run.asking))

    def _out_of_turn(self, run: Run) -> set[str]:
        """The slots of the current state for which it matters whether they were given first.

        It does only where the state can be left half done, for somewhere that uses them.
        """
        analysis = self.analysis
        nodes = [analysis.blueprint.nodes[state] for state in run.frames]
        ways = [n.targets[e] for n in nodes for e in ("cancel", "unable") if e in n.targets]
        slots = set(nodes[-1].collects)
        if len(nodes[-1].groups) > 1:
            return slots
        return {s for way in ways for s in slots & (analysis.values_from(way) | analysis.keepable)}

    def _changes(self, snapshot: Snapshot, run: Run) -> Iterator[Turn]:
        blueprint = self.analysis.blueprint
        node = blueprint.nodes[run.state]
        noticed = {slot for fact in run.trail for slot in fact.rests | fact.covers}
        noticed |= self.early[run.flow] | node.reads
        for fact in run.trail:
            groups = blueprint.nodes[fact.frames[-1]].groups
            noticed.update(*groups.values() if fact.event in groups and not fact.kept else ())
        noticed |= self._out_of_turn(run)
        interruptible = self.analysis.callers_handle_giving_up(run.flow) and not snapshot.clarifying
        needless = self._asked_again(run) if not interruptible else set()
        left_out = {*snapshot.frozen, *self._bound(run)}
        if not self.length_matters:
            left_out |= reached_in_steps(self.analysis, snapshot, run, needless)
        for slot in self.analysis.givable(run.flow):
            if (
                slot in left_out
                or slot == self._asked(run)
                or (slot not in noticed and slot not in run.slots)
            ):
                continue
            options: list[Command] = [] if slot in needless else [self._set(slot)]
            options += [ClearSlot(slot)] if slot in run.slots else []
            for command in options:
                spare = self._withdrawals(snapshot, run, slot, command)
                yield (Message((command, *spare), len(spare)),)
                if interruptible and any(slot in f.rests for f in run.trail):
                    yield (Message((command, _ASKING, *spare), len(spare)),)

    def _asked_again(self, run: Run) -> set[str]:
        """The slots for which a new value is the same as a withdrawal and then an answer.

        Both go back to the question that the slot first answered, where that does nothing else.
        """
        found, earlier = set[str](), set[str]()
        for fact in run.trail:
            node = self.analysis.blueprint.nodes[fact.frames[-1]]
            only_asks = node.kind == "collect" and not (node.state.set or node.state.limit)
            if only_asks and list(node.groups) == [fact.event]:
                found |= fact.rests.intersection(node.collects) - earlier
            earlier.update(fact.rests, node.collects)
        return found & self.analysis.relevance(run.flow).opaque & run.slots.keys()

    def _withdrawals(
        self, snapshot: Snapshot, run: Run, slot: str, command: Command
    ) -> tuple[Command, ...]:
        """With a correction, the customer also takes back what lies beyond it.

        They can give those values again, so nothing is lost to the search, and it need not try
        every set of slots that could be filled at every state.
        """
        nodes = self.analysis.blueprint.nodes
        index = next((i for i, fact in enumerate(run.trail) if slot in fact.rests), len(run.trail))
        if index == len(run.trail) and isinstance(command, SetSlot):
            return ()
        landing = nodes[run.trail[index].frames[-1] if index < len(run.trail) else run.state]
        stays = {s for fact in run.trail[:index] for s in fact.rests}
        stays |= self.early[run.flow] | snapshot.frozen.keys() | landing.reads | {slot}
        order = landing.collects
        stays |= set(order[: order.index(slot)] if slot in order else order)
        stays |= set(order) if isinstance(command, SetSlot) else set()
        stays |= self._bound(run)
        askable = self.analysis.givable(run.flow)
        if index == len(run.trail):
            return tuple(
                ClearSlot(s) for s in order if s in run.slots and s in askable and s not in stays
            )
        # The machine keeps a slot that was read and that no state on the way back would ask for.
        asked = {s for fact in run.trail for s in nodes[fact.frames[-1]].collects}
        stays |= {s for fact in run.trail[index:] for s in fact.rests} - asked
        return tuple(ClearSlot(s) for s in askable if s in run.slots and s not in stays)

    def _giving_up(self, snapshot: Snapshot, run: Run) -> Iterator[Turn]:
        blueprint = self.analysis.blueprint
        node = blueprint.nodes[run.state]
        has_written = bool(trail.own_writes(run.trail))
        for repair in (repair for repair in REPAIRS if repair.goes_back):
            # With nothing to undo, a restart is the same as a new start, and only moves the counts.
            is_a_start = repair.command is Act.RESTART and not self.counts_matter
            if has_written or not (repair.needs_a_write or is_a_start):
                yield _message(repair.command)
        # Unhandled, `unable` hands off, and handing back puts the same question again.
        handled = any("unable" in blueprint.nodes[state].targets for state in run.frames)
        if run.asking and not snapshot.clarifying:
            if handled or len(node.groups) > 1 or blueprint.definition.slots[run.asking].optional:
                yield _message(DontKnow())
        elif handled and node.kind != "open" and run.phase is not Phase.WAIT:
            yield _message(Act.UNCLEAR) * math.ceil(PATIENCE / MISS)
        if has_written:
            for state in dict.fromkeys(fact.frames[-1] for fact in run.trail if not fact.kept):
                yield (OperatorUndo(state),)
