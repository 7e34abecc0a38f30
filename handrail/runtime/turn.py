"""One turn in progress. It never enters the graph's state, so it can hold the turn's secrets."""

import json
import time
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from handrail.machine import Machine
from handrail.machine.effects import Move
from handrail.machine.snapshot import Snapshot
from handrail.runtime import thread as threads
from handrail.runtime.incoming import Speech
from handrail.runtime.ledger import Entry
from handrail.runtime.output import Output, Part, Quoted, Statement
from handrail.runtime.thread import Thread
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.tools.execution import Executor
from handrail.understanding.manuals import Lookup
from handrail.understanding.scene import Scene
from handrail.understanding.situation import LookupKey
from handrail.understanding.wording import Wording

_PROGRESS = ("message", "private", "memorable")


@dataclass(frozen=True, kw_only=True, repr=False)
class Trigger:
    """What came in: a message, or an action from outside. Its texts still hold their secrets."""

    text: str | None = None
    """Empty where a choice was pressed, and None where no customer has written."""
    pressed: Sequence[str] = ()
    language: str | None = None
    """As the caller names it."""
    history: Sequence[Speech] = ()
    seen: str | None = None
    spoken: bool = False
    prompts: bool = False
    """The `act` speaks to a customer who is listening, and has said nothing."""
    act: "Callable[[Turn, Thread], Move] | None" = None
    message_id: str | None = None
    request: str | None = None
    """Names the message or action, so that its repetition after a crash is recognised."""
    listener: Callable[[str], None] | None = None
    on_step: Callable[[dict[str, Any]], None] | None = None
    """Gets each node's update to the graph's state."""


class Turn:
    """What has happened since the trigger came."""

    def __init__(
        self,
        trigger: Trigger,
        scene: Scene,
        record: Record,
        clock: Callable[[], datetime],
        execute: Executor,
        *,
        hosted: bool,
    ) -> None:
        self.trigger = trigger
        self.scene, self.record, self.clock, self.execute = scene, record, clock, execute
        self.hosted = hosted
        """Run by someone else's LangGraph host, not by `Agent`."""
        self.name = uuid.uuid4().hex
        self.earlier_seconds = 0.0
        """Spent in the earlier nodes of a hosted turn."""
        self._started, self._streamed = time.perf_counter(), 0

        self.unread = None if trigger.text is None else trigger
        """The message, until it is read. It waits here while an interrupted turn is finished."""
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
        return round(time.perf_counter() - self._started + self.earlier_seconds, 6)

    def log(self, entry: Entry, reference: str | None = None) -> Step:
        """`Record.find` finds it again by `reference`."""
        return self.record.append(self.clock(), entry.kind, entry.state, entry.details(), reference)

    def say(self, text: str, kind: type[Part] = Statement) -> None:
        # A question that is sent again finds its answer being said again already.
        if text and not (kind is Quoted and Quoted(text) in self.output.parts):
            self.output.parts.append(kind(text))
            self.stream()

    def stream(self) -> None:
        if self.trigger.listener and (more := self.output.certain()[self._streamed :]):
            self._streamed += len(more)
            self.trigger.listener(more)

    def progress(self) -> dict[str, Any]:
        progress: dict[str, Any] = {
            "message_id": self.trigger.message_id,
            "request": self.trigger.request,
        }
        progress |= {name: getattr(self, name) for name in _PROGRESS}
        return progress | {"output": self.output.to_json()}

    def restore(self, progress: dict[str, Any], pressed: Sequence[str] = ()) -> None:
        self.trigger = Trigger(
            message_id=progress["message_id"], request=progress["request"], pressed=pressed
        )
        vars(self).update({name: progress[name] for name in _PROGRESS})
        self.output = Output.from_json(progress["output"])

    def save_progress(self, thread: Thread) -> None:
        """Saves the ledger, and enough for another process to finish the turn from here."""
        progress = self.progress() | {"thread": threads.dump(thread)}
        self.record.pending = json.dumps(progress).encode()
        self.record.save(self.clock(), with_checkpoint=False)

    def restore_progress(self) -> Thread:
        assert self.record.pending is not None
        progress = json.loads(self.record.pending)
        self.restore(progress)
        self.output.finishes, self.output.recovered = self.trigger.request, True
        return threads.load(progress["thread"])
