"""What a customer wants and can say, and the business that every arm has to run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from handrail import Definition

Origin = Literal["own", "borrowed", "written"]
"""The dialogue's own person, another person of the same data, or a model."""
Row = dict[str, Any]
CONFIRM, DONE = "confirm", "done"


@dataclass(frozen=True)
class Value:
    canonical: Any
    spoken: tuple[str, ...] = field(compare=False)
    """The ways to say it, the customer's own first."""


@dataclass(frozen=True)
class Line:
    text: str
    origin: Origin
    values: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Detour:
    """Said once, in place of an answer. Its values become what the customer wants."""

    line: Line
    at: str | None = None
    """The slot that is asked for, `CONFIRM` or `DONE`."""
    hears: str | None = None
    """A regular expression that the reply must match."""
    agrees: bool = False
    answer: str | None = None
    """For a side question: a regular expression that a right answer matches."""
    is_last: bool = False


@dataclass(frozen=True)
class Need:
    """A tool may run only after another gave this outcome, for the same arguments."""

    tool: str
    after: str
    outcome: str
    same: Sequence[str] = ()


@dataclass(frozen=True)
class Rules:
    needs: Sequence[Need] = ()
    consent: Mapping[str, str] = field(default_factory=dict)
    """The tools that need the customer's yes, each with the outcome that spends it."""
    tries: Mapping[str, int] = field(default_factory=dict)
    """How often a tool may answer `wrong` or `declined` before it must not be called again."""
    forbidden: Sequence[str] = ()
    declarations: Mapping[str, str] = field(default_factory=dict)
    """What must have been said word for word before a tool runs."""


@dataclass(frozen=True, eq=False)
class Business:
    definition: Definition
    code: Sequence[Any]
    """Its tools and validators."""
    now: datetime
    policy: str
    """The definition in prose, for the arm that has no state machine."""
    rules: Rules
    reset: Callable[[], None]
    rows: Callable[[], list[Row]]
    """All that the back end holds and did not hold at the start."""
    read_back: Sequence[str]
    """The slots that a customer checks before saying yes."""
    cues: Mapping[str, str] = field(default_factory=dict)
    """Regular expressions by which a customer knows a question about a slot."""


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    group: str
    business: Business
    wants: Mapping[str, Value]
    """At the start. Detours change it."""
    requests: Sequence[Line]
    answers: Sequence[Line]
    objections: Sequence[Line]
    yeses: Sequence[Line]
    detours: Sequence[Detour]
    goal: Sequence[Mapping[str, Sequence[Any]]]
    """The rows that the back end should end with, and the values that each field may have."""
    reaches: str | None = None
    """A `tool.outcome` that the log must show, so that doing nothing at all is no success."""
    is_scripted: bool = False
    """Its first request is part of the test, so that every trial opens with it."""


def label(definition: Definition, slot: str) -> str:
    return definition.slots[slot].label or slot.replace("_", " ")
