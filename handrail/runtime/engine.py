"""Takes turns on stored conversations: locks one, finishes what was interrupted, runs the graph."""

import logging
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any

from handrail.definition.nodes import flow_of
from handrail.errors import HandrailError, InputError, NoConversationError, StoreError
from handrail.runtime import actions, callbacks, erasure, ledger, privacy, replicas, telemetry
from handrail.runtime import thread as threads
from handrail.runtime.actions import Action
from handrail.runtime.graph import Graph, compile_graph
from handrail.runtime.incoming import Incoming, identifier
from handrail.runtime.output import Output
from handrail.runtime.reply import Reply, reply_from_json
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger
from handrail.store.checkpointer import RECORD, Checkpointer
from handrail.store.port import BusyError
from handrail.store.record import Record
from handrail.store.step import Step

if TYPE_CHECKING:
    from langgraph.checkpoint.base import BaseCheckpointSaver

WHOLE_STATES = 100
_NO_INPUT: Any = {"messages": []}
log = logging.getLogger("handrail")


class Engine:
    def __init__(self, services: Services, checkpointer: "BaseCheckpointSaver[Any] | None") -> None:
        self.services, self.store, self._checkpointer = services, services.store, checkpointer
        self.saver = checkpointer or Checkpointer(self.store)
        replicas.check(self.store, checkpointer)
        self._parts: dict[str, Graph] = {}

    @cached_property
    def graph(self) -> Graph:
        return compile_graph(self.services, self.saver)

    def _graph_for(self, state: str | None) -> Graph:
        """Each step of LangGraph's costs more with every node, so a large agent runs in parts."""
        blueprint = self.services.blueprint
        if len(blueprint.nodes) <= WHOLE_STATES:
            return self.graph
        flow = flow_of(state if state in blueprint.nodes else next(iter(blueprint.nodes)))
        if flow not in self._parts:
            self._parts[flow] = compile_graph(self.services, self.saver, flow)
        return self._parts[flow]

    def warm_up(self) -> None:
        """Does what the first turn would, so that a store that cannot be used shows at once."""
        self.thread(self.store.read("warm-up"))
        self.services.intents.rank("hello")

    def _address(self, record: Record) -> Any:
        held = {} if self._checkpointer else {RECORD: record}
        return {"configurable": {"thread_id": record.conversation, **held}}

    def _run(self, record: Record, trigger: Trigger, *, delivered: bool) -> Reply:
        """Unless the reply will be `delivered`, the next turn says it and asks again."""
        turn = self.services.turn(record, trigger)
        turn.output = Output.unseen(record).carried()
        mode: Any = "updates" if trigger.on_step else []
        with telemetry.measure("turn", agent=self.services.blueprint.definition.name) as labels:
            while turn.output.reply is None:
                graph, address = self._graph_for(turn.beyond or record.state), self._address(record)
                # Unlike `invoke`, this does not gather the whole state after each step.
                for update in graph.stream(
                    _NO_INPUT, address, context=turn, stream_mode=mode, durability="exit"
                ):
                    if trigger.on_step:
                        trigger.on_step(update)
                callbacks.spend_run_id()
            if not delivered:
                turn.output.keep_unseen(record)
            record.save(turn.clock())
            self.services.remember(turn)
            labels.update(state=record.state or "", status=record.status)
        return turn.output.reply

    @contextmanager
    def _open(
        self, conversation: str, *, create: bool = False, wait: bool = True
    ) -> Iterator[Record]:
        with self.store.locked(identifier("conversation", conversation), wait=wait) as record:
            if not create and not record.exists and not self._checkpointer:
                raise NoConversationError(conversation)
            if record.pending:
                self._run(record, Trigger(), delivered=False)
            yield record

    def _fire_timers(self, record: Record) -> None:
        now = self.services.now().timestamp()
        while record.due is not None and record.due <= now:
            self._run(record, Trigger(act=actions.TIMER.act), delivered=False)

    def _take_unseen(self, record: Record, *, delivered: bool = True) -> Reply:
        unseen = Output.unseen(record)
        record.unseen = unseen.finishes = None
        if not delivered:
            unseen.keep_unseen(record)
        record.save(self.services.now(), with_checkpoint=False)
        assert unseen.reply is not None
        return unseen.reply

    def _repeated(
        self, record: Record, request: str, *, has_id: bool = True, delivered: bool = True
    ) -> Reply | None:
        """The reply, if the request came before. With no id, only an interrupted one counts."""
        if Output.unseen(record).finishes == request:
            return self._take_unseen(record, delivered=delivered)
        replies = ledger.only(ledger.Replied, record.find(request)) if has_id else []
        return reply_from_json(replies[0].reply) if replies and replies[0].reply else None

    def send(
        self,
        message: Incoming,
        listener: Callable[[str], None] | None = None,
        on_step: Callable[[dict[str, Any]], None] | None = None,
        *,
        delivered: bool = True,
    ) -> Reply:
        """`listener` gets each opening part of the reply's text as soon as it is certain."""
        trigger = replace(self.services.trigger(message), listener=listener, on_step=on_step)
        if message.prompts:
            trigger = replace(trigger, text=None, act=actions.prompt, prompts=True)
        with self._open(message.conversation, create=True) as record:
            if message.user is not None and record.user not in (None, message.user):
                raise InputError(
                    f"The conversation {message.conversation!r} belongs to another user."
                )
            if trigger.request and (reply := self._repeated(record, trigger.request)):
                return reply
            record.user = record.user or message.user
            if message.seen and (unseen := Output.unseen(record)).ends_with(message.seen):
                Output(follows_secret=unseen.follows_secret).keep_unseen(record)
            self._fire_timers(record)
            return self._run(record, trigger, delivered=delivered)

    def has_news(self, conversation: str) -> bool:
        """Whether a timer, an event or a person has something to tell the customer."""
        record = self.store.read(conversation)
        if record.due is not None and record.due <= self.services.now().timestamp():
            self.wake(conversation, delivered=False)
            record = self.store.read(conversation)
        unseen = Output.unseen(record)
        return bool(unseen.carried().parts) or unseen.asks_something_new

    def act(
        self,
        conversation: str,
        action: Action,
        *,
        delivered: bool = True,
        message_id: str | None = None,
    ) -> Reply:
        """A turn that no message starts."""
        request = action.name
        request += f" {identifier('message_id', message_id)}" if message_id else ""
        with self._open(conversation) as record:
            # Acting again would undo a second write, or settle one that nobody has looked at.
            if reply := self._repeated(
                record, request, has_id=bool(message_id), delivered=delivered
            ):
                return reply
            if (
                record.status != "idle"
                and not record.unknown_writes
                and self.thread(record) is None
            ):
                raise InputError(
                    f"The conversation {conversation!r} is kept by another checkpointer, such as a "
                    "LangGraph host's, where no event or operator reaches it. Host a graph with "
                    "`agent.subgraph` in it."
                )
            self._fire_timers(record)
            trigger = Trigger(act=action.act, message_id=message_id, request=request)
            return self._run(record, trigger, delivered=delivered)

    def inject(self, conversation: str, action: Action) -> Reply:
        """For tests of an agent: a turn on the real graph, with no message and no timers."""
        with self.store.locked(conversation) as record:
            return self._run(record, Trigger(act=action.act), delivered=True)

    def due(self) -> list[str]:
        """Conversations with a timer that is due or a turn that was abandoned, oldest first."""
        return [each.conversation for each in self.store.select(due_by=self.services.now())][::-1]

    def tick(self) -> list[Reply]:
        woken = (self.wake(conversation, delivered=True) for conversation in self.due())
        replies = [reply for reply in woken if reply]
        if self.services.webhook:
            # The replies are taken, so nothing may keep them from the caller now.
            with suppress(StoreError):
                futures.wait(self.services.webhook.start())
        return replies

    def wake(self, conversation: str, *, delivered: bool) -> Reply | None:
        """Fires what is due, unless another worker is at it. A failure leaves it due."""
        try:
            with self._open(conversation, wait=False) as record:
                self._fire_timers(record)
                return self._take_unseen(record) if delivered and record.unseen else None
        except (BusyError, NoConversationError):
            pass
        except HandrailError as error:
            # An id can be personal, and errors quote it.
            cause = str(error).replace(repr(conversation), "a conversation")
            log.warning("A timer could not fire, and stays due: %s", cause)
        return None

    def existing(self, conversation: str) -> Record:
        record = self.store.read(identifier("conversation", conversation))
        if not record.exists:
            raise NoConversationError(conversation)
        return record

    def steps(self, conversation: str, *, personal: bool = False) -> list[Step]:
        steps = self.store.read(identifier("conversation", conversation)).steps()
        return privacy.exported(steps, personal=personal)

    def verify(self, conversation: str) -> int:
        with self.store.locked(identifier("conversation", conversation)) as record:
            if not record.exists and not record.steps():
                raise NoConversationError(conversation)
            return record.verify()

    def thread(self, record: Record) -> Thread | None:
        """The conversation as its last finished turn left it."""
        saved = self._graph_for(None).get_state(self._address(record)).values.get("saved")
        return threads.load(saved) if saved else None

    def erase(
        self,
        conversation: str | None = None,
        user: str | None = None,
        older_than: timedelta | None = None,
    ) -> int:
        return erasure.erase(self.services, self._checkpointer, conversation, user, older_than)

    def close(self) -> None:
        self.services.close()
