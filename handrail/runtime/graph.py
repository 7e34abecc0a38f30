"""Compiles a blueprint to a LangGraph: a node for each state, and one that routes."""

from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from handrail.definition.nodes import Node
from handrail.errors import HandrailError
from handrail.machine.entering import MAX_MOVES
from handrail.runtime import callbacks, hosting, lifecycle, messages
from handrail.runtime import thread as threads
from handrail.runtime.effects import carry_out
from handrail.runtime.services import Services
from handrail.runtime.state import (
    GraphState,
    InputState,
    Leaving,
    OutputState,
    Working,
    readable,
    storable,
)
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.store.checkpointer import CONCEAL, Checkpointer

UNDERSTAND = "understand"
# Labels of the edges that are no transitions. The brackets keep them apart from any event.
PAUSED, ELSEWHERE = "(pause)", "(resume)"
Graph = CompiledStateGraph[Any, Any, Any, Any]


def _labels(edges: Mapping[str, str]) -> dict[str, str]:
    """Each event's label. LangGraph draws one edge to a target, so events that share one join."""
    return {
        event: " / ".join(other for other in edges if edges[other] == target)
        for event, target in edges.items()
    }


def _own(runtime: Runtime[Any]) -> Turn | None:
    """`Agent` passes its turn as the context, and a host passes none."""
    return runtime.context if isinstance(runtime.context, Turn) else None


def _with_message(state: Working, turn: Turn, update: GraphState) -> GraphState:
    if turn.message is None or turn.unread:
        return update
    if turn.hosted:
        heard = hosting.heard(state, turn)
    else:
        heard = [HumanMessage(turn.message or "…", response_metadata=messages.HEARD)]
    return update | GraphState(messages=[*heard, *update.get("messages", [])])


class _Nodes:
    def __init__(self, services: Services, states: Collection[str], has_timers: bool) -> None:
        self.services, self.states, self.has_timers = services, states, has_timers
        self.host = hosting.Host(services)

    def _continue(
        self,
        state: Working,
        runtime: Runtime[Any],
        step: Callable[[Turn, Thread], GraphState],
        due: str | None = None,
    ) -> GraphState:
        """Takes a step of a turn that has begun, which must be at the state `due`."""
        own = _own(runtime)
        if not state.get("working") or not (own or state.get("turn")):
            raise HandrailError("A turn begins at `understand`. Send a message to start one.")
        thread = threads.load(state["working"])
        if due and thread.snapshot.due_state != due:
            raise HandrailError(f"{due} cannot run: the conversation is not there.")
        if own:
            return step(own, thread)
        with self.host.resume(state, thread) as (turn, thread):
            if due and thread.snapshot.due_state != due:
                return self._leave(turn, thread, ELSEWHERE)
            return step(turn, thread)

    def _leave(self, turn: Turn, thread: Thread, edge: str) -> GraphState:
        update = GraphState(working=threads.dump(thread), edge=edge)
        if turn.hosted:
            update["turn"] = self.host.hand_over(turn)
        is_watched = turn.hosted or turn.trigger.on_step or callbacks.are_listening()
        return readable(turn, thread.snapshot) | update if is_watched else update

    def _onward(self, turn: Turn, thread: Thread) -> GraphState:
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
        return self._leave(turn, thread, PAUSED if turn.beyond else due)

    def understand(self, state: Working, runtime: Runtime[Any]) -> GraphState:
        """Reads the message once. Then, and whenever a turn comes back, goes to the state due."""

        def begin(turn: Turn) -> GraphState:
            if turn.record.pending:
                thread = lifecycle.recover(self.services, turn)
            else:
                thread = lifecycle.load(turn, state.get("saved"))
                lifecycle.begin(self.services, turn, thread)
            return _with_message(state, turn, self._onward(turn, thread))

        def route(turn: Turn, thread: Thread) -> GraphState:
            is_unread = turn.unread is not None
            onward = self._onward(turn, thread)
            return _with_message(state, turn, onward) if is_unread else onward

        own = _own(runtime)
        if state.get("edge") or (own and own.beyond):
            return self._continue(state, runtime, route)
        if own:
            return begin(own)
        with self.host.begin(state) as turn:
            return begin(turn)

    def state(self, node: Node) -> Callable[..., GraphState]:
        labels = _labels(self.services.blueprint.edges(node))

        def step(turn: Turn, thread: Thread) -> GraphState:
            taken = carry_out(self.services, turn, thread, turn.machine.advance(thread.snapshot))
            snapshot = thread.snapshot
            if taken and taken.target and taken.target == snapshot.due_state:
                return self._leave(turn, thread, labels[taken.event])
            if snapshot.at_rest and not lifecycle.has_more_to_read(turn, thread):
                return self._reply(turn, thread)
            return self._leave(turn, thread, ELSEWHERE)

        def run(state: Working, runtime: Runtime[Any]) -> GraphState:
            return self._continue(state, runtime, step, node.id)

        return run

    def _reply(self, turn: Turn, thread: Thread) -> GraphState:
        """Ends the turn. A node of its own would add a step, which is a sixth of a turn's cost."""
        reply = lifecycle.finish(self.services, turn, thread)
        if turn.hosted:
            turn.record.due = turn.record.due if self.has_timers else None
            turn.record.save(turn.clock(), with_checkpoint=False)
        identity = messages.reply_id(self.services.blueprint.definition.name, turn.name)
        said: list[AnyMessage] = [AIMessage(reply.text, id=identity)] if reply.text else []
        return readable(turn, thread.snapshot) | GraphState(
            messages=said,
            reply=storable(reply.to_json()),
            saved=threads.dump(thread),
            working="",
            turn="",
            edge=PAUSED,
        )


def _edge(state: Leaving) -> str:
    return state["edge"]


def compile_graph(
    services: Services, checkpointer: BaseCheckpointSaver[Any] | None, flow: str | None = None
) -> Graph:
    """With `flow`, only that flow and those it runs. A run ends where another's state is due."""
    blueprint = services.blueprint
    states = blueprint.nodes if flow is None else {n.id: n for n in blueprint.reach(flow)}
    # No worker could fire a timer whose conversation is in a host's checkpointer.
    nodes = _Nodes(services, states, has_timers=checkpointer is not None)
    builder = StateGraph(GraphState, input_schema=InputState, output_schema=OutputState)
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
    ours = {CONCEAL: messages.conceal} if isinstance(checkpointer, Checkpointer) else {}
    return graph.with_config(recursion_limit=MAX_MOVES * 100, configurable=ours)
