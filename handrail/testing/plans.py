"""Derives conversations from the machine: for each transition, and each repair of each pause."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from handrail.checker.check import Checker
from handrail.checker.inputs import Input, Message
from handrail.checker.moves import Moves
from handrail.checker.script import Beat
from handrail.checker.search import Position, Sighting
from handrail.checker.symbols import Symbols
from handrail.machine import Machine
from handrail.machine.commands import Act, Command, Question, SetSlot, SmallTalk, Start
from handrail.machine.effects import Call, Converse, Transition
from handrail.machine.repairs import REPAIRS

Kind = Literal["transitions", "repairs", "open segments"]
_REPAIRS: dict[str, Command] = {
    **{repair.name: repair.command for repair in REPAIRS},
    "side question": Question("what are the opening hours?"),
    "small talk": SmallTalk("wellbeing"),
    "out of scope": Act.OUT_OF_SCOPE,
    "not understood": Act.UNCLEAR,
}
_MAX_CALLS = 30


@dataclass(frozen=True)
class Goal:
    kind: Kind
    name: str


@dataclass
class Plan:
    name: str
    beats: Sequence[Beat]
    goals: set[Goal] = field(default_factory=set)


@dataclass
class Planner:
    checker: Checker
    goals: set[Goal] = field(default_factory=set)
    impossible: list[str] = field(default_factory=list)
    """Declared transitions that no conversation can take."""

    def __post_init__(self) -> None:
        self._blueprint = self.checker.blueprint
        # Its symbols must not be mistaken for those of the searches.
        self._symbols = Symbols(self.checker.analysis, first=10**9)
        machine = Machine(self._blueprint, self._symbols)
        self._moves = Moves(self.checker.analysis, machine, self._symbols, {}, forceable=True)

    def _edge_goals(self, state: str, event: str) -> set[Goal]:
        node = self._blueprint.nodes[state]
        target = self._blueprint.edges(node).get(event)
        if target is None:
            return set()
        name = f"{state} —{event}→ {target}"
        is_seam = "talk" in (node.pauses_for, self._blueprint.nodes[target].pauses_for)
        return {Goal("transitions", name), *([Goal("open segments", name)] if is_seam else [])}

    def plans(self) -> Iterator[Plan]:
        flows: dict[Sighting, str] = {}
        for proof in self.checker.prove():
            flows = dict.fromkeys(proof.sightings, proof.flow) | flows
        planned: set[Goal] = set()
        for node in self._blueprint.nodes.values():
            for event in self._blueprint.edges(node):
                sighting, goals = Sighting("edge", node.id, event), self._edge_goals(node.id, event)
                if sighting not in flows:
                    self.impossible.append(next(iter(goals)).name)
                    continue
                self.goals |= goals
                position = (
                    None if goals <= planned else self.checker.reach(flows[sighting], sighting)
                )
                if position and (plan := self._plan(next(iter(goals)).name, position)):
                    planned |= plan.goals
                    yield plan
        for sighting, flow in flows.items():
            if sighting.code in ("blocked", "unset"):
                position = self.checker.reach(flow, sighting)
                if position and (plan := self._plan(f"the way to {sighting.state}", position)):
                    yield plan
            elif sighting.code == "rest":
                yield from self._repairs(str(sighting.state), self.checker.reach(flow, sighting))

    def _repairs(self, state: str, position: Position | None) -> Iterator[Plan]:
        repairs, blueprint = dict(_REPAIRS), self._blueprint
        if position and (run := position.snapshot.run):
            bound = {
                s for state in run.frames for s in getattr(blueprint.nodes[state], "binds", ())
            }
            given = [
                slot
                for slot in blueprint.askable(run.flow)
                if slot in run.slots and slot not in bound
            ]
            for slot in [slot for slot in given if slot not in position.snapshot.frozen][-1:]:
                repairs["correction"] = SetSlot(slot, self._symbols.fresh(slot))
            for flow in [flow for flow in blueprint.startable if flow != run.flow][:1]:
                repairs["digression"] = Start(flow, {}, self.checker.analysis.opening(flow))
        for name, command in repairs.items():
            goal = Goal("repairs", f"{name} at {state}")
            self.goals.add(goal)
            if position and (plan := self._plan(goal.name, position, Message((command,)))):
                plan.goals.add(goal)
                yield plan

    def _plan(self, name: str, position: Position, *more: Input) -> Plan | None:
        """Plays the way to a position, and on to the end of that turn."""
        history = [*position.history(), *more]
        for _ in range(_MAX_CALLS):
            beats = self.checker.script(position).play(history)
            if not beats:
                return None
            need = beats[-1].effects[-1] if beats[-1].effects else None
            if not isinstance(need, Call | Converse):
                taken = (e for beat in beats for e in beat.effects if isinstance(e, Transition))
                goals = {goal for e in taken for goal in self._edge_goals(e.state, e.event)}
                return Plan(name, beats, goals)
            history.append(next(self._moves.results(need)))
        return None
