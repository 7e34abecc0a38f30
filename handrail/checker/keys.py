"""Reduces a snapshot to what its future depends on, so that a search meets each one once."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from handrail.checker.analysis import Analysis
from handrail.checker.detours import Detour
from handrail.checker.symbols import Meanings, bases, is_symbol, origin
from handrail.definition.template import result_of
from handrail.machine.snapshot import PASSED, Assignment, Fact, Kept, Phase, Result, Run, Snapshot

Room = Counter[frozenset[str] | str]
"""The slots of detours that are still empty. A position with more room stands for one with less.

An empty slot ahead can be asked for, and one behind can be given late, which a filled one cannot.
Those behind are counted by their readers, since two with the same readers are interchangeable.
"""


class Key:
    """Symbols are numbered as they are met, which keeps only which of them are equal."""

    def __init__(self, analysis: Analysis, meanings: Meanings) -> None:
        self._analysis, self._meanings = analysis, meanings
        self._numbers: dict[Hashable, int] = {}
        self._ignored: set[str] = set()
        self.room: Room = Counter()
        # These four are about the run that is being read.
        self._idle = self._spare = self._constants = frozenset[str]()
        self._opaque: dict[str, Any] = {}

    def _ignore(self, kept: Mapping[str, Kept]) -> None:
        """A kept flow never runs again, so what only it uses no longer matters."""
        for flow in kept:
            self._ignored |= self._analysis.private[flow]

    def of(self, snapshot: Snapshot) -> Hashable:
        retreat = snapshot.retreat
        self._ignore(snapshot.kept)
        return (
            tuple(map(self._run, snapshot.runs)),
            self.of_kept(snapshot.kept),
            retreat
            and (
                (retreat.goal, retreat.index, retreat.frames, retreat.agreed, retreat.undone),
                (self._slots(retreat.values), frozenset(retreat.cleared), len(retreat.writes)),
            ),
            snapshot.clarifying is not None,
            snapshot.handoff is not None,
        )

    def of_kept(self, kept: Mapping[str, Kept]) -> Hashable:
        required = self._analysis.required
        self._ignore(kept)
        return tuple(
            (
                (flow, end.end, self._slots(end.slots), self._results(end.results)),
                tuple((f.name, f.status, self._given(f)) for f in end.facts if f.name in required),
            )
            for flow, end in sorted(kept.items())
        )

    def _value(self, value: Any) -> Hashable:
        if isinstance(value, dict):
            return tuple((key, self._value(item)) for key, item in value.items())
        if isinstance(value, list):
            return tuple(map(self._value, value))
        if not is_symbol(value):
            return repr(value)
        meaning = self._meanings.get(value)
        meaning = None if meaning is None or origin(value) in self._idle else meaning
        if parts := bases(value):
            return origin(value), *map(self._value, parts), meaning
        return self._numbers.setdefault(value, len(self._numbers)), meaning

    def assumed(self) -> Hashable:
        """What is known of the fields, lengths and relations of the symbols that have been met."""
        known = (symbol for symbol in self._meanings if bases(symbol) and self._is_met(symbol))
        return frozenset(map(self._value, known))

    def _is_met(self, value: Any) -> bool:
        if not is_symbol(value):
            return True
        return all(map(self._is_met, bases(value))) if bases(value) else value in self._numbers

    def _slots(self, slots: Mapping[str, Any]) -> Hashable:
        """An opaque slot is only named, wherever it has the value that the run has now."""
        if not slots:
            return ()
        now, ignored = self._opaque, self._ignored
        return tuple(
            slot if slot in now and now[slot] == slots[slot] else (slot, self._value(slots[slot]))
            for slot in sorted(slots)
            if slot not in ignored and slot not in self._spare
            if "." not in slot or result_of(slot.partition(".")[0]) not in ignored
        )

    def _results(self, results: Mapping[str, Result]) -> Hashable:
        read = (tool for tool in sorted(results) if tool in self._analysis.fields)
        return tuple(
            (t, self._value(results[t].fields)) for t in read if result_of(t) not in self._ignored
        )

    def _assigned(self, assigned: Iterable[Assignment]) -> Hashable:
        """What a constant replaced is a leftover again when it is put back."""
        return tuple(
            a.slot
            if a.slot in self._constants
            else (a.slot, *map(self._value, (a.value, *a.previous)))
            for a in assigned
        )

    def _given(self, fact: Fact) -> Hashable:
        return (fact.status == "live" or fact.event == PASSED) and self._slots(fact.given)

    def _passed(self, run: Run, detours: Mapping[str, Detour]) -> set[Detour]:
        nodes = self._analysis.blueprint.nodes
        return {
            detour
            for fact in run.trail
            if (detour := detours.get(fact.frames[-1]))
            and nodes[fact.frames[-1]].targets.get(fact.event) == detour.meeting
            # A stashed fact counts only for the values that it had, so those are told apart.
            and not (run.replay and detour.asks)
        }

    def _count_room(self, run: Run, detours: Iterable[Detour], passed: set[Detour]) -> Hashable:
        """Returns who reads a slot that was given though its way was not taken."""
        nodes, unasked = self._analysis.blueprint.nodes, set()
        asked = {slot for fact in run.trail for slot in nodes[fact.frames[-1]].collects}
        for detour in detours:
            for slot, readers in detour.asks.items():
                if slot not in run.slots:
                    self.room[readers if detour in passed else slot] += 1
                elif detour in passed and slot not in asked:
                    unasked.add(readers)
        return frozenset(unasked)

    def _again(self, run: Run) -> Hashable:
        """Coming back to a state only changes what it clears and sets on entering, whether its
        loop starts over, and which of its alternatives it prefers.
        """
        node, changed = self._analysis.blueprint.nodes[run.state], run.again or frozenset()
        groups = node.groups.values() if len(node.groups) > 1 else ()
        preferred = tuple(map(changed.isdisjoint, groups))
        if run.stamp and run.phase is not Phase.ENTER:
            return preferred
        resets = bool(node.state.clear or node.state.each) and run.again is None
        return preferred, resets, changed.intersection(node.state.set)

    def _readable_slots(self, run: Run) -> Mapping[str, Any]:
        if self._constants.isdisjoint(run.slots):
            return run.slots
        groups = (run.assigned, *(fact.assigned for fact in run.trail))
        left = self._constants.difference(a.slot for group in groups for a in group)
        return {slot: value for slot, value in run.slots.items() if slot not in left}

    def _readable_results(self, run: Run, replaced: frozenset[str]) -> Mapping[str, Result]:
        if replaced.isdisjoint(run.results):
            return run.results
        states = [fact.frames[-1] for fact in run.trail if fact.result]
        states += [run.state] if run.stamp else []
        left = replaced - {self._analysis.blueprint.nodes[state].state.call for state in states}
        return {tool: result for tool, result in run.results.items() if tool not in left}

    def _run(self, run: Run) -> Hashable:
        relevance = self._analysis.relevance(run.flow)
        passed = self._passed(run, relevance.detours)
        self._idle, self._constants = relevance.idle, relevance.constants
        begun = {relevance.detours.get(s) for s in (run.state, *(f.frames[-1] for f in run.trail))}
        ahead = set() if run.replay else set(relevance.detours.values()) - begun
        outside = [detour for detour in passed | ahead if detour.asks]
        self._spare = frozenset(slot for detour in outside for slot in detour.asks)
        self._opaque = {slot: run.slots[slot] for slot in relevance.opaque & run.slots.keys()}
        slots = self._analysis.blueprint.definition.slots
        # Withdrawing makes a slot with a default be asked for, as an optional one is anyway.
        withdrawn = run.withdrawn - self._spare - self._ignored
        withdrawn = frozenset(slot for slot in withdrawn if not slots[slot].optional)
        key = (
            (run.frames, run.phase, bool(run.stamp), run.event, run.asking, run.declined),
            (run.stale, run.woken, self._again(run), withdrawn, run.unkept, run.write is None),
            (run.overdue, run.renewed, frozenset(run.wishes)),
            (run.closed, frozenset(run.building), run.passing is not None),
            relevance.never_talks or (run.may_exit and run.request is not None),
            self._slots(self._readable_slots(run)),
            self._results(self._readable_results(run, relevance.replaced)),
            self._assigned(run.assigned),
            self._trail(run.trail, passed),
            self._spare and self._count_room(run, outside, passed),
            tuple((fact.name, fact.status, fact.covers) for fact in run.replay),
            run.replay and self._slots(run.replay_slots),
        )
        self._idle = self._spare = self._constants = frozenset()
        self._opaque = {}
        return key

    def _trail(self, trail: Sequence[Fact], passed: set[Detour]) -> Hashable:
        """Leaves out facts that no rule names and that nothing can go back to.

        Otherwise each fork that joins again would double the search.
        """
        analysis, nodes = self._analysis, self._analysis.blueprint.nodes
        found: list[Hashable] = []
        rested: set[str] = set()
        repeats, unread = False, self._spare | self._ignored
        forks = {detour.branch for detour in passed}
        ways = {state for detour in passed for state in detour.states}
        for fact in trail:
            if fact.kept:
                # The kept end holds the same facts, but for a yes.
                if fact.event == "yes" and fact.name in analysis.required:
                    found.append((fact.name, fact.status))
                continue
            node = nodes[fact.frames[-1]]
            if node.id in ways:
                continue
            inert = (
                node in analysis.passive
                and not (fact.assigned or (node.tool and not repeats))
                and fact.name not in analysis.required
                and fact.rests <= rested
            )
            if not inert:
                write = fact.write and (fact.write.committed, fact.write.result.outcome)
                assigned = fact.assigned and self._assigned(fact.assigned)
                slots = (fact.rests - unread, fact.covers - unread, fact.stands_for - self._ignored)
                about = (slots, self._given(fact))
                event = None if node.id in forks else fact.event
                found.append((fact.frames, event, fact.status, about, assigned, write))
            rested |= fact.rests if fact.event != "unable" else set()
            repeats = not fact.write and (
                repeats or node.kind == "confirm" or (not node.writes and bool(node.tool))
            )
        return tuple(found)
