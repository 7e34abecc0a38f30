"""The kinds of entry in a ledger. `Step` is the form in which one is stored and exported."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, TypeVar, get_args

from handrail.errors import StoreError
from handrail.machine.snapshot import Status
from handrail.store.step import Step


@dataclass(frozen=True)
class _Entry:
    kind: ClassVar[str]
    state: str | None

    def details(self) -> dict[str, Any]:
        """A field that has a default is stored only where it differs from it."""
        stored = (each for each in fields(self) if each.name != "state")
        return {f.name: v for f in stored if (v := getattr(self, f.name)) is not f.default}


@dataclass(frozen=True)
class Received(_Entry):
    kind = "message"
    text: str
    message_id: str | None
    choice: Sequence[str] | None = None


@dataclass(frozen=True)
class Understood(_Entry):
    kind = "understood"
    commands: Sequence[Mapping[str, Any]]
    reason: str | None
    """Only format 1 gives one."""


@dataclass(frozen=True)
class Moved(_Entry):
    kind = "transition"
    event: str
    target: str | None


@dataclass(frozen=True)
class Decided(_Entry):
    kind = "decision"
    code: str
    reason: str


@dataclass(frozen=True, kw_only=True)
class Consented(_Entry):
    """Format 1 has neither `unshown` nor `pressed`."""

    kind = "consent"
    given: bool
    shown: str
    values: Mapping[str, Any]
    unshown: Mapping[str, Any] | None = None
    message: str | None
    pressed: bool | None = None


@dataclass(frozen=True, kw_only=True)
class _OfCall(_Entry):
    tool: str
    input: dict[str, Any]
    key: str
    serial: int
    undo: bool = False
    fallback_for: str | None = None

    def call(self) -> dict[str, Any]:
        """The fields that every entry about this call repeats."""
        return {each.name: getattr(self, each.name) for each in fields(_OfCall)}


@dataclass(frozen=True, kw_only=True)
class Claimed(_OfCall):
    kind = "claim"


@dataclass(frozen=True, kw_only=True)
class _Ran(_OfCall):
    outcome: str
    output: dict[str, Any]
    status: str
    seconds: float
    retries: int
    error: str | None
    shown: dict[str, str] | None = None
    """The dates and times of `output`, in words."""


@dataclass(frozen=True, kw_only=True)
class Called(_Ran):
    kind = "tool"


@dataclass(frozen=True, kw_only=True)
class Branched(_Ran):
    kind = "branch"


@dataclass(frozen=True, kw_only=True)
class Settled(_OfCall):
    kind = "settled"
    outcome: str
    status: str
    output: dict[str, Any]
    operator: str | None = None


@dataclass(frozen=True)
class Answered(_Entry):
    kind = "answer"
    question: str
    method: str
    sources: Sequence[Mapping[str, str]]
    rejected: str | None


@dataclass(frozen=True)
class Consulted(_Entry):
    kind = "model"
    purpose: str
    seconds: float
    status: str
    input_tokens: int | None = None
    output_tokens: int | None = None
    error: str | None = None
    fallback: str | None = None


@dataclass(frozen=True)
class Signalled(_Entry):
    kind = "event"
    event: str
    operator: str | None = None
    request: str | None = None
    values: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Operated(_Entry):
    kind = "operator"
    action: str
    to: str | None = None
    operator: str | None = None

    def details(self) -> dict[str, Any]:
        """An undo always has `to`, where null means the latest write."""
        return super().details() | ({"to": self.to} if self.action == "undo" else {})


@dataclass(frozen=True)
class HandedOff(_Entry):
    kind = "handoff"
    summary: str


@dataclass(frozen=True)
class Personal(_Entry):
    kind = "personal"
    forms: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Replied(_Entry):
    kind = "reply"
    text: str
    status: Status
    asking: str | None
    fresh: str | None = None
    """What is new in `text`, where that repeats what nobody had seen."""
    seconds: float
    reply: dict[str, Any] | None = None
    """The whole `Reply`, kept only where its request can come again."""


Ended = Called | Branched | Settled
"""The entries that say how a call ended."""
Entry = (
    Received
    | Understood
    | Moved
    | Decided
    | Consented
    | Claimed
    | Ended
    | Answered
    | Consulted
    | Signalled
    | Operated
    | HandedOff
    | Personal
    | Replied
)
_BY_KIND: dict[str, type[Entry]] = {each.kind: each for each in get_args(Entry)}
Kind = TypeVar("Kind", bound=_Entry)


def entry_of(step: Step) -> Entry:
    try:
        kind = _BY_KIND[step.kind]
        # Beside a newer worker, an entry may have a field that this one does not know.
        known = {name: v for name, v in step.details.items() if name in kind.__dataclass_fields__}
        return kind(step.state, **known)
    except (KeyError, TypeError):
        raise StoreError(
            f"Entry {step.number} of this ledger was written by a newer Handrail, or was altered."
        ) from None


def only(kind: type[Kind], steps: Iterable[Step]) -> list[Kind]:
    entries = (entry_of(step) for step in steps if step.kind == kind.kind)
    return [entry for entry in entries if isinstance(entry, kind)]


def turns(entries: Sequence[Entry]) -> Iterator[tuple[Sequence[Entry], Replied]]:
    """Each finished turn: what led up to its reply, and the reply."""
    start = 0
    for end, entry in enumerate(entries):
        if isinstance(entry, Replied):
            yield entries[start:end], entry
            start = end + 1
