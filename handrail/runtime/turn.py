"""One turn in progress. It never enters the graph's state, so it can hold the turn's secrets."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any

from handrail.machine import Machine
from handrail.machine.effects import Move
from handrail.machine.snapshot import Snapshot
from handrail.runtime import thread as threads
from handrail.runtime.reply import Reply
from handrail.runtime.thread import Thread
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.tools.execution import Executor
from handrail.understanding.manuals import Lookup
from handrail.understanding.scene import Scene
from handrail.understanding.situation import LookupKey
from handrail.understanding.wording import Wording
from retrieval import Excerpt

_PROGRESS = ("message_id", "request", "message", "private", "memorable")


@dataclass(frozen=True)
class Line:
    text: str
    question: bool = False
    filler: bool = False
    disclosure: bool = False


class Turn:
    def __init__(
        self, scene: Scene, record: Record, clock: Callable[[], datetime], execute: Executor
    ) -> None:
        self.scene, self.record, self.clock, self.execute = scene, record, clock, execute
        self.machine = Machine(scene.blueprint, scene)
        self.wording = Wording(scene)
        self._started = time.perf_counter()

        # What the turn is about: a message, or something from outside.
        self.raw: str | None = None
        self.message_id: str | None = None
        self.outside: Callable[[Turn, Snapshot], Move] | None = None
        self.request: str | None = None
        """Names the message or action, so that its repetition after a crash is recognised."""
        self.hosted = False
        """Run by someone else's LangGraph host, not by `Agent`."""

        self.state: str | None = None
        self.heard: Snapshot | None = None
        """Where the conversation stood when the message came."""
        self.lookups: dict[LookupKey, Lookup] = {}
        self.model_failed = False
        self.memorable = False

        self.message: str | None = None
        """As it may be stored, and shown to a model."""
        self.private = False
        """A secret was being asked for, so no model may see any of this message."""
        self.secrets: dict[str, Any] = {}
        self.secret_forms: list[str] = []
        self.output = Output()

    def __repr__(self) -> str:
        return "Turn()"

    @property
    def elapsed(self) -> float:
        return round(time.perf_counter() - self._started, 6)

    def log(
        self, kind: str, state: str | None, reference: str | None = None, /, **details: Any
    ) -> Step:
        return self.record.append(self.clock(), kind, state, details, reference)

    def say(self, text: str, *, question: bool = False, filler: bool = False) -> None:
        if text:
            self.output.lines.append(Line(text, question, filler))

    def save_progress(self, thread: Thread) -> None:
        """Saves the ledger, and enough for another process to finish the turn from here."""
        progress = {name: getattr(self, name) for name in _PROGRESS}
        progress |= {"thread": threads.dump(thread), "output": self.output.to_json()}
        self.record.pending = json.dumps(progress).encode()
        self.record.save(self.clock(), with_checkpoint=False)

    def restore_progress(self) -> Thread:
        assert self.record.pending is not None
        progress = json.loads(self.record.pending)
        vars(self).update({name: progress[name] for name in _PROGRESS})
        self.output = Output.from_json(progress["output"])
        self.output.finishes = self.request
        return threads.load(progress["thread"])


@dataclass
class Output:
    lines: list[Line] = field(default_factory=list)
    sources: list[Excerpt] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    model_calls: int = 0
    summary: str | None = None
    reply: Reply | None = None
    asks_something_new: bool = False
    follows_secret: bool = False
    """The question before this output asked for a secret."""
    finishes: str | None = None
    """The interrupted request that this output is the answer to."""

    @classmethod
    def unseen(cls, record: Record) -> "Output":
        return cls.from_json(json.loads(record.unseen)) if record.unseen else cls()

    def keep_unseen(self, record: Record) -> None:
        record.unseen = json.dumps(self.to_json()).encode()

    def carried(self) -> "Output":
        """What the next turn must still say, because nobody has seen this one."""
        lines = [line for line in self.lines if not line.question and not line.filler]
        return Output(
            lines,
            list(self.sources),
            list(self.steps),
            summary=self.summary,
            asks_something_new=self.asks_something_new,
            follows_secret=self.follows_secret,
        )

    def spoken(self) -> list[Line]:
        """A filler stands only where nothing else is said."""
        if any(not line.filler and not line.disclosure for line in self.lines):
            return [line for line in self.lines if not line.filler]
        return self.lines[: 1 + any(line.disclosure for line in self.lines)]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "lines": [asdict(line) for line in self.lines],
            "sources": [asdict(excerpt) for excerpt in self.sources],
            "steps": [step.to_json() for step in self.steps],
            "reply": self.reply and self.reply.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Output":
        parts: dict[str, Any] = {
            "lines": [Line(**line) for line in data["lines"]],
            "sources": [Excerpt(**excerpt) for excerpt in data["sources"]],
            "steps": [Step.from_json(step) for step in data["steps"]],
            "reply": data["reply"] and Reply.from_json(data["reply"]),
        }
        return cls(**data | parts)
