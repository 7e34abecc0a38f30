"""What the machine wants done. It does none of it itself."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from handrail.definition.template import Reference
from handrail.machine.snapshot import Goal, Result, Run, Snapshot
from handrail.tools.tool import Tool

VERBATIM = "(verbatim)"
"""In place of a built-in sentence's name, for a `text` that is worded already."""


@dataclass(frozen=True)
class View:
    """A run's values at one moment, for filling templates."""

    slots: Mapping[str, Any] = field(default_factory=dict)
    results: Mapping[str, Result] = field(default_factory=dict)

    @classmethod
    def of(cls, snapshot: Snapshot) -> "View":
        run = snapshot.run
        return cls(dict(run.slots), dict(run.results)) if run else cls(snapshot.frozen)

    @classmethod
    def of_run(cls, run: Run) -> "View":
        return cls(run.slots, run.results)

    def read(self, reference: Reference) -> Any:
        """A slot, or a field of a result. Raises LookupError where it has no value."""
        if not reference.path:
            return self.slots[reference.name]
        return at_path(self.results[reference.name].fields, reference.path)


def at_path(value: Any, path: Sequence[str]) -> Any:
    for key in path:
        if isinstance(value, list) and key.isdecimal():
            value = value[int(key)]
        elif isinstance(value, dict):
            value = value[key]
        else:
            raise KeyError(key)
    return value


@dataclass(frozen=True)
class Say:
    """An author's sentence, verbatim."""

    text: str
    view: View
    consent: bool = False


@dataclass(frozen=True)
class Ask:
    slot: str
    view: View
    rephrase: bool = False
    unmatched: Any = None
    """What the customer asked for before the options came, where none of them is plainly that."""


@dataclass(frozen=True)
class Remark:
    """A built-in sentence, by name."""

    sentence: str
    fields: Mapping[str, Any] = field(default_factory=dict)
    view: View = field(default_factory=View)
    filler: bool = False
    """Spoken only where the reply would otherwise be empty."""
    question: bool = False


@dataclass(frozen=True)
class Wish:
    """In a remark: what the customer wants to go back for."""

    goal: Goal
    flow: str
    values: Mapping[str, Any]
    cleared: tuple[str, ...]


@dataclass(frozen=True)
class Inferred:
    """A value that the customer did not give in so many words. It must be said back."""

    slot: str
    view: View


@dataclass(frozen=True)
class Answer:
    question: str
    view: View


@dataclass(frozen=True)
class Repeat:
    """Say the last reply again."""


@dataclass(frozen=True)
class Transition:
    state: str
    event: str
    target: str | None


@dataclass(frozen=True)
class Decision:
    code: str
    reason: str
    state: str | None = None
    subject: Any = None
    """The rule, slot or event that it is about."""


@dataclass(frozen=True)
class Note:
    """An author's `note`, for the ledger."""

    state: str
    text: str
    view: View


@dataclass(frozen=True)
class Consent:
    state: str | None
    given: bool
    values: Mapping[str, Any]
    """What the question showed."""
    unshown: Mapping[str, Any] = field(default_factory=dict)
    """The other arguments of the write that it leads to."""


@dataclass(frozen=True)
class Handoff:
    reason: str
    view: View


@dataclass(frozen=True)
class Call:
    """Needs a result. `values` hold a marker for each secret."""

    state: str | None
    tool: Tool
    values: Mapping[str, Any]
    serial: int
    undo: bool = False


@dataclass(frozen=True)
class Converse:
    """Needs a result, whose outcome is one of `exits`, or STAY."""

    state: str
    message: str | None
    view: View
    tools: Mapping[Tool, tuple[str, ...]]
    """Each with the slots among whose options the model may choose an argument."""
    exits: tuple[str, ...]
    arriving: bool


STAY = ""

Need = Call | Converse
Told = Say | Ask | Remark | Inferred | Answer | Repeat
Effect = Told | Transition | Decision | Note | Consent | Handoff | Need


@dataclass(frozen=True)
class Move:
    snapshot: Snapshot
    effects: tuple[Effect, ...]

    @property
    def need(self) -> Need | None:
        last = self.effects[-1] if self.effects else None
        return last if isinstance(last, Call | Converse) else None
