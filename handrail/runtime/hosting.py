"""A turn that someone else's LangGraph runs. Any worker can run any of its nodes.

All that the next node needs goes through the graph's state, except the secrets.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config
from pydantic import TypeAdapter, ValidationError

from handrail.errors import InputError, StoreError
from handrail.machine.snapshot import Snapshot
from handrail.runtime import ledger, lifecycle, messages, replicas
from handrail.runtime import thread as threads
from handrail.runtime.effects import carry_out
from handrail.runtime.messages import Burst
from handrail.runtime.services import Services
from handrail.runtime.state import Working
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger, Turn
from handrail.store.record import Unsaved
from handrail.understanding.manuals import Lookup
from handrail.understanding.situation import LookupKey

SECRET_SECONDS = 3600
"""After this long, the secrets of a turn that its host left between two nodes are dropped."""
PAUSE_SECONDS = 5
"""A longer gap between two nodes is an interrupt, during which facts may have expired."""


def saver_of(config: RunnableConfig) -> Any:
    """The checkpointer of the graph that runs this node."""
    return config.get("configurable", {}).get("__pregel_checkpointer")


@dataclass(frozen=True)
class _Handover:
    name: str
    conversation: str
    at: float
    turns: int
    length: int
    """Of the ledger, with the entries that are not saved yet."""
    unsaved: list[Unsaved]
    progress: dict[str, Any]
    heard: Snapshot | None
    has_moved: bool
    model_failed: bool
    pressed: list[str]
    elapsed: float
    is_unread: bool
    has_secrets: bool


@dataclass(frozen=True, repr=False)
class _Held:
    """What stays in this process. The lookups only save searching again."""

    secrets: dict[str, Any]
    forms: list[str]
    lookups: dict[LookupKey, Lookup]
    until: float


_adapter = TypeAdapter(_Handover)


def _burst(state: Working) -> Burst:
    said: list[BaseMessage] = list(state.get("messages", ()))
    # A front end may name its customer, who is the one that spoke first.
    people = (each for each in (*filter(messages.is_heard, said), *said) if each.type == "human")
    first = next((each.name for each in people), None)
    names = (*messages.CUSTOMER_NAMES, first)
    if not said or not messages.is_customers(said[-1], names):
        raise InputError("The last of `messages` must be the customer's.")
    if messages.is_heard(said[-1]):
        raise InputError("The customer's message was not kept, or has been read. Send it again.")
    return messages.latest(said, names, messages.is_heard)


def heard(state: Working, turn: Turn) -> list[Any]:
    """The host has put the raw messages in its state. The same ids replace them."""
    return _burst(state).cut(turn.message or "…")


def _refuse_forgetting(config: RunnableConfig) -> None:
    """LangGraph gives a subgraph a new namespace for each run, unless `checkpointer=True`."""
    *parents, _ = config["configurable"].get("checkpoint_ns", "").split("|")
    if any(":" in parent for parent in parents):
        raise InputError(
            "Inside another graph, this graph would forget its conversation after every turn. "
            "Use `agent.subgraph` as the node."
        )


class Host:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._held: dict[str, _Held] = {}

    def _trigger(self, state: Working) -> Trigger:
        burst, saved = _burst(state), state.get("saved")
        agent = self._services.blueprint.definition.name
        seen = burst.seen(agent, lambda: threads.load(saved).question if saved else "")
        return self._services.trigger(burst.incoming("hosted", None, None, seen))

    @contextmanager
    def begin(self, state: Working) -> Iterator[Turn]:
        config, services = get_config(), self._services
        _refuse_forgetting(config)
        replicas.check(services.store, saver_of(config))
        for name, held in list(self._held.items()):
            # A new message ends the turn that an interrupt left.
            if held.until < time.monotonic() or name in state.get("turn", ""):
                self._held.pop(name, None)
        trigger = self._trigger(state)
        conversation = str(config["configurable"].get("thread_id") or uuid.uuid4().hex)
        with services.store.locked(conversation) as record:
            yield services.turn(record, trigger, hosted=True)

    def hand_over(self, turn: Turn) -> str:
        record, until = turn.record, time.monotonic() + SECRET_SECONDS
        if turn.secrets or turn.secret_forms or turn.lookups:
            self._held[turn.name] = _Held(turn.secrets, turn.secret_forms, turn.lookups, until)
        handover = _Handover(
            turn.name,
            record.conversation,
            turn.scene.timestamp,
            record.turns,
            record.length,
            record.portable(),
            turn.progress(),
            turn.heard,
            turn.has_moved,
            turn.model_failed,
            list(turn.trigger.pressed),
            turn.elapsed,
            is_unread=turn.unread is not None,
            has_secrets=bool(turn.secrets),
        )
        return _adapter.dump_json(handover).decode()

    @contextmanager
    def resume(self, state: Working, thread: Thread) -> Iterator[tuple[Turn, Thread]]:
        """The thread that it gives may have moved on from the one in the state."""
        left, services = _read(state["turn"]), self._services
        with services.store.locked(left.conversation) as record:
            turn = services.turn(record, Trigger(), hosted=True)
            turn.restore(left.progress, left.pressed)
            turn.name, turn.heard, turn.has_moved = left.name, left.heard, left.has_moved
            turn.model_failed, turn.earlier_seconds = left.model_failed, left.elapsed
            turn.unread = self._trigger(state) if left.is_unread else None
            held = self._held.pop(left.name, None)
            if held and held.until > time.monotonic():
                turn.secrets, turn.secret_forms = held.secrets, held.forms
                turn.lookups = held.lookups
            yield turn, self._caught_up(turn, thread, left)

    def _caught_up(self, turn: Turn, thread: Thread, left: _Handover) -> Thread:
        record, saved = turn.record, left.length - len(left.unsaved)
        if record.length < saved or record.turns < left.turns:
            replicas.warn_of_gap()
        since = record.steps(after=saved) if record.length > saved else []
        # This node has run before, and the host did not get its result.
        has_claimed = any(step.kind == ledger.Claimed.kind for step in since)
        if has_claimed and record.pending and record.turns == left.turns:
            turn.secrets = {}
            return lifecycle.recover(self._services, turn)
        record.append_missing(left.unsaved, since)
        lifecycle.prepare(self._services, turn, thread)
        if has_claimed:
            return thread  # unchanged, it makes the same call, whose result the ledger has
        if left.has_secrets and not turn.secrets:
            thread.snapshot = turn.machine.forget_secrets(thread.snapshot)
        if turn.scene.timestamp - left.at > PAUSE_SECONDS:
            carry_out(self._services, turn, thread, turn.machine.lapse(thread.snapshot))
        return thread


def _read(text: str) -> _Handover:
    try:
        return _adapter.validate_json(text)
    except ValidationError:
        raise StoreError(
            "This turn was begun by another version of Handrail. Send its message again."
        ) from None
