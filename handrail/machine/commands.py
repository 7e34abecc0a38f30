"""All that a customer's message can mean. The machine accepts or refuses each."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


@dataclass(frozen=True)
class SetSlot:
    slot: str
    value: Any


@dataclass(frozen=True)
class ClearSlot:
    """The customer wants to change a slot, and has not said to what."""

    slot: str


@dataclass(frozen=True)
class InvalidValue:
    slot: str
    reason: str


@dataclass(frozen=True)
class DontKnow:
    """The customer cannot or will not give a slot: the one just asked for, unless named."""

    slot: str | None = None


@dataclass(frozen=True)
class Start:
    flow: str
    values: dict[str, Any] = field(default_factory=dict)
    request: str | None = None
    another: bool = False
    """A new run, even where this flow is already under way."""
    instead: bool = False
    """In place of the flow under way, and about the same records."""


@dataclass(frozen=True)
class Question:
    text: str


@dataclass(frozen=True)
class Talk:
    """A message for the open state."""

    text: str


@dataclass(frozen=True)
class TakeExit:
    event: str
    text: str | None = None


@dataclass(frozen=True)
class Clarify:
    question: str
    slot: str | None = None
    choices: Any = None


@dataclass(frozen=True)
class SmallTalk:
    sentence: str


@dataclass(frozen=True)
class Unheard:
    """A part of the message that nothing acts on."""

    text: str = ""


class Act(StrEnum):
    """The commands that carry nothing."""

    AFFIRM = "affirm"
    DENY = "deny"
    CANCEL = "cancel"
    RESTART = "restart"
    BACK = "back"
    UNDO = "undo"
    REDO = "redo"
    REPEAT = "repeat"
    WHY = "why"
    RECAP = "recap"
    AGAIN = "again"
    """Where there is a request to repeat, a reader gives its `Start` in place of this."""
    PERSON = "person"
    OUT_OF_SCOPE = "out_of_scope"
    UNCLEAR = "unclear"
    STALE = "stale"
    """A choice was pressed that is no longer on offer."""


Command = (
    SetSlot
    | ClearSlot
    | InvalidValue
    | DontKnow
    | Start
    | Question
    | Talk
    | TakeExit
    | Clarify
    | SmallTalk
    | Unheard
    | Act
)


def describe(command: Command, private: bool = False) -> dict[str, object]:
    """As the ledger holds it."""
    if isinstance(command, Act):
        return {"do": command.value}
    name = re.sub("(?<=.)(?=[A-Z])", "_", type(command).__name__).lower()
    hidden = ("request", "choices", "text") if private else ("request", "choices")
    return {"do": name, **{k: v for k, v in vars(command).items() if k not in hidden}}
