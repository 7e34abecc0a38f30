"""The agent as Python code uses it."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from handrail import settings
from handrail.definition import loader
from handrail.definition.blueprint import Blueprint
from handrail.definition.models import Definition
from handrail.errors import HandrailError, InputError
from handrail.runtime import listening, outside, privacy
from handrail.runtime.graph import Graph, compile_graph
from handrail.runtime.reply import Reply
from handrail.runtime.services import Services
from handrail.runtime.turn import Output, Turn
from handrail.store import database
from handrail.store.checkpointer import RECORD, Checkpointer
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.store.store import Store
from handrail.understanding.model import DEFAULT_TIMEOUT, Model

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.retrievers import BaseRetriever
    from langgraph.checkpoint.base import BaseCheckpointSaver

MAX_ID_CHARACTERS = 256
log = logging.getLogger("handrail")


def _identifier(what: str, value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_ID_CHARACTERS:
        raise InputError(f"`{what}` must be text of 1 to {MAX_ID_CHARACTERS} characters.")
    if not value.isprintable():
        raise InputError(f"`{what}` must not have control characters in it.")
    return value


def _model_timeout() -> float:
    given = settings.model_timeout()
    try:
        return float(given or DEFAULT_TIMEOUT)
    except ValueError:
        raise InputError(f"HANDRAIL_MODEL_TIMEOUT is {given!r}, not a number of seconds.") from None


class Agent:
    """Safe to share between threads. Any number of processes can share one store."""

    def __init__(
        self,
        definition: Definition,
        tools: Iterable[Any] = (),
        *,
        model: "BaseChatModel | str | None" = None,
        store: str | PathLike[str] | None = None,
        checkpointer: "BaseCheckpointSaver[Any] | None" = None,
        retriever: "BaseRetriever | None" = None,
        clock: Callable[[], datetime] | None = None,
    ) -> None:
        """`tools` stands for tools.py: tools, predicates, validators and slot types."""
        blueprint = (
            definition
            if isinstance(definition, Blueprint)
            else loader.build(definition, loader.named(tools))
        )
        home, chat = settings.home(), settings.model() if model is None else model
        url = settings.store_url() if store is None else str(store)
        self._store = Store(database.connect(url, home), blueprint.definition.name, settings.key())
        self._checkpointer = checkpointer
        self._services = Services(
            blueprint,
            self._store,
            home,
            Model(chat, _model_timeout()) if chat else None,
            retriever,
            clock or (lambda: datetime.now().astimezone()),
        )

    @classmethod
    def load(
        cls,
        agent: str | PathLike[str],
        *,
        model: "BaseChatModel | str | None" = None,
        store: str | PathLike[str] | None = None,
        checkpointer: "BaseCheckpointSaver[Any] | None" = None,
        retriever: "BaseRetriever | None" = None,
        clock: Callable[[], datetime] | None = None,
    ) -> Self:
        """`agent` is a folder with an agent.yaml, or the name of a bundled agent."""
        blueprint: Any = loader.load(agent)
        return cls(
            blueprint,
            model=model,
            store=store,
            checkpointer=checkpointer,
            retriever=retriever,
            clock=clock,
        )

    @cached_property
    def graph(self) -> Graph:
        """The compiled LangGraph, with this agent's checkpointer."""
        return compile_graph(self._services, self._checkpointer or Checkpointer(self._store))

    @cached_property
    def hosted_graph(self) -> Graph:
        """The same graph with no checkpointer, for a host that brings its own, such as Studio."""
        return compile_graph(self._services, None)

    def _run(self, turn: Turn) -> Reply:
        names = {"thread_id": turn.record.conversation, RECORD: turn.record}
        if self._checkpointer:
            del names[RECORD]
        self.graph.invoke(
            {"messages": []}, {"configurable": names}, context=turn, durability="exit"
        )
        turn.record.save(turn.clock())
        self._services.remember(turn)
        assert turn.output.reply is not None
        return turn.output.reply

    @contextmanager
    def _open(self, conversation: str, *, create: bool = False) -> Iterator[tuple[Record, Output]]:
        """Locks a conversation and finishes its interrupted turn, whose words nobody has seen."""
        with self._store.locked(_identifier("conversation", conversation)) as record:
            if not create and not record.exists and not self._checkpointer:
                raise InputError(f"There is no conversation {conversation!r}.")
            unseen = Output()
            if record.pending:
                unseen = self._unprompted(record, None, unseen)
            yield record, unseen

    def _unprompted(self, record: Record, action: outside.Action | None, before: Output) -> Output:
        turn = self._services.turn(record)
        turn.outside, turn.output = action, before.carried()
        self._run(turn)
        return turn.output

    def _fire_timers(self, record: Record, unseen: Output) -> Output:
        now = self._services.now().timestamp()
        while record.due is not None and record.due <= now:
            unseen = self._unprompted(record, outside.timer, unseen)
        return unseen

    def _act(self, conversation: str, action: outside.Action) -> Reply:
        with self._open(conversation) as (record, unseen):
            turn = self._services.turn(record)
            turn.output = self._fire_timers(record, unseen).carried()
            turn.outside = action
            return self._run(turn)

    def send(
        self,
        conversation: str,
        text: str,
        *,
        user: str | None = None,
        message_id: str | None = None,
    ) -> Reply:
        """Takes one turn. A `message_id` that was seen before gets the stored reply."""
        listening.checked(text)
        for what, value in (("user", user), ("message_id", message_id)):
            if value is not None:
                _identifier(what, value)
        with self._open(conversation, create=True) as (record, unseen):
            if user is not None and record.user not in (None, user):
                raise InputError(f"The conversation {conversation!r} belongs to another user.")
            if message_id is not None and (replies := record.find(f"message {message_id}")):
                return Reply.from_json(replies[0].details["reply"])
            record.user = record.user or user
            unseen = self._fire_timers(record, unseen)
            turn = self._services.turn(record)
            turn.raw, turn.message_id = text, message_id
            turn.output = unseen.carried()
            return self._run(turn)

    async def asend(
        self,
        conversation: str,
        text: str,
        *,
        user: str | None = None,
        message_id: str | None = None,
    ) -> Reply:
        return await asyncio.to_thread(
            self.send, conversation, text, user=user, message_id=message_id
        )

    def signal(self, conversation: str, event: str) -> Reply:
        """An outside event, for the oldest run that waits for it. `resume` ends a handoff."""
        return self._act(conversation, outside.signal(_identifier("event", event)))

    def tick(self) -> list[Reply]:
        """Fires the timers that are due. The replies are the caller's to deliver."""
        replies = []
        for conversation in self._store.due(self._services.now()):
            try:
                with self._open(conversation) as (record, unseen):
                    if reply := self._fire_timers(record, unseen).reply:
                        replies.append(reply)
            except HandrailError as error:
                log.warning("A timer could not fire, and stays due: %s", error)
        return replies

    def settle(self, conversation: str, outcome: str, /, **fields: object) -> Reply:
        """Says how the oldest `unknown` write ended: one of its tool's outcomes, or `error`."""
        return self._act(conversation, outside.settle(outcome, fields))

    def undo(self, conversation: str, to: str | None = None) -> Reply:
        """Takes back the latest write, or all from the state `to` on, without asking."""
        return self._act(conversation, outside.undo(to))

    def redo(self, conversation: str) -> Reply:
        """Asks again for what was just undone. Its checks and confirmations run again."""
        return self._act(conversation, outside.redo)

    def steps(self, conversation: str, *, personal: bool = False) -> list[Step]:
        """The ledger. Values of personal slots are masked unless `personal` is true."""
        steps = self._store.read(_identifier("conversation", conversation)).steps()
        steps = [
            replace(step, details={k: v for k, v in step.details.items() if k != "reply"})
            if step.kind == "reply"
            else step
            for step in steps
        ]
        return steps if personal else privacy.without_personal(steps)

    def verify(self, conversation: str) -> int:
        """Checks the ledger's hash chain, and returns its length. Raises StoreError if broken."""
        with self._store.locked(_identifier("conversation", conversation)) as record:
            if not record.exists and not record.steps():
                raise InputError(f"There is no conversation {conversation!r}.")
            return record.verify()

    def erase(
        self,
        conversation: str | None = None,
        *,
        user: str | None = None,
        older_than: timedelta | None = None,
    ) -> int:
        """Erases one conversation, all of one user's, or all that have been idle for so long."""
        if sum(given is not None for given in (conversation, user, older_than)) != 1:
            raise InputError("Give exactly one of a conversation, a user and an age.")
        before = None if older_than is None else self._services.now() - older_than
        if before:
            chosen = self._store.idle_since(before)
        elif user is not None:
            chosen = self._store.of_user(_identifier("user", user))
        else:
            chosen = [_identifier("conversation", conversation)]
        erased = sum(self._erase(name, before) for name in chosen)
        if user is not None or before:
            self._services.memory.forget(user=user, before=before)
        self._store.scrub()
        return erased

    def _erase(self, conversation: str, before: datetime | None) -> bool:
        with self._store.locked(conversation) as record:
            if before and record.updated >= before.timestamp():
                return False
            # The record goes last, so that an erasure that fails halfway can be repeated.
            if record.user is not None:
                self._services.memory.forget(user=record.user, conversation=record.id)
            if self._checkpointer:
                self._checkpointer.delete_thread(conversation)
            self._store.delete(record)
            return record.exists

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
