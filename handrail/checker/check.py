"""The verdict on an agent: its rules, and every fault that was found."""

import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal

from handrail.checker import statics, transcript
from handrail.checker.analysis import Analysis
from handrail.checker.inputs import Message
from handrail.checker.proof import Proof, Sample
from handrail.checker.script import Beat, Script
from handrail.checker.search import FAULTS, Budget, Exact, Position, Sighting
from handrail.definition.blueprint import Blueprint
from handrail.definition.rules import Requirement
from handrail.definition.source import Problem
from handrail.machine.effects import Decision
from handrail.understanding.scene import Scene
from handrail.understanding.wording import Wording

MAX_MOVES = 3_000_000
_WITNESS_MOVES, _ALL_WITNESS_MOVES = 30_000, 200_000
Verdict = Literal["proved", "violated", "undecided"]


@dataclass(frozen=True)
class Finding:
    problem: Problem
    severity: Literal["error", "warning", "undecided"]
    conversation: Sequence[tuple[str, str]] = ()
    beats: Sequence[Beat] = ()


@dataclass
class Report:
    rules: dict[Requirement, Verdict] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    complete: bool = True
    positions: int = 0
    seconds: float = 0.0

    @property
    def exit_code(self) -> int:
        severities = {finding.severity for finding in self.findings}
        return 1 if "error" in severities else 2 if "undecided" in severities else 0


