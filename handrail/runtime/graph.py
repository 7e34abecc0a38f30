"""Compiles a blueprint to a LangGraph: a node for each state, and one that routes."""

import json
import uuid
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypedDict, cast

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.channels import EphemeralValue
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.config import get_config
from langgraph.graph import END, START, StateGraph, add_messages
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from handrail.definition.nodes import Node
from handrail.errors import HandrailError, InputError
from handrail.machine.entering import MAX_MOVES
from handrail.runtime import incoming, lifecycle
from handrail.runtime import thread as threads
from handrail.runtime.effects import carry_out
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger, Turn

UNDERSTAND = "understand"
# Labels of the edges that are no transitions. The brackets keep them apart from any event.
PAUSED, ELSEWHERE = "(pause)", "(resume)"
WINDOW = 20
HOSTED_SECONDS = 3600
"""After this long, a turn that its host left between two nodes is dropped, with its secrets."""
Graph = CompiledStateGraph[Any, Any, Any, Any]


def _window(old: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """The ledger has the whole conversation. A checkpoint that held it would grow for ever."""
    return cast(list[AnyMessage], add_messages(cast(Any, old), new))[-WINDOW:]


class InputState(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], _window]


class OutputState(InputState, total=False):
    reply: dict[str, Any]


class _Leaving(TypedDict, total=False):
    edge: Annotated[str, EphemeralValue]
    """It lasts for one step, so it is empty where a turn begins."""


class State(OutputState, _Leaving, total=False):
    saved: str
    """The conversation at rest."""
    working: str
    """The conversation in mid-turn."""
    turn: str


def _labels(edges: Mapping[str, str]) -> dict[str, str]:
    """Each event's label. LangGraph draws one edge to a target, so events that share one join."""
    return {
        event: " / ".join(other for other in edges if edges[other] == target)
        for event, target in edges.items()
    }


def _with_message(state: State, turn: Turn, update: State) -> State:
    if turn.message is None and not turn.hosted:
        return update
    # A host has put the raw message in its state. The same id replaces it.
    identity = state["messages"][-1].id if turn.hosted else None
    heard = HumanMessage(turn.message if turn.message and not turn.unread else "…", id=identity)
    return update | State(messages=[heard, *update.get("messages", [])])


