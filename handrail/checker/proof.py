"""One run of one flow, against everything that the rest of a conversation can do to it.

Other runs reach a run in three ways only: they write, which makes it stale; they keep an end,
which freezes slots; and they move the counts of limits. Here each can happen at any pause, so a
fault that this search does not meet occurs in no conversation, however many flows it mixes.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from handrail.checker.keys import Key
from handrail.checker.moves import Turn
from handrail.checker.search import Position, Search
from handrail.checker.symbols import Meanings, bases, is_symbol, origin, rebased, roots
from handrail.definition.nodes import flow_of
from handrail.definition.template import result_of
from handrail.machine import keeping, runs
from handrail.machine.draft import Draft
from handrail.machine.snapshot import PASSED, Kept, Phase, Snapshot


@dataclass(frozen=True)
class Sample:
    """One way in which a flow can come to be kept, with the kept flows that it ran."""

    flow: str
    kept: Mapping[str, Kept]
    meanings: Meanings


def _past_passes(position: Position) -> Position:
    """Forgets what was learnt of a loop's earlier entries, which only allows more to happen."""
    run = position.snapshot.run
    marks = [fact for fact in run.trail if fact.event == PASSED] if run else []
    if run is None or not marks:
        return position
    entries = (value for mark in marks for value in mark.given.values())
    spent = [entry for entry in entries if entry not in run.slots.values()]

    def is_spent(value: Any) -> bool:
        return is_symbol(value) and (value in spent or any(map(is_spent, bases(value))))

    position.meanings = {s: m for s, m in position.meanings.items() if not is_spent(s)}
    return position