class Checker:
    def __init__(
        self, blueprint: Blueprint, max_moves: int = MAX_MOVES, forceable: bool = False
    ) -> None:
        self._forceable = forceable
        self.blueprint, self.analysis = blueprint, Analysis(blueprint)
        self.scene = Scene(blueprint, datetime.now().astimezone())
        self.early = {flow: self.analysis.early_slots(flow) for flow in blueprint.openings}
        self._budget, self._witness_budget = Budget(max_moves), Budget(_ALL_WITNESS_MOVES)
        self._exact: dict[tuple[tuple[str, ...], bool], Exact] = {}
        self._allowed = max_moves + _ALL_WITNESS_MOVES

    @property
    def moves(self) -> int:
        """How many the machine has made so far."""
        return self._allowed - self._budget.left - self._witness_budget.left

    def prove(self) -> list[Proof]:
        """Searches every flow, until no search has anything new for another."""
        samples: dict[Hashable, Sample] = {}
        proofs = [
            Proof(self.analysis, self.early, self._budget, flow=flow, samples=samples)
            for flow in self.blueprint.openings
        ]
        news = True
        while news and self._budget.left > 0:
            known, news = len(samples), False
            for proof in proofs:
                news |= proof.catch_up()
                proof.run()
            news |= len(samples) > known
        # Giving a slot early gets past the place where it was read too soon, so that is tried too.
        unset = {(p.flow, s.subject) for p in proofs for s in p.sightings if s.code == "unset"}
        late = [(f, s) for f, s in unset if s in {*self.analysis.givable(f)} - self.early[f]]
        for flow, slot in late:
            self.early[flow].add(str(slot))
        return self.prove() if late and self._budget.left > 0 else proofs

    def _searches(self, flow: str) -> Iterator[Exact]:
        """The flow alone, then beside each other flow, then beside all of them."""
        others = self.blueprint.openings
        plans = [((flow,), False), *((tuple(dict.fromkeys((flow, o))), True) for o in others)]
        for plan in (*plans, (others, True)):
            if plan not in self._exact:
                flows, digress = plan
                allowed = Budget(_WITNESS_MOVES)
                self._exact[plan] = Exact(
                    self.analysis,
                    self.early,
                    allowed,
                    self._forceable,
                    flows=flows,
                    digress=digress,
                )
            yield self._exact[plan]

    def reach(self, flow: str, sighting: Sighting, alone: bool = False) -> Position | None:
        """The shortest real way to something that the proof saw."""
        for search in self._searches(flow):
            before = search.budget.left
            if self._witness_budget.left > 0:
                search.run(until=[sighting])
            self._witness_budget.left -= before - search.budget.left
            if sighting in search.sightings or alone:
                return search.sightings.get(sighting)
        return None

    def script(self, position: Position) -> Script:
        return Script(self.analysis, self.scene, position.meanings)

    def _witness(self, flows: Sequence[str], sighting: Sighting) -> list[Beat] | None:
        found = [p for flow in flows if (p := self.reach(flow, sighting, alone=True))]
        found = found or [p for flow in flows[:2] if (p := self.reach(flow, sighting))]
        for position in sorted(
            found, key=lambda p: sum(isinstance(i, Message) for i in p.history())
        ):
            history = position.history()
            natural = [
                replace(given, commands=given.commands[: -given.spare], spare=0)
                if isinstance(given, Message) and given.spare
                else given
                for given in history
            ]
            for attempt in (natural, history):
                beats = self.script(position).play(attempt)
                if beats and _shows(beats[-1], sighting):
                    return beats
        return None

    def _finding(self, flows: Sequence[str], sighting: Sighting) -> Finding:
        problem = self._problem(sighting)
        if problem.code in statics.WARNINGS:
            return Finding(problem, "warning")
        beats = self._witness(flows, sighting)
        if beats is None:
            doubt = "This could be neither ruled out nor shown in a conversation: "
            return Finding(replace(problem, message=doubt + problem.message), "undecided")
        lines = list(transcript.lines(Wording(self.scene), beats, sighting.code))
        return Finding(problem, "error", lines, beats)

    def _problem(self, sighting: Sighting) -> Problem:
        state, subject = sighting.state, sighting.subject
        place = self.blueprint.nodes[str(state)].place
        if isinstance(subject, Requirement):
            return Problem(subject.place, f"The rule “{subject}” is violated at {state}.", "rule")
        code, message = {
            "unset": ("read-before-set", f"{state} reads {subject} before it is set."),
            "no-pause": ("no-pause", f"{state} is in a cycle that never pauses."),
            "secret-gone": (
                "secret-outlives-turn",
                f"{state} needs the secret {subject}, which would have to outlive its turn: "
                "the flow can pause after collecting it.",
            ),
            "ask-again": (
                "ask-again",
                f"An argument of {state} can get its value after a check or a yes that it needs, "
                "which is then repeated.",
            ),
        }[sighting.code]
        return Problem(place, message, code)

    def check(self) -> Report:
        report = Report()
        for problem in statics.find(self.analysis):
            warns = problem.code in statics.WARNINGS
            report.findings.append(Finding(problem, "warning" if warns else "error"))
        started = time.perf_counter()
        proofs = self.prove()
        report.complete = all(proof.finished for proof in proofs)
        report.positions = sum(len(proof.resting) for proof in proofs)
        suspects: dict[Sighting, list[str]] = {}
        for proof in proofs:
            for sighting in proof.sightings:
                if sighting.code in (*FAULTS, "no-pause"):
                    suspects.setdefault(sighting, []).append(proof.flow)
        report.rules = dict.fromkeys(
            self.blueprint.rules, "proved" if report.complete else "undecided"
        )
        for sighting, flows in suspects.items():
            report.findings.append(finding := self._finding(flows, sighting))
            rule = sighting.subject
            if isinstance(rule, Requirement) and report.rules[rule] != "violated":
                report.rules[rule] = "violated" if finding.severity == "error" else "undecided"
        # A run stops at a missing value, so what lies beyond one has not been searched.
        stops = [str(sighting.state) for sighting in suspects if sighting.code == "unset"]
        unsearched = self.analysis.beyond(stops)
        for rule in (rule for state in unsearched for rule in self.blueprint.nodes[state].rules):
            report.rules[rule] = "violated" if report.rules[rule] == "violated" else "undecided"
        if not report.complete:
            message = "The search was cut short, so nothing is certain. Raise --max-moves."
            report.findings.append(Finding(Problem((), message, "cut-short"), "undecided"))
        report.seconds = time.perf_counter() - started
        return report


def _shows(beat: Beat, sighting: Sighting) -> bool:
    if sighting.code == "no-pause":
        # A loop through a tool stops here for the next result, and any other is cut off.
        cut_off = any(isinstance(e, Decision) and e.code == "no-pause" for e in beat.effects)
        return cut_off or not beat.after.at_rest
    return any(
        isinstance(effect, Decision)
        and Sighting(effect.code, effect.state, effect.subject) == sighting
        for effect in beat.effects
    )