class _Nodes:
    def __init__(self, services: Services, states: Collection[str], has_timers: bool) -> None:
        self.services, self.states, self.has_timers = services, states, has_timers
        self.hosted: dict[str, Turn] = {}
        """Turns run by a host that passes no `Turn` as its context."""

    @contextmanager
    def _turn(self, state: State, runtime: Runtime[Any]) -> Iterator[tuple[Turn, Thread]]:
        own = runtime.context if isinstance(runtime.context, Turn) else None
        turn = own or self.hosted.get(state.get("turn", ""))
        if turn is None or not state.get("working"):
            raise HandrailError("A turn begins at `understand`. Send a message to start one.")
        with self._hosting(turn):
            yield turn, threads.load(state["working"])

    @contextmanager
    def _hosting(self, turn: Turn) -> Iterator[None]:
        """Keeps a host's turn for its next node, unless it has ended or failed."""
        self.hosted.pop(turn.name, None)
        yield
        if turn.hosted and turn.output.reply is None:
            self.hosted[turn.name] = turn

    def _onward(self, turn: Turn, thread: Thread) -> State:
        """Makes the undo calls that are due, which belong to no state, and names what runs next."""
        lifecycle.reread_request(self.services, turn, thread)
        while thread.snapshot.undoing:
            carry_out(self.services, turn, thread, turn.machine.advance(thread.snapshot))
        if (due := thread.snapshot.due_state) is None and turn.unread:
            lifecycle.begin_after_recovery(self.services, turn, thread, turn.unread)
            return self._onward(turn, thread)
        if due is None:
            return self._reply(turn, thread)
        turn.beyond = None if due in self.states else due
        return State(working=threads.dump(thread), edge=PAUSED if turn.beyond else due)

    def understand(self, state: State, runtime: Runtime[Any]) -> State:
        """Reads the message once. Then, and whenever a turn comes back, goes to the state due."""
        services = self.services
        own = runtime.context if isinstance(runtime.context, Turn) else None
        if state.get("edge") or (own and own.beyond):
            with self._turn(state, runtime) as (turn, thread):
                is_unread = turn.unread is not None
                onward = self._onward(turn, thread)
                return _with_message(state, turn, onward) if is_unread else onward
        turn = own or self._host(state)
        if turn.record.pending:
            thread = lifecycle.recover(services, turn)
        else:
            thread = lifecycle.load(turn, state.get("saved"))
            lifecycle.begin(services, turn, thread)
        with self._hosting(turn):
            return _with_message(state, turn, State(turn=turn.name) | self._onward(turn, thread))

    def _host(self, state: State) -> Turn:
        last = state["messages"][-1] if state.get("messages") else None
        if not isinstance(last, HumanMessage):
            raise InputError("The last of `messages` must be the customer's.")
        for name, left in list(self.hosted.items()):
            if left.elapsed > HOSTED_SECONDS:
                self.hosted.pop(name, None)
        names = get_config().get("configurable", {})
        saved = state.get("saved")
        unnamed = threads.load(saved).nonce if saved else uuid.uuid4().hex
        record = self.services.store.read(str(names.get("thread_id", unnamed)))
        trigger = Trigger(text=incoming.checked(str(last.text)))
        return self.services.turn(record, trigger, hosted=True)

    def state(self, node: Node) -> Callable[..., State]:
        labels = _labels(self.services.blueprint.edges(node))

        def run(state: State, runtime: Runtime[Any]) -> State:
            with self._turn(state, runtime) as (turn, thread):
                if thread.snapshot.due_state != node.id:
                    raise HandrailError(f"{node.id} cannot run: the conversation is not there.")
                taken = carry_out(
                    self.services, turn, thread, turn.machine.advance(thread.snapshot)
                )
                snapshot = thread.snapshot
                if taken and taken.target and taken.target == snapshot.due_state:
                    edge = labels[taken.event]
                elif snapshot.at_rest and not lifecycle.has_more_to_read(turn, thread):
                    return self._reply(turn, thread)
                else:
                    edge = ELSEWHERE
                return State(working=threads.dump(thread), edge=edge)

        return run

    def _reply(self, turn: Turn, thread: Thread) -> State:
        """Ends the turn. A node of its own would add a step, which is a sixth of a turn's cost."""
        reply = lifecycle.finish(self.services, turn, thread)
        if turn.hosted:
            turn.record.due = turn.record.due if self.has_timers else None
            turn.record.save(turn.clock(), with_checkpoint=False)
        # Checkpointers hold no integer beyond 64 bits.
        shown = json.loads(json.dumps(reply.to_json()), parse_int=_storable)
        messages: list[AnyMessage] = [AIMessage(reply.text)] if reply.text else []
        saved = threads.dump(thread)
        return State(messages=messages, reply=shown, saved=saved, working="", turn="", edge=PAUSED)


def _storable(digits: str) -> int | str:
    return int(digits) if len(digits) < 19 else digits


def _edge(state: _Leaving) -> str:
    return state["edge"]


def compile_graph(
    services: Services, checkpointer: BaseCheckpointSaver[Any] | None, flow: str | None = None
) -> Graph:
    """With `flow`, only that flow and those it runs. A run ends where another's state is due."""
    blueprint = services.blueprint
    states = blueprint.nodes if flow is None else {n.id: n for n in blueprint.reach(flow)}
    # No worker could fire a timer whose conversation is in a host's checkpointer.
    nodes = _Nodes(services, states, has_timers=checkpointer is not None)
    builder = StateGraph(State, input_schema=InputState, output_schema=OutputState)
    builder.add_node(UNDERSTAND, nodes.understand)
    builder.add_edge(START, UNDERSTAND)
    builder.add_conditional_edges(
        UNDERSTAND, _edge, {**{name: name for name in states}, PAUSED: END}
    )
    for node in states.values():
        builder.add_node(node.id, nodes.state(node))
        edges = blueprint.edges(node)
        paths: dict[Hashable, str] = {label: edges[e] for e, label in _labels(edges).items()}
        builder.add_conditional_edges(node.id, _edge, paths | {PAUSED: END, ELSEWHERE: UNDERSTAND})
    graph = builder.compile(checkpointer, name=blueprint.definition.name)
    return graph.with_config(recursion_limit=MAX_MOVES * 100)
