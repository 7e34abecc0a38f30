"""The parts that an agent's turns share: its store, manuals, memory, model and clock."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import retrieval
from handrail import settings
from handrail.definition.blueprint import Blueprint
from handrail.english.dialogue import clauses
from handrail.errors import InputError, suggest
from handrail.language import Language, in_words, packs
from handrail.machine.snapshot import Snapshot
from handrail.runtime import callbacks, consulting, results
from handrail.runtime.incoming import Incoming
from handrail.runtime.notebook import Notebook, Said
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger, Turn
from handrail.store.record import Record
from handrail.store.store import Store
from handrail.tools import execution
from handrail.tools.execution import Executor
from handrail.understanding.intents import Intents
from handrail.understanding.manuals import Manuals
from handrail.understanding.model import Model, Prompt
from handrail.understanding.model.replies import Parsed
from handrail.understanding.scene import Scene
from handrail.understanding.situation import Situation
from handrail.understanding.words import words
from retrieval import RetrievalError

if TYPE_CHECKING:
    from langchain_core.retrievers import BaseRetriever

    from handrail.runtime.webhook import Webhook
    from retrieval import Index, Recollection

_SEARCHED, _RECALLED = 12, 3
"""Notes of long-term memory. More are searched than kept, as some only ask."""
log = logging.getLogger("handrail")


def _only_asks(language: Language, note: str, query: str) -> bool:
    """An earlier request to recall, or this same question, matches best and tells nothing."""
    is_alike = language.has(note, "memory_cues") or words(note) == words(query)
    return is_alike and all(c.is_asked or c.is_question for c in clauses.split(language, note))


@dataclass
class Services:
    blueprint: Blueprint
    store: Store
    home: Path
    model: Model | None
    retriever: "BaseRetriever | None"
    clock: Callable[[], datetime]
    remembers: bool
    execute: Executor = execution.execute
    """Replaced in tests of an agent, where outcomes are forced."""
    webhook: "Webhook | None" = None

    def now(self) -> datetime:
        """In the agent's zone. A clock without a zone is taken to be in it."""
        moment, name = self.clock(), self.blueprint.definition.timezone
        if name is None:
            return moment if moment.tzinfo else moment.astimezone()
        zone = ZoneInfo(name)
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    @cached_property
    def manuals(self) -> Manuals:
        knowledge = self.blueprint.definition.knowledge

        def index() -> "Index":
            return settings.index(self.blueprint.folder / str(knowledge), self.home)

        readers = self.blueprint.definition.knowledge_access
        return Manuals(index if knowledge else None, self.retriever, readers)

    @cached_property
    def memory(self) -> Notebook:
        memory = retrieval.Memory(
            self.home,
            self.blueprint.definition.name,
            chroma_url=settings.chroma(),
            embeddings=settings.embeddings(),
        )
        return Notebook(memory, self.store)

    @cached_property
    def intents(self) -> Intents:
        flows = self.blueprint.definition.flows
        return Intents(
            {
                name: [*flows[name].examples, flows[name].description or in_words(name)]
                for name in self.blueprint.startable
            }
        )

    def language(self, code: str) -> str:
        spoken = self.blueprint.definition.spoken
        if (found := packs.among(code, spoken)) is None:
            raise InputError(f"This agent does not speak {code!r}. {suggest(code, spoken)}")
        return found

    def trigger(self, message: Incoming) -> Trigger:
        return Trigger(
            text=message.text or "",
            pressed=() if message.choice is None else message.pressed,
            language=message.language and self.language(message.language),
            history=message.history,
            seen=message.seen,
            spoken=message.spoken,
            message_id=message.message_id,
            request=message.message_id and f"message {message.message_id}",
        )

    def turn(self, record: Record, trigger: Trigger, *, hosted: bool = False) -> Turn:
        scene = Scene(self.blueprint, self.now(), record.user, spoken=trigger.spoken)
        return Turn(trigger, scene, record, self.now, self.execute, hosted=hosted)

    def situation(self, turn: Turn, thread: Thread, snapshot: Snapshot | None = None) -> Situation:
        @cache
        def recall(query: str) -> "Sequence[Recollection]":
            user, now = turn.record.user, turn.scene.now
            if user is None or turn.private or self.blueprint.definition.memory is False:
                return ()
            try:
                found = self.memory.recall(
                    user, query, now=now, exclude=turn.record.id, k=_SEARCHED
                )
            except RetrievalError as error:
                log.warning("Long-term memory cannot be read: %s", error)
                return ()
            language = self.blueprint.language
            return [note for note in found if not _only_asks(language, note.text, query)][
                :_RECALLED
            ]

        return Situation(
            turn.scene,
            snapshot or thread.snapshot,
            self.manuals,
            thread.history,
            thread.earlier,
            thread.question,
            cache(lambda: results.returned(turn, thread.snapshot)),
            recall,
            turn.lookups,
            self.model.context if self.model else 0,
            thread.is_language_given,
            partial(callbacks.retriever_run, turn),
            thread.last_flow,
        )

    def remember(self, turn: Turn) -> None:
        user, text = turn.record.user, turn.message
        if user and text and turn.memorable and self.remembers:
            try:
                said = Said(user, turn.record.conversation, turn.record.id, text, turn.scene.now)
                self.memory.remember(said)
            except RetrievalError as error:
                log.warning("Long-term memory cannot be written: %s", error)

    def may_consult(self, turn: Turn) -> bool:
        """A model that has failed is not waited for a second time in one turn."""
        return self.model is not None and not turn.private and not turn.model_failed

    def consult(self, turn: Turn, purpose: str, prompt: Prompt, schema: type[Parsed]) -> Parsed:
        assert self.model is not None
        return consulting.consult(self.model, turn, purpose, prompt, schema)

    def close(self) -> None:
        if self.webhook:
            self.webhook.close()
        for server in self.blueprint.servers.values():
            server.close()
        for name in ("manuals", "memory"):
            if opened := vars(self).pop(name, None):
                opened.close()
        self.store.close()
