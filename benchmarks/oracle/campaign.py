"""Plays conversations with a generated agent, and has the oracle judge each."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING

from benchmarks.oracle import agents
from benchmarks.oracle.backend import Backend
from benchmarks.oracle.judge import judge
from benchmarks.oracle.log import Call, Said, transcript
from benchmarks.oracle.people import Conversation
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
    examples: dict[str, str] = field(default_factory=dict)
    """The shortest agent and transcript for each kind."""

    def add(self, other: "Tally") -> None:
        self.played += other.played
        self.judged += other.judged
        self.violations += other.violations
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
            verdict = judge(plan.promises, log)
            replies, calls = (sum(isinstance(e, kind) for e in log) for kind in (Said, Call))
            broken = {(violation.kind, violation.write) for violation in verdict.violations}
            examples = {
                v.kind: f"{where}: at entry {v.write}, {v.detail}\n"
                f"{plan}\n{transcript(log[: v.write + 1])}"
                for v in reversed(verdict.violations)
            }
            played = Counter(conversations=1, replies=replies, calls=calls)
            tally.add(Tally(played, verdict.judged, Counter(kind for kind, _ in broken), examples))
    return tally
