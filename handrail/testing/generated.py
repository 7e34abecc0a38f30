"""Holds generated conversations with the real agent, with every tool's outcome forced."""

import itertools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from handrail.checker import inputs, transcript
from handrail.checker.check import Checker
from handrail.checker.inputs import Input, Message, Returned
from handrail.checker.script import Beat
from handrail.machine.commands import Command, SetSlot, Start, TakeExit, Talk
from handrail.machine.effects import Decision, Move, Say, View
from handrail.runtime.actions import Action
from handrail.runtime.reply import Reply
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.testing.bench import Bench
from handrail.testing.plans import Goal, Plan, Planner
from handrail.tools.execution import Attempt
from handrail.tools.tool import Tool
from handrail.understanding.wording import Wording

_FAULTS = ("blocked", "unset", "no-pause", "no-transition")


@dataclass
class Outcomes:
    conversations: int = 0
    goals: set[Goal] = field(default_factory=set)
    covered: set[Goal] = field(default_factory=set)
    impossible: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """Each cause, with the first conversation that showed it."""
    misread: dict[str, str] = field(default_factory=dict)
    """Generated messages that embedded mode took otherwise. Their commands were sent instead."""


def run(bench: Bench, checker: Checker | None = None, outcomes: Outcomes | None = None) -> Outcomes:
    """Whoever wants to watch the work passes in the two things that it advances."""
    checker = checker or Checker(bench.blueprint, forceable=True)
    bench.now = checker.scene.now
    planner, outcomes = Planner(checker), outcomes or Outcomes()
    for plan in planner.plans():
        outcomes.conversations += 1
        _Rehearsal(bench, Wording(checker.scene), plan, outcomes).hold()
    outcomes.goals, outcomes.impossible = planner.goals, planner.impossible
    return outcomes


class _Rehearsal:
    def __init__(self, bench: Bench, wording: Wording, plan: Plan, outcomes: Outcomes) -> None:
        self.bench, self.wording, self.plan, self.outcomes = bench, wording, plan, outcomes
        starts = [i for i, beat in enumerate(plan.beats) if not isinstance(beat.given, Returned)]
        self.turns = [plan.beats[a:b] for a, b in itertools.pairwise([*starts, len(plan.beats)])]
        self.forced: list[Returned] = []

    def hold(self) -> None:
        for effect in (effect for beat in self.plan.beats for effect in beat.effects):
            if isinstance(effect, Decision) and effect.code in _FAULTS:
                self.outcomes.failures.setdefault(
                    f"{effect.state}: {effect.reason}", self.plan.name
                )
                return
        injected = {n for n, turn in enumerate(self.turns) if not self._can_be_said(turn[0])}
        while problem := self._attempt(injected):
            number, cause = problem
            if len(injected) == len(self.turns):
                self.outcomes.failures.setdefault(cause, self.plan.name)
                return
            if number not in injected:
                self.outcomes.misread.setdefault(self._heading(self.turns[number][0]), cause)
            injected |= {number} if number not in injected else set(range(len(self.turns)))
        self.outcomes.covered |= self.plan.goals

    def _heading(self, beat: Beat) -> str:
        where = beat.before.run.state if beat.before.run else "the start"
        return f"“{transcript.message(self.wording, beat)}” at {where}"

    def _can_be_said(self, beat: Beat) -> bool:
        if not isinstance(beat.given, Message) or not all(beat.said.values()):
            return False
        node = beat.before.run and self.bench.blueprint.nodes[beat.before.run.state]
        # An exit with no examples is described, and nobody would say its description.
        described = node and any(
            isinstance(command, TakeExit) and len(node.exits[command.event]) == 1
            for command in beat.given.commands
        )
        return not described and self._heading(beat) not in self.outcomes.misread

    def _execute(self, tool: Tool, arguments: Mapping[str, Any]) -> Attempt:
        if not self.forced or self.forced[0].tool != tool.name:
            return Attempt("error", error="No outcome is forced for this call.")
        result = self.forced.pop(0).result
        return Attempt(result.outcome, result.fields)

    def _attempt(self, injected: Collection[int]) -> tuple[int, str] | None:
        with self.bench.conversation(self._execute) as conversation:
            for number, turn in enumerate(self.turns):
                given = [beat.given for beat in turn]
                self.forced = [each for each in given if isinstance(each, Returned) and each.tool]
                if number in injected:
                    reply = self.bench.engine.inject(conversation, injection(given[0]))
                else:
                    text = transcript.message(self.wording, turn[0])
                    reply = self.bench.say(conversation, text)
                if cause := self._compare(turn, reply):
                    return number, cause
        return None

    def _compare(self, turn: Sequence[Beat], reply: Reply) -> str | None:
        after = turn[-1].after
        expected = (after.run.state if after.run else None, after.status, after.asking)
        if (reply.state, reply.status, reply.asking) != expected:
            got = _describe(reply.state, reply.status, reply.asking)
            return f"It should be {_describe(*expected)}, and is {got}."
        for slot, value in View.of(after).slots.items():
            if reply.slots.get(slot) != value:
                return f"{slot} should be {value!r}, and is {reply.slots.get(slot)!r}."
        if self.forced:
            return f"{self.forced[0].tool} should have been called."
        for effect in (effect for beat in turn for effect in beat.effects):
            if isinstance(effect, Say):
                sentence = self.wording.scene.fill(effect.text, effect.view)
                if sentence not in reply.text:
                    return f"It should have said “{sentence}”."
        return None


def _describe(state: str | None, status: str, asking: str | None) -> str:
    return f"{status} at {state or 'no flow'}" + (f", asking for {asking}" if asking else "")


def _worded(command: Command) -> Command:
    """With no words, an open state has nothing to match its exits against."""
    if isinstance(command, Start):
        return replace(command, request="…")
    return replace(command, text="…") if isinstance(command, TakeExit | Talk) else command


def injection(given: Input) -> Action:
    def act(turn: Turn, thread: Thread) -> Move:
        snapshot = thread.snapshot
        if not isinstance(given, Message):
            return inputs.apply(turn.machine, snapshot, given)
        for command in given.commands:
            values = command.values if isinstance(command, Start) else {}
            values = {command.slot: command.value} if isinstance(command, SetSlot) else values
            turn.secrets |= {s: values[s] for s in turn.scene.blueprint.secrets & values.keys()}
        return inputs.apply(turn.machine, snapshot, Message(tuple(map(_worded, given.commands))))

    return Action("injection", act)
