"""One turn in progress. It never enters the graph's state, so it can hold the turn's secrets."""

import json
import time
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

from handrail.machine import Machine
from handrail.machine.effects import Move
from handrail.machine.snapshot import Snapshot
from handrail.runtime import thread as threads
from handrail.runtime.incoming import Speech
from handrail.runtime.output import Line, Output
from handrail.runtime.thread import Thread
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.tools.execution import Executor
from handrail.understanding.manuals import Lookup
from handrail.understanding.scene import Scene
from handrail.understanding.situation import LookupKey
from handrail.understanding.wording import Wording

_PROGRESS = ("message_id", "request", "message", "private", "memorable")


class Turn:
    def __init__(
        self, scene: Scene, record: Record, clock: Callable[[], datetime], execute: Executor
    ) -> None:
        self.scene, self.record, self.clock, self.execute = scene, record, clock, execute
        self._started = time.perf_counter()

        # What the turn is about: a message, or something from outside.
        self.raw: str | None = None
        self.language: str | None = None
        """As the caller names it."""
        self.pressed: Sequence[str] = ()
        self.history: Sequence[Speech] = ()
        self.message_id: str | None = None
        self.act: Callable[[Turn, Thread], Move] | None = None
        self.request: str | None = None
        """Names the message or action, so that its repetition after a crash is recognised."""
        self.seen: str | None = None
        self.listener: Callable[[str], None] | None = None
        self._streamed = 0
        self.hosted = False
        """Run by someone else's LangGraph host, not by `Agent`."""
        self.name = ""
        """Finds a hosted turn again in the next node."""

        self.state: str | None = None
        self.beyond: str | None = None
        """The state that is due, where the part of the graph that ran does not have it."""
        self.heard: Snapshot | None = None
        """Where the conversation stood when the message came."""
        self.has_moved = False
        """Whether any state has been left."""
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
    def machine(self) -> Machine:
        return Machine(self.scene.blueprint, self.scene)

    @property
    def wording(self) -> Wording:
        return Wording(self.scene)

    def speak(self, thread: Thread, language: str) -> None:
        self.scene = self.scene.in_language(language)
        thread.language = self.scene.blueprint.language.code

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
            self.stream()

    def stream(self) -> None:
        if self.listener and (more := self.output.certain()[self._streamed :]):
            self._streamed += len(more)
            self.listener(more)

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
        self.output.finishes, self.output.recovered = self.request, True
        return threads.load(progress["thread"])
