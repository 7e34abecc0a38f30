"""The agent as Python code uses it."""

import asyncio
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import copy_context
from datetime import datetime, timedelta
from functools import cached_property, partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from handrail.definition import loader
from handrail.definition.models import Definition
from handrail.errors import InputError, suggest
from handrail.runtime import actions, callbacks
from handrail.runtime.assembly import assemble
from handrail.runtime.graph import Graph, compile_graph
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.runtime.subgraph import Subgraph
from handrail.store.step import Step
from handrail.tools import background

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import Runnable, RunnableConfig
    from langgraph.checkpoint.base import BaseCheckpointSaver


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
        self._engine = assemble(blueprint, model, store, checkpointer, retriever, clock)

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
        loaded._engine = assemble(loader.load(agent), model, store, checkpointer, retriever, clock)
        return loaded

    @property
    def graph(self) -> Graph:
        """The compiled LangGraph, with this agent's checkpointer."""
        return self._engine.graph

    @cached_property
    def hosted_graph(self) -> Graph:
        """The same graph with no checkpointer, for a host that brings its own, such as Studio."""
        return compile_graph(self._engine.services, None)

    @cached_property
    def subgraph(self) -> "Runnable[Any, dict[str, Any]]":
        """A node for your own graph. It answers `messages`, in the conversation `thread_id`."""
        return Subgraph(self._engine)

    def retriever(self, state: str | None = None, k: int = 3) -> "BaseRetriever":
        """The manuals as a LangChain retriever: what any customer may read, or a state's scope."""
        services = self._engine.services
        nodes, index = services.blueprint.nodes, services.manuals.index()
        if state is not None and state not in nodes:
            raise InputError(f"There is no state {state!r}. {suggest(state, nodes)}")
        if index is None:
            raise InputError(
                "This agent has no index: it names no `knowledge`, or has a retriever."
            )
        scope = nodes[state].scope if state else ()
        return index.retriever(scope, k, services.manuals.access.at(scope))

    def send(
        self,
        conversation: str,
        text: str | None = None,
        *,
        choice: str | Sequence[str] | None = None,
        user: str | None = None,
        message_id: str | None = None,
        language: str | None = None,
        config: "RunnableConfig | None" = None,
    ) -> Reply:
        """Takes one turn, on a text or on the id of one of the last reply's `choices`.

        A `message_id` that was seen before gets the stored reply. `language` holds from now on.
        `config` gives the turn its callbacks, tags, metadata, `run_name` and `run_id`.
        """
        return self._send(
            Incoming(
                conversation, text, user, message_id=message_id, choice=choice, language=language
            ),
            config,
        )

    def _send(self, message: Incoming, config: "RunnableConfig | None") -> Reply:
        with callbacks.given(config):
            return self._engine.send(message)

    async def asend(
        self,
        conversation: str,
        text: str | None = None,
        *,
        choice: str | Sequence[str] | None = None,
        user: str | None = None,
        message_id: str | None = None,
        language: str | None = None,
        config: "RunnableConfig | None" = None,
    ) -> Reply:
        # asyncio's own executor has a few threads for each core, and a turn mostly waits.
        message = Incoming(
            conversation, text, user, message_id=message_id, choice=choice, language=language
        )
        turn = background.start(partial(copy_context().run, self._send, message, config), {})
        reply: Reply = await asyncio.wrap_future(turn)
        return reply

    def signal(
        self,
        conversation: str,
        event: str,
        *,
        request: str | None = None,
        message_id: str | None = None,
    ) -> Reply:
        """An outside event, for one of a reply's `waiting`, or else the oldest that takes it.

        `resume` ends a handoff.
        """
        action = actions.signal(event, request=request)
        return self._engine.act(conversation, action, message_id=message_id)

    def tick(self) -> list[Reply]:
        """Fires the timers that are due. The replies are the caller's to deliver.

        Where a webhook is set, it also sends what is due to that, these replies included.
        """
        return self._engine.tick()

    def settle(
        self,
        conversation: str,
        outcome: str,
        fields: Mapping[str, object] | None = None,
        *,
        key: str | None = None,
        message_id: str | None = None,
    ) -> Reply:
        """Says how an `unknown` write ended, by default the oldest: an outcome, or `error`."""
        action = actions.settle(outcome, fields or {}, key)
        return self._engine.act(conversation, action, message_id=message_id)

    def undo(
        self, conversation: str, to: str | None = None, *, message_id: str | None = None
    ) -> Reply:
        """Takes back the latest write, or all from the state `to` on, without asking."""
        return self._engine.act(conversation, actions.undo(to), message_id=message_id)

    def redo(self, conversation: str, *, message_id: str | None = None) -> Reply:
        """Asks again for what was just undone. Its checks and confirmations run again."""
        return self._engine.act(conversation, actions.REDO, message_id=message_id)

    def steps(self, conversation: str, *, personal: bool = False) -> list[Step]:
        """The ledger. Values of personal slots are masked unless `personal` is true."""
        return self._engine.steps(conversation, personal=personal)

    def verify(self, conversation: str) -> int:
        """Checks the ledger's hash chain, and returns its length. Raises StoreError if broken."""
        return self._engine.verify(conversation)

    def erase(
        self,
        conversation: str | None = None,
        *,
        user: str | None = None,
        older_than: timedelta | None = None,
    ) -> int:
        """Erases one conversation, all of one user's, or all that have been idle for so long."""
        return self._engine.erase(conversation, user, older_than)

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
