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
from handrail.errors import HandrailError, InputError, StoreError, suggest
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
from retrieval import RetrievalError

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
        blueprint = loader.build(definition, loader.named(tools))
        self._assemble(blueprint, model, store, checkpointer, retriever, clock)

    def _assemble(
        self,
        blueprint: Blueprint,
        model: "BaseChatModel | str | None",
        store: str | PathLike[str] | None,
        checkpointer: "BaseCheckpointSaver[Any] | None",
        retriever: "BaseRetriever | None",
        clock: Callable[[], datetime] | None,
    ) -> None:
        home, chat = settings.home(), settings.model() if model is None else model
        url = settings.store_url() if store is None else str(store)
        self._store = Store(database.connect(url, home), blueprint.definition.name, settings.key())
        self._checkpointer = checkpointer
        # Long-term memory is not encrypted, so beside a key it has to be asked for.
        self._remembers = not settings.key() or "memory" in blueprint.definition.model_fields_set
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
        loaded = cls.__new__(cls)
        loaded._assemble(loader.load(agent), model, store, checkpointer, retriever, clock)
        return loaded

    @cached_property
    def graph(self) -> Graph:
        """The compiled LangGraph, with this agent's checkpointer."""
        return compile_graph(self._services, self._checkpointer or Checkpointer(self._store))

    @cached_property
    def hosted_graph(self) -> Graph:
        """The same graph with no checkpointer, for a host that brings its own, such as Studio."""
        return compile_graph(self._services, None)

    def retriever(self, state: str | None = None, k: int = 3) -> "BaseRetriever":
        """The manuals as a LangChain retriever: all of them, or the scope of `flow.STATE`."""
        nodes, index = self._services.blueprint.nodes, self._services.manuals.index()
        if state is not None and state not in nodes:
            raise InputError(f"There is no state {state!r}. {suggest(state, nodes)}")
        if index is None:
            raise InputError(
                "This agent has no index: it names no `knowledge`, or has a retriever."
            )
        return index.retriever(nodes[state].scope if state else (), k)

    def _run(self, turn: Turn, *, seen: bool = True) -> Reply:
        """Unless the reply will be `seen`, the next turn says it and asks its question again."""
        names = {"thread_id": turn.record.conversation, RECORD: turn.record}
        if self._checkpointer:
            del names[RECORD]
        self.graph.invoke(
            {"messages": []}, {"configurable": names}, context=turn, durability="exit"
        )
        if not seen:
            turn.output.keep_unseen(turn.record)
        turn.record.save(turn.clock())
        if self._remembers:
            self._services.remember(turn)
        assert turn.output.reply is not None
        return turn.output.reply

    def _turn(self, record: Record, action: outside.Action | None = None) -> Turn:
        turn = self._services.turn(record)
        turn.outside, turn.output = action, Output.unseen(record).carried()
        return turn

    @contextmanager
    def _open(self, conversation: str, *, create: bool = False) -> Iterator[Record]:
        """Locks a conversation and finishes its interrupted turn."""
        with self._store.locked(_identifier("conversation", conversation)) as record:
            if not create and not record.exists and not self._checkpointer:
                raise InputError(f"There is no conversation {conversation!r}.")
            if record.pending:
                self._run(self._turn(record), seen=False)
            yield record

    def _fire_timers(self, record: Record) -> None:
        now = self._services.now().timestamp()
        while record.due is not None and record.due <= now:
            self._run(self._turn(record, outside.timer), seen=False)

    def _take_unseen(self, record: Record, *, seen: bool = True) -> Reply:
        unseen = Output.unseen(record)
        record.unseen = unseen.finishes = None
        if not seen:
            unseen.keep_unseen(record)
        record.save(self._services.now(), with_checkpoint=False)
        assert unseen.reply is not None
        return unseen.reply

    def _act(
        self, conversation: str, action: outside.Action, name: str = "", *, seen: bool = True
    ) -> Reply:
        with self._open(conversation) as record:
            if name and Output.unseen(record).finishes == name:
                # This repeats a call that was interrupted. Acting again would undo a second
                # write, or settle one that nobody has looked at.
                return self._take_unseen(record, seen=seen)
            self._fire_timers(record)
            turn = self._turn(record, action)
            turn.request = name or None
            return self._run(turn, seen=seen)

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
        with self._open(conversation, create=True) as record:
            if user is not None and record.user not in (None, user):
                raise InputError(f"The conversation {conversation!r} belongs to another user.")
            request = message_id and f"message {message_id}"
            if request and Output.unseen(record).finishes == request:
                return self._take_unseen(record)
            if request and (replies := record.find(request)):
                return Reply.from_json(replies[0].details["reply"])
            record.user = record.user or user
            self._fire_timers(record)
            turn = self._turn(record)
            turn.raw, turn.message_id, turn.request = text, message_id, request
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
        return self._act(
            conversation, outside.signal(_identifier("event", event)), f"signal {event}"
        )

    def tick(self) -> list[Reply]:
        """Fires the timers that are due. The replies are the caller's to deliver."""
        replies = []
        for conversation in self._store.due(self._services.now()):
            try:
                with self._open(conversation) as record:
                    self._fire_timers(record)
                    if record.unseen:
                        replies.append(self._take_unseen(record))
            except HandrailError as error:
                # An id can be personal, and errors quote it.
                cause = str(error).replace(repr(conversation), "a conversation")
                log.warning("A timer could not fire, and stays due: %s", cause)
        return replies

    def settle(self, conversation: str, outcome: str, /, **fields: object) -> Reply:
        """Says how the oldest `unknown` write ended: one of its tool's outcomes, or `error`."""
        return self._act(conversation, outside.settle(outcome, fields), f"settle {outcome}")

    def undo(self, conversation: str, to: str | None = None) -> Reply:
        """Takes back the latest write, or all from the state `to` on, without asking."""
        return self._act(conversation, outside.undo(to), f"undo {to}")

    def redo(self, conversation: str) -> Reply:
        """Asks again for what was just undone. Its checks and confirmations run again."""
        return self._act(conversation, outside.redo, "redo")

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
        if older_than is not None and older_than < timedelta():
            raise InputError("An age cannot be negative.")
        before = None if older_than is None else self._services.now() - older_than
        if before:
            chosen = self._store.idle_since(before)
        elif user is not None:
            chosen = self._store.of_user(_identifier("user", user))
        else:
            chosen = [_identifier("conversation", conversation)]
        try:
            erased = sum(self._store.erase(name, before, self._forget) for name in chosen)
            if user is not None or before:
                self._services.memory.forget(user=user, before=before)
        except RetrievalError as error:
            raise StoreError(f"The erasure is not complete, so repeat it. {error}") from None
        self._store.scrub()
        return erased

    def _forget(self, record: Record) -> None:
        if record.user is not None:
            self._services.memory.forget(user=record.user, conversation=record.id)
        if self._checkpointer:
            self._checkpointer.delete_thread(record.conversation)

    def close(self) -> None:
        self._services.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
