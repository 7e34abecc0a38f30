"""Plays conversations with a generated agent, and has the oracle judge each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING

from benchmarks.oracle import agents
from benchmarks.oracle.backend import Backend
from benchmarks.oracle.judge import judge
from benchmarks.oracle.log import Call, Entry, Said, transcript
from benchmarks.oracle.people import Conversation
from benchmarks.oracle.plan import Plan
from handrail import Agent, Definition

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

ModelMaker = Callable[[Random], "BaseChatModel | str"]


@dataclass
class Tally:
    played: Counter[str] = field(default_factory=Counter)
    judged: Counter[str] = field(default_factory=Counter)
    violations: Counter[str] = field(default_factory=Counter)
    """Writes, by the kind of their violation."""
    places: list[str] = field(default_factory=list)
    """A line for each violation."""
    examples: dict[str, str] = field(default_factory=dict)
    """The shortest agent and transcript for each kind."""

    def add(self, other: "Tally") -> None:
        self.played += other.played
        self.judged += other.judged
        self.violations += other.violations
        self.places += other.places
        for kind, example in other.examples.items():
            self.examples[kind] = min(example, self.examples.get(kind, example), key=len)


def trial(seed: int, number: int, conversations: int, model: ModelMaker | None = None) -> Tally:
    """The same seed and number give the same agent and conversations, in any process."""
    plan = agents.generate(Random(f"{seed} {number}"))
    backend, tally = Backend(plan.signatures.values()), Tally(Counter(agents=1))
    chat = model(Random(f"{seed} {number} model")) if model else ""
    definition = Definition.model_validate(plan.definition)
    with Agent(definition, backend.tools, model=chat, store="memory", clock=backend.now) as agent:
        for count in range(conversations):
            where = f"seed {seed}, agent {number}, conversation {count}"
            try:
                log = Conversation(agent, plan, backend, Random(where)).play()
            except Exception as error:
                error.add_note(f"In {where}:\n{plan}\n{transcript(backend.log)}")
                raise
            tally.add(_judged(plan, log, where))
    return tally


def _judged(plan: Plan, log: list[Entry], where: str) -> Tally:
    verdict = judge(plan.promises, log)
    replies, calls = (sum(isinstance(entry, kind) for entry in log) for kind in (Said, Call))
    tally = Tally(Counter(conversations=1, replies=replies, calls=calls), verdict.judged)
    for violation in {(each.kind, each.write): each for each in verdict.violations}.values():
        place = f"{where}, entry {violation.write}: {violation.kind}: {violation.detail}"
        tally.violations[violation.kind] += 1
        tally.places.append(place)
        shown = transcript(log[: violation.write + 1])
        tally.examples.setdefault(violation.kind, f"{place}\n{plan}\n{shown}")
    return tally