@dataclass
class Proof(Search):
    flow: str = ""
    samples: dict[Hashable, Sample] = field(default_factory=dict)
    """Shared by the searches of all flows, each of which adds those that it meets."""

    def __post_init__(self) -> None:
        self._flows = self.analysis.flows_in(self.flow)
        self._values = self.analysis.values_in(self.flow)
        self._known: list[Sample] = []
        self._visited = 0
        super().__post_init__()
        self.moves.counts_matter = self.moves.length_matters = False

    def before_advancing(self, snapshot: Snapshot) -> Iterator[Snapshot]:
        run = snapshot.run
        limit = run and run.phase is Phase.ENTER and self.blueprint.nodes[run.state].state.limit
        if run and limit and not snapshot.undoing:
            for count in dict.fromkeys((0, limit.times)):
                yield replace(snapshot, counts={run.state: count})
        else:
            yield snapshot

    def settle(self, start: Position) -> None:
        super().settle(self._past_handoff_flow(start))

    def _advance(self, position: Position) -> Iterator[Position]:
        for following in super()._advance(position):
            yield self._past_handoff_flow(_past_passes(following))

    def _past_handoff_flow(self, position: Position) -> Position:
        """To the run that it interrupts it is another flow, and it has a search of its own."""
        last = position.snapshot.run
        if not (last and last.passing and position.snapshot.runs[1:]):
            return position
        draft = self._draft(position)
        draft.snapshot.runs.pop()
        runs.hand_off(draft, last.passing.reason)
        return Position(draft.snapshot, position.meanings, position)

    def turns(self, position: Position) -> Iterable[Turn]:
        snapshot = position.snapshot
        if snapshot.runs or snapshot.retreat or snapshot.handoff is not None:
            return self.moves.at_rest(snapshot, position.has_lapsed)
        return () if position.has_lapsed else self.moves.starts(self.flow, another=False)

    def visit(self, position: Position) -> None:
        self._visited += 1
        if not position.has_lapsed:
            self._harvest(position)
        super().visit(position)
        run = position.snapshot.run
        if not self._others_can_act(position):
            return
        if run and run.trail and not run.stale and self.analysis.anything_writes:
            draft = self._draft(position)
            runs.mark_others_stale(draft, None)
            self._resume(position, draft, position.meanings)
        for sample in self._known:
            self._keep(position, sample)

    def _others_can_act(self, position: Position) -> bool:
        """While a person has the conversation, only an outside event can move another run.

        And where handing back only puts a question again, that question is where it is tried.
        """
        snapshot = position.snapshot
        if position.has_lapsed:
            return False
        if snapshot.handoff is None or snapshot.run is None:
            return True
        run, kind = snapshot.run, self.blueprint.nodes[snapshot.run.state].kind
        return self.analysis.anything_waits and (run.phase is not Phase.HELD or kind == "handoff")

    def catch_up(self) -> bool:
        """Tries the samples that have turned up since. False where there are none."""
        new = [s for s in self.samples.values() if self._touches(s)][len(self._known) :]
        self._known += new
        for position in self.resting[: self._visited]:
            for sample in new if self._others_can_act(position) else ():
                self._keep(position, sample)
        return bool(new)

    def _touches(self, sample: Sample) -> bool:
        return self.flow not in sample.kept and any(
            self._flows.intersection([flow, *(flow_of(fact.name) for fact in end.facts)])
            or self._values.intersection([*end.slots, *map(result_of, end.results)])
            for flow, end in sample.kept.items()
        )

    def _harvest(self, position: Position) -> None:
        kept = position.snapshot.kept
        for flow in kept:
            inside = {node.flow for node in self.blueprint.reach(flow)}
            part = {name: end for name, end in kept.items() if name in inside}
            key = Key(self.analysis, position.meanings)
            sample = Sample(flow, part, position.meanings)
            self.samples.setdefault((flow, key.of_kept(part), key.assumed()), sample)

    def _draft(self, position: Position) -> Draft:
        draft = Draft(self.blueprint, position.snapshot, self.symbols)
        draft.snapshot.retreat = draft.snapshot.clarifying = None
        return draft

    def _resume(self, position: Position, draft: Draft, meanings: Meanings) -> None:
        runs.give_floor(draft)
        self.budget.left -= 1
        self.settle(Position(draft.snapshot, meanings, position))

    def _keep(self, position: Position, sample: Sample) -> None:
        snapshot = position.snapshot
        agrees = all(snapshot.kept.get(f, end).end == end.end for f, end in sample.kept.items())
        if sample.flow in snapshot.kept or not agrees:
            return
        own = {**(snapshot.run.slots if snapshot.run else {}), **snapshot.frozen}
        shared = {slot for end in sample.kept.values() for slot in end.slots if slot in own}
        private = {slot for flow in sample.kept for slot in self.analysis.private[flow]}
        free = sorted(shared - snapshot.frozen.keys() - private)
        # The other run may have been given the same values as this one, or others.
        for differing in dict.fromkeys([(), tuple(free), *((slot,) for slot in free)]):
            draft, meanings = self._draft(position), dict(position.meanings)
            same = {
                slot: own[slot] for slot in shared.difference(differing) if own[slot] is not None
            }
            renamed: dict[str, str] = {}
            for flow, end in sample.kept.items():
                if flow not in snapshot.kept:
                    kept = draft.snapshot.kept[flow] = self._renamed(end, same, renamed)
                    for run in draft.snapshot.runs:
                        keeping.adopt(draft, run, flow, kept)
            for symbol, meaning in sample.meanings.items():
                if renamed.keys() >= {*roots(symbol)}:
                    meanings[rebased(symbol, renamed)] = meaning
            self._resume(position, draft, meanings)

    def _renamed(self, end: Kept, same: Mapping[str, Any], renamed: dict[str, str]) -> Kept:
        """A sample's symbols belong to another search."""

        def rename(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: rename(item) for key, item in value.items()}
            for root in roots(value):
                renamed[root] = renamed.get(root) or self.symbols.fresh(origin(root))
            return rebased(value, renamed)

        slots = {slot: same.get(slot, rename(value)) for slot, value in end.slots.items()}
        results = {t: replace(r, fields=rename(r.fields)) for t, r in end.results.items()}
        facts = []
        for fact in end.facts:
            frozen = {s: slots[s] for s, v in fact.given.items() if end.slots.get(s, ()) == v}
            facts.append(replace(fact, given=rename(fact.given) | frozen))
        return replace(end, slots=slots, results=results, facts=tuple(facts))
