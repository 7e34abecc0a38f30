"""All that the machine knows about one conversation."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Literal, TypeVar

from handrail.definition.blueprint import Frames
from handrail.definition.nodes import flow_of

T = TypeVar("T")
Status = Literal["idle", "active", "waiting", "handed_off"]


def _twin(original: T) -> T:
    """Several times faster than `copy.copy`, and every move starts with a copy."""
    twin = object.__new__(type(original))
    vars(twin).update(vars(original))
    return twin


class Phase(StrEnum):
    ENTER = "enter"
    ACT = "act"
    CALL = "call"
    """Needs a result from the runtime."""
    LEAVE = "leave"
    ASK = "ask"
    """Its question is the one that the customer last saw, unless the run is suspended."""
    WAIT = "wait"
    HELD = "held"
    UNSETTLED = "unsettled"
    """A person must say whether its write happened."""


RUNNING = (Phase.ENTER, Phase.ACT, Phase.CALL, Phase.LEAVE)


DESCENT = "(run)"
"""The event of the fact that a `run` state records on its way into the other flow."""
PASSED, WROTE = "(pass)", "(write)"
"""The events of the marks that a finished pass of a loop leaves, for itself and for each write."""


class Secret(StrEnum):
    """What a secret slot holds in place of its value, for the rest of one turn."""

    GIVEN = "given"
    USED = "used"


@dataclass(frozen=True)
class Result:
    outcome: str
    fields: dict[str, Any] = field(default_factory=dict)
    shown: dict[str, str] = field(default_factory=dict)
    """Dates and times among the fields, as a person would write them."""
    fallback: str | None = None
    """The tool that gave it, where that was not the one that the state names."""


@dataclass(frozen=True)
class Write:
    tool: str
    serial: int
    arguments: dict[str, Any]
    result: Result
    committed: bool = False
    final: bool = False
    """An outside event followed it in its pass of a loop."""


@dataclass(frozen=True)
class Assignment:
    """What a `set` did, so that going back past it can restore the slot."""

    slot: str
    value: Any
    previous: tuple[Any, ...]
    """Empty where the slot was."""


@dataclass(frozen=True)
class Fact:
    name: str
    frames: Frames
    event: str
    stamp: str
    rests: frozenset[str] = frozenset()
    status: Literal["live", "void", "spent", "outdated", "retraced"] = "live"
    """A yes is spent by a write. An outdated fact is earned again where a rule needs it. In a
    replay, the state of a retraced fact acts again, without saying or clearing anything."""
    covers: frozenset[str] = frozenset()
    """For a yes: the next write's arguments that were still empty."""
    assigned: tuple[Assignment, ...] = ()
    result: Result | None = None
    write: Write | None = None
    kept: bool = False
    at: float = 0.0
    given: dict[str, Any] = field(default_factory=dict)
    """The values that it is about: slots, `tool.field`s and `user`."""
    stands_for: frozenset[str] = frozenset()
    """For a `run` state: the facts of its kept flow, once that is kept no longer. On the way into a
    loop's pass: the slots that were filled before it."""


@dataclass(frozen=True)
class WayBack:
    """Where a run was waiting when an edit sent it back. Its event and its timer still count."""

    frames: Frames
    due: float | None
    serial: int = 0


@dataclass(frozen=True)
class Passing:
    reason: str
    insists: bool = False
    """A write is in doubt, so a person must come however the flow ends."""
    stuck: int | None = None
    """The run that could not go on, and that ends if no person comes."""


@dataclass
class Run:
    """One run of a flow, with the flows that it runs in turn."""

    id: int
    frames: Frames
    phase: Phase = Phase.ENTER
    slots: dict[str, Any] = field(default_factory=dict)
    """An optional slot that the customer passed over holds None."""
    wishes: dict[str, Any] = field(default_factory=dict)
    """What the customer gave for slots whose options are not loaded yet."""
    closed: frozenset[str] = frozenset()
    """The lists that the customer has no more entries for."""
    building: dict[str, int] = field(default_factory=dict)
    """For a list, the place of the entry that is being given."""
    passing: Passing | None = None
    """Set on a run of the agent's `handoff` flow."""
    results: dict[str, Result] = field(default_factory=dict)
    trail: tuple[Fact, ...] = ()
    unkept: frozenset[str] = frozenset()
    """Kept flows that say nothing about this run, because it had written with other values."""
    withdrawn: frozenset[str] = frozenset()
    """Slots with a default that the customer has asked to change."""
    stale: bool = False
    """Another run wrote since this one last checked."""
    replay: tuple[Fact, ...] = ()
    """Facts cut by no fault of their own, which stand again where the run comes back to them.
    While it is unsettled, also one that tells when its write ran, and with what."""
    replay_slots: dict[str, Any] = field(default_factory=dict)
    way_back: WayBack | None = None
    opening: str | None = None
    """The message that started it."""
    request: str | None = None
    """What the customer came for, until an open state takes it up."""
    may_exit: bool = True
    suspended: bool = False
    woken: bool = False
    """Moved by an outside event, so it does not have the customer's attention."""

    # These two last until the conversation rests.
    renewed: frozenset[str] = frozenset()
    """The facts that it has gone back for."""
    excuse: str | None = None
    """The sentence that tells why it went back, should that lead to a question."""

    # The rest is about the current state, and is reset on moving.
    stamp: str = ""
    event: str | None = None
    write: Write | None = None
    serial: int = 0
    assigned: tuple[Assignment, ...] = ()
    asking: str | None = None
    friction: int = 0
    declined: frozenset[str] = frozenset()
    again: frozenset[str] | None = None
    """Set when the state is entered by going back: the slots that the customer changed."""
    due: float | None = None
    asked_at: float | None = None
    """When its confirmation was first put."""
    overdue: bool = False
    """That is so long ago that a yes is late."""
    arrived: str | None = None
    """An outside event that is held back while the customer decides on going back."""

    @property
    def state(self) -> str:
        return self.frames[-1]

    @property
    def flow(self) -> str:
        return flow_of(self.frames[0])

    def move(self, frames: Frames) -> None:
        self.frames, self.phase, self.stamp = frames, Phase.ENTER, ""
        self.event = self.write = self.asking = self.again = self.due = None
        self.asked_at = self.arrived = None
        self.serial, self.friction, self.overdue = 0, 0, False
        self.assigned, self.declined = (), frozenset()

    def copy(self) -> "Run":
        twin = _twin(self)
        twin.slots, twin.results = dict(self.slots), dict(self.results)
        return twin


