"""The graph's state: fields for people and programs to read, and those that the nodes work on."""

import json
from typing import Annotated, Any, cast

from langchain_core.messages import AnyMessage
from langgraph.channels import EphemeralValue
from langgraph.graph import add_messages

# Before Python 3.12, Pydantic makes no schema of the standard one, and Studio shows that schema.
from typing_extensions import TypedDict

from handrail.machine.snapshot import Snapshot
from handrail.runtime.reply import shown_slots
from handrail.runtime.turn import Turn

WINDOW = 20


def _window(old: list[AnyMessage], new: Any) -> list[AnyMessage]:
    """The ledger has the whole conversation. A checkpoint that held it would grow for ever."""
    if new == []:
        return old
    # Of a whole history, those that have left the window would come back as the newest.
    recent = new[-WINDOW:] if isinstance(new, list) else new
    return cast(list[AnyMessage], add_messages(cast(Any, old), recent))[-WINDOW:]


class InputState(TypedDict, total=False):
    messages: Annotated[list[AnyMessage], _window]


class Readable(TypedDict, total=False):
    """Only ever written, so editing one changes nothing."""

    state: str | None
    slots: dict[str, Any]
    facts: list[str]
    excerpts: list[dict[str, str]]


class OutputState(InputState, Readable, total=False):
    reply: dict[str, Any]


class Leaving(TypedDict, total=False):
    edge: Annotated[str, EphemeralValue]
    """It lasts for one step, so it is empty where a turn begins."""


class Working(InputState, Leaving, total=False):
    """All that a node reads."""

    saved: str
    """The conversation at rest."""
    working: str
    """The conversation in mid-turn."""
    turn: str
    """The rest of a hosted turn, for whichever worker runs its next node."""


class GraphState(OutputState, Working, total=False):
    pass


def _storable(digits: str) -> int | str:
    return int(digits) if len(digits) < 19 else digits


def storable(value: dict[str, Any]) -> dict[str, Any]:
    """Checkpointers hold no integer beyond 64 bits."""
    return cast(dict[str, Any], json.loads(json.dumps(value), parse_int=_storable))


def readable(turn: Turn, snapshot: Snapshot) -> GraphState:
    kept = (fact for each in snapshot.kept.values() for fact in each.facts)
    facts = (*kept, *(snapshot.run.trail if snapshot.run else ()))
    found = (excerpt for lookup in turn.lookups.values() for excerpt in lookup.excerpts)
    excerpts = dict.fromkeys((e.citation, e.text) for e in (*turn.output.sources, *found))
    return GraphState(
        state=turn.state,
        slots=storable(shown_slots(snapshot, turn.scene.blueprint)),
        # An event in brackets is the machine's own bookkeeping.
        facts=[*{f.name: None for f in facts if f.status == "live" and f.event[:1] != "("}],
        excerpts=[{"source": source, "text": text} for source, text in excerpts],
    )
