"""What a message is read against, and what reading it yields."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeAlias

from handrail.slots.values import Json

MASK = "[secret]"
Span: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class Setting:
    """The clock, the locale and the state of the conversation."""

    now: datetime
    locale: str = "en_US"
    asking: str | None = None
    values: Mapping[str, Json] = field(default_factory=dict)
    options: Mapping[str, list[Json]] = field(default_factory=dict)
    wanted: Sequence[str] = ()
    home: str | None = None
    """The business's own locale, where the customer's is another. It sets the currency."""
    shortlist: Sequence[Json] = ()
    """The options of the asked slot that a clarifying question has just offered."""
    begun: Mapping[str, Json] = field(default_factory=dict)
    """The parts given so far of a value that still lacks some."""
    suggested: Sequence[Json] = ()
    """The values that are on offer for the asked slot, which takes others too."""
    purpose: str = ""
    """What is to be done: the verb of the flow under way, and how its confirmation opens."""
    parsed: dict[Hashable, Any] = field(default_factory=dict, compare=False, repr=False)
    """Where parsers keep their work. A turn's settings share one, which ends with the turn."""


@dataclass(frozen=True)
class Found:
    """A valid, canonical value."""

    slot: str
    value: Json
    span: Span = (0, 0)


@dataclass(frozen=True)
class Invalid:
    """An attempt at a value, with a sentence that tells the customer what is wrong."""

    slot: str
    reason: str
    span: Span = (0, 0)
    begun: Json = None
    """The parts that were given, where all that is wrong is that others are missing."""


@dataclass(frozen=True)
class Ambiguous:
    """Several valid values fit one slot, or one fits too loosely to be taken unasked."""

    slot: str
    values: tuple[Json, ...]
    span: Span = (0, 0)


@dataclass(frozen=True)
class Unplaced:
    """One value fits several slots equally. `values[i]` is what `slots[i]` would hold."""

    slots: tuple[str, ...]
    values: tuple[Json, ...]
    span: Span = (0, 0)


@dataclass(frozen=True)
class Rejected:
    """The customer ruled out the slot's value and gave no other."""

    slot: str
    span: Span = (0, 0)


Reading: TypeAlias = Found | Invalid | Ambiguous | Unplaced | Rejected


@dataclass(frozen=True)
class Exposure:
    """Which secrets a customer may type again. It holds their slots, and nothing of a value."""

    asked: Sequence[str] = ()
    fresh: Sequence[str] = ()
    """Those that came up since the customer last answered anything else."""
    said: Sequence[str] = ()
    """What the agent has lately said, which gives nothing away when it is repeated."""
    topics: Sequence[str] = ()
    """The words in which the agent's flows are asked for."""


@dataclass(frozen=True)
class Cut:
    """A message without its secrets. Only its texts may be stored, so the repr shows no more."""

    text: str
    """To be understood."""
    legible: str
    """To be stored. It also keeps words that are no secret and must not be taken for an answer."""
    readings: tuple[Found | Invalid, ...] = field(default=(), repr=False)
    raw: tuple[str, ...] = field(default=(), repr=False)
    notice: Invalid | None = None
    """Tells the customer that a value was masked for its shape alone."""


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def inside(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]