@dataclass(frozen=True)
class Kept:
    end: str
    slots: dict[str, Any]
    results: dict[str, Result]
    facts: tuple[Fact, ...]
    """With frames that start at the kept flow."""


@dataclass(frozen=True)
class Request:
    """A flow and the values that the customer gave it."""

    flow: str
    values: dict[str, Any]


@dataclass(frozen=True)
class Finished:
    """A run that wrote and ended. Only an explicit undo reaches it."""

    request: Request
    writes: tuple[Write, ...]
    final: bool
    """An outside event followed a write, so the world has acted on it."""


Goal = Literal["change", "cancel", "restart", "undo", "abandon", "reverse"]
"""An explicit undo lands on an earlier question, abandons a run that has none, or reverses a
finished run."""


@dataclass(frozen=True)
class Retreat:
    """Going back, while it waits for the customer's yes or for its undo calls."""

    goal: Goal
    index: int = 0
    """Where the trail is cut."""
    values: dict[str, Any] = field(default_factory=dict)
    cleared: tuple[str, ...] = ()
    wishes: dict[str, Any] = field(default_factory=dict)
    """Values whose options will be others once the change is made."""
    frames: Frames = ()
    """For a cancel: the state that handles it, if any does."""
    writes: tuple[Write, ...] = ()
    """Still to undo, newest first."""
    undone: int = 0
    agreed: bool = False
    friction: int = 0
    asked: bool = True
    """Whether its question is the one that the customer last saw."""


@dataclass(frozen=True)
class Clarifying:
    slot: str | None
    choices: Any
    """Opaque here. Understanding reads it back with the next message."""


@dataclass
class Snapshot:
    version: str
    runs: list[Run] = field(default_factory=list)
    """The last one has the floor. It waits for an outside event only if all of them do."""
    kept: dict[str, Kept] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    serial: int = 0
    finished: tuple[Finished, ...] = ()
    redo: Request | None = None
    retreat: Retreat | None = None
    clarifying: Clarifying | None = None
    handoff: str | None = None
    """Why a person has the conversation."""
    moves: int = 0
    """States entered since the last input."""

    @property
    def run(self) -> Run | None:
        return self.runs[-1] if self.runs else None

    @property
    def undoing(self) -> bool:
        return self.retreat is not None and self.retreat.agreed

    @property
    def due_state(self) -> str | None:
        """The state that must run before the conversation can rest."""
        run = self.run
        if run is None or self.retreat or self.clarifying:
            return None
        return run.state if run.phase in RUNNING else None

    @property
    def at_rest(self) -> bool:
        return self.due_state is None and not self.undoing

    @property
    def status(self) -> Status:
        if self.handoff is not None:
            return "handed_off"
        if self.run is None:
            return "idle"
        return "waiting" if self.run.phase is Phase.WAIT and not self.retreat else "active"

    @property
    def asking(self) -> str | None:
        if self.clarifying:
            return self.clarifying.slot
        run = self.run
        return run.asking if run and run.phase is Phase.ASK and not self.retreat else None

    @property
    def timer(self) -> float | None:
        dues = [run.due for run in self.runs if run.phase is Phase.WAIT and run.due is not None]
        return min(dues, default=None)

    @property
    def frozen(self) -> dict[str, Any]:
        return {slot: value for kept in self.kept.values() for slot, value in kept.slots.items()}

    def copy(self) -> "Snapshot":
        twin = _twin(self)
        twin.runs = [run.copy() for run in self.runs]
        twin.kept, twin.counts = dict(self.kept), dict(self.counts)
        return twin
