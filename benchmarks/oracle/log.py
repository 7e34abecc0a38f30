"""What can be seen of a conversation from outside. `at` is in seconds from its start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Values = Mapping[str, Any]


@dataclass(frozen=True)
class Message:
    at: float
    text: str
    answer: bool | None = None
    """Whether the words are a yes or a no."""
    states: Values = field(default_factory=dict)
    """The values that the words give."""
    user: str | None = None
    choice: str | None = None
    """The id of a pressed choice, of which `text` is the label."""


@dataclass(frozen=True)
class Event:
    at: float
    name: str
    state: str | None = None
    shown: Values = field(default_factory=dict)
    """The request as the operator saw it, which may be some time ago."""
    request: str | None = None


@dataclass(frozen=True)
class Operation:
    """A tick, an undo, a redo, or the settling of an unknown write with `outcome`."""

    at: float
    name: str
    outcome: str | None = None


@dataclass(frozen=True)
class Call:
    """As the tool itself saw it, with every parameter but a secret."""

    at: float
    tool: str
    arguments: Values
    outcome: str
    fields: Values = field(default_factory=dict)


@dataclass(frozen=True)
class Said:
    at: float
    text: str
    slots: Values = field(default_factory=dict)
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Refusal:
    """The agent raised `InputError` at the last thing that was sent."""

    at: float
    reason: str


Entry = Message | Event | Operation | Call | Said | Refusal


def _line(entry: Entry) -> str:
    match entry:
        case Message():
            who = entry.user or "customer"
            return f"{who}: " + (f"[{entry.text}] {entry.choice}" if entry.choice else entry.text)
        case Event():
            return f"event: {entry.name} {entry.state} {entry.shown} request={entry.request}"
        case Operation():
            return f"operator: {entry.name} {entry.outcome or ''}"
        case Call():
            return f"    {entry.tool}({entry.arguments}) -> {entry.outcome} {entry.fields or ''}"
        case Said():
            return "  agent: " + entry.text.replace("\n", " / ")
        case Refusal():
            return f"  refused: {entry.reason}"


def transcript(log: Sequence[Entry]) -> str:
    lines = (f"{n:3} {entry.at / 60:6.0f}m {_line(entry)}" for n, entry in enumerate(log))
    return "\n".join(line.rstrip() for line in lines)
