"""The agent as one node of someone else's graph.

It is no nested graph, because LangGraph would checkpoint and trace its raw input, and would keep
the conversation where no lock, timer or operator reaches it. It takes a turn as `send` does.
"""

import asyncio
import threading
import uuid
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable, RunnableConfig, ensure_config

from handrail.errors import InputError
from handrail.runtime import callbacks, hosting, ledger, messages, replicas
from handrail.runtime.engine import Engine
from handrail.runtime.graph import UNDERSTAND
from handrail.runtime.incoming import identifier
from handrail.runtime.state import Readable, storable
from handrail.slots import MASK
from handrail.store.checkpointer import Checkpointer
from handrail.store.record import Record
from handrail.tools import background

_RUNS_KEPT = 10_000


def _last(said: Sequence[BaseMessage], names: Sequence[str | None]) -> int | None:
    places = reversed(range(len(said)))
    return next((place for place in places if messages.is_customers(said[place], names)), None)


def _surrounding(names: Mapping[str, Any]) -> list[BaseMessage]:
    """The parent's own `messages`. A `Send` or a tool can give a node others."""
    with suppress(KeyError, InputError):
        return messages.listed(names["__pregel_read"](["messages"])["messages"])
    return []


def _relay(names: Mapping[str, Any]) -> Callable[[dict[str, Any]], None] | None:
    """For a parent that streams updates with `subgraphs=True`."""
    stream = names.get("__pregel_stream")
    if stream is None or "updates" not in stream.modes:
        return None
    namespace = tuple(names["checkpoint_ns"].split("|"))

    def relay(updates: dict[str, Any]) -> None:
        for node, update in updates.items():
            shown = {name: update[name] for name in Readable.__annotations__ if name in update}
            stream((namespace, "updates", {node: shown}))

    return relay


def _legible(record: Record, message_id: str, after: int) -> str | None:
    """The message as the ledger has it."""
    received = ledger.only(ledger.Received, record.steps(after))
    return next((each.text for each in received if each.message_id == message_id), None)


class Subgraph(Runnable[Any, dict[str, Any]]):
    """It starts no run of its own, since callbacks would be given that run's raw input."""

    def __init__(self, engine: Engine) -> None:
        self._engine, self._agent = engine, engine.services.blueprint.definition.name
        self.name = messages.speaker(self._agent)
        self._runs: OrderedDict[str, object] = OrderedDict()
        """For each conversation, the parent's run in which the agent last spoke."""
        self._noting = threading.Lock()

    def invoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> dict[str, Any]:
        config = ensure_config(config)
        names = config["configurable"]
        record = self._record(config)
        user = names.get("langgraph_auth_user_id") or names.get("user_id")
        # A server without authentication gives an empty one.
        user = None if user in (None, "") else str(user)
        customers = (*messages.CUSTOMER_NAMES, user)
        said, is_relayed = self._said(input, names, customers)
        if (last := _last(said, customers)) is None:
            raise InputError(
                "`messages` has none of the customer's: a HumanMessage with no `name`, or with "
                "the `user_id` as its name. Any other name marks a model's words."
            )
        answers = [each for each in said[last:] if messages.is_reply(each, self._agent)]
        if answers and not said[last].id:
            return {"messages": answers[-1:]}

        def was_heard(message: BaseMessage) -> bool:
            # With no id, it can only have gone without a reply while a person had the conversation.
            if not message.id:
                return record.status == "handed_off"
            return bool(record.find(f"message {message.id}"))

        def question() -> str:
            return thread.question if (thread := self._engine.thread(record)) else ""

        burst = messages.latest(said[: last + 1], customers, was_heard)
        message_id = said[last].id or uuid.uuid4().hex
        run = getattr(names.get("__pregel_runtime"), "control", None)
        # A customer cannot have answered a question within the very run that asked it.
        is_doubted = is_relayed or (run is not None and self._runs.get(record.conversation) is run)
        seen = "" if is_doubted else burst.seen(self._agent, question)
        message = burst.incoming(record.conversation, user, message_id, seen)
        with callbacks.given(config):
            reply = self._engine.send(message, on_step=_relay(names))
        if (legible := _legible(record, message_id, record.length)) is not None:
            self._note(record.conversation, run)
        else:
            legible = _legible(record, message_id, 0)
        update: list[BaseMessage] = []
        if legible and MASK in legible and message.text not in (None, legible):
            # The same ids replace the raw messages in the parent's state.
            update += [each for each in burst.cut(legible) if each.id]
        if reply.text:
            identity = messages.reply_id(self._agent, message_id)
            update.append(AIMessage(reply.text, id=identity, name=self.name))
        return {"messages": update, "reply": storable(reply.to_json())}

    async def ainvoke(
        self, input: Any, config: RunnableConfig | None = None, **_: Any
    ) -> dict[str, Any]:
        turn = background.start(partial(copy_context().run, self.invoke, input, config), {})
        update: dict[str, Any] = await asyncio.wrap_future(turn)
        return update

    def _record(self, config: RunnableConfig) -> Record:
        if (thread := config["configurable"].get("thread_id")) is None:
            raise InputError(
                "`agent.subgraph` needs to know the conversation. Run your graph with "
                '{"configurable": {"thread_id": …}}, also if it has no checkpointer.'
            )
        conversation, saver = identifier("thread_id", str(thread)), self._engine.saver
        parents = hosting.saver_of(config)
        is_shared = parents is saver
        if parents is not None and not is_shared and not isinstance(saver, Checkpointer):
            # Two savers can have one database.
            found = saver.get({"configurable": {"thread_id": conversation}})
            is_shared = bool(found and f"branch:to:{UNDERSTAND}" not in found["channel_versions"])
        if is_shared:
            raise InputError(
                "The agent and your graph would overwrite each other's checkpoints. Load the "
                "agent without `checkpointer`, so that it keeps its own in its store."
            )
        replicas.check(self._engine.store, parents)
        return self._engine.store.read(conversation)

    def _said(
        self, state: Any, names: Mapping[str, Any], customers: Sequence[str | None]
    ) -> tuple[list[BaseMessage], bool]:
        """The messages to answer, and whether they are someone's retelling of the customer's."""
        given = state.get("messages") if isinstance(state, Mapping) else None
        if (given := getattr(state, "messages", given)) is None:
            raise InputError("`agent.subgraph` reads `messages`, and this state has none.")
        said, around = messages.listed(given), _surrounding(names)
        # Where nobody has spoken since the agent, the node itself has fetched the answer.
        if not around or messages.is_reply(around[-1], self._agent):
            return said, False
        ours, theirs = _last(said, customers), _last(around, customers)
        if ours is None or theirs is None or said[ours].text != around[theirs].text:
            return said, True
        return (around if len(around) > len(said) else said), False

    def _note(self, conversation: str, run: object) -> None:
        with self._noting:
            self._runs[conversation] = run
            self._runs.move_to_end(conversation)
            if len(self._runs) > _RUNS_KEPT:
                self._runs.popitem(last=False)
