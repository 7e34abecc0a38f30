"""One booking in three frameworks, each saved to SQLite.

The two others do the least that the script needs: they store each answer as it was typed, and
have no lock, ledger or parser.
"""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypedDict

from burr.core import ApplicationBuilder, State, action
from burr.core.persistence import SQLLitePersister
from langchain_core.messages import AIMessage, AnyMessage
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph, add_messages
from langgraph.types import Durability

from benchmarks.load.customers import BOOKING
from handrail import Agent

Send = Callable[[str, str], str]
BOOKED = "You're booked."
_QUESTIONS = {
    "party": "For how many people?",
    "date": "On what day?",
    "time": "At what time?",
    "name": "Under what name?",
    "agreed": "Book it?",
}
_DAYS = ("tomorrow", "Friday", "next Monday", "in 3 days", "Saturday")
_NAMES = ("Ann Lee", "Omar Haddad", "Mina Park", "Joe Bloggs", "Eva Novak", "Li Wei", "Tom Hale")


def script(number: int) -> list[str]:
    party, hour = 2 + number % 6, f"{5 + number % 4}:{15 * (number % 3):02}pm"
    return ["book a table", str(party), _DAYS[number % 5], hour, _NAMES[number % 7], "yes"]


def _hear(slots: dict[str, str], asking: str | None, text: str) -> dict[str, str]:
    return {**slots, asking: text} if asking else {}


def _next(slots: dict[str, str]) -> str | None:
    return next((slot for slot in _QUESTIONS if slot not in slots), None)


def handrail(file: Path, agent: Agent | None = None) -> Send:
    booking = agent or Agent.load(BOOKING, model="", store=file)
    return lambda conversation, text: booking.send(conversation, text, user=conversation).text


class _Booking(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], add_messages]
    slots: dict[str, str]
    asking: str | None


def langgraph(file: Path, durability: Durability) -> Send:
    def understand(state: _Booking) -> _Booking:
        text = str(state["messages"][-1].content)
        return {"slots": _hear(state.get("slots", {}), state.get("asking"), text)}

    def decide(state: _Booking) -> _Booking:
        return {"asking": _next(state["slots"])}

    def reply(state: _Booking) -> _Booking:
        return {"messages": [AIMessage(_QUESTIONS.get(state["asking"] or "", BOOKED))]}

    builder = StateGraph(_Booking).add_sequence([understand, decide, reply])
    saver = SqliteSaver(sqlite3.connect(file, check_same_thread=False))
    graph = builder.add_edge(START, "understand").compile(saver)

    def send(conversation: str, text: str) -> str:
        thread: Any = {"configurable": {"thread_id": conversation}}
        state = graph.invoke({"messages": [("user", text)]}, thread, durability=durability)
        return str(state["messages"][-1].content)

    return send


def burr(file: Path) -> Send:
    @action(reads=["slots", "asking"], writes=["slots", "messages"])
    def understand(state: State, text: str) -> State:
        slots = _hear(state["slots"], state["asking"], text)
        return state.update(slots=slots).append(messages=text)

    @action(reads=["slots"], writes=["asking"])
    def decide(state: State) -> State:
        return state.update(asking=_next(state["slots"]))

    @action(reads=["asking"], writes=["messages"])
    def reply(state: State) -> State:
        return state.append(messages=_QUESTIONS.get(state["asking"] or "", BOOKED))

    persister = SQLLitePersister(str(file))
    # As LangGraph's saver and Handrail do.
    persister.connection.execute("PRAGMA journal_mode = WAL")
    persister.initialize()
    fresh: dict[str, Any] = {"slots": {}, "asking": None, "messages": []}

    def send(conversation: str, text: str) -> str:
        # Loaded for each turn, as in the other two.
        application = (
            ApplicationBuilder()
            .with_actions(understand, decide, reply)
            .with_transitions(
                ("understand", "decide"), ("decide", "reply"), ("reply", "understand")
            )
            .with_identifiers(app_id=conversation)
            .initialize_from(persister, True, fresh, "understand")
            .with_state_persister(persister)
            .build()
        )
        *_, state = application.run(halt_after=["reply"], inputs={"text": text})
        return str(state["messages"][-1])

    return send
