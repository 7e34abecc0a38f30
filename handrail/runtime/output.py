"""What a turn has to say, and what is kept of it until the customer has been given it."""

import json
import re
from dataclasses import asdict, dataclass, field, replace
from itertools import takewhile
from typing import Any

from handrail.runtime.reply import Reply, reply_from_json
from handrail.store.record import Record
from handrail.store.step import Step, step_from_json
from retrieval import Excerpt


def bare(text: str) -> str:
    """What is left of a text after any front end's spacing and punctuation."""
    return re.sub(r"[\W_]+", "", text).casefold()


@dataclass(frozen=True)
class Statement:
    text: str
    carried: bool = False
    """An earlier turn said it, to nobody."""


class Authored(Statement):
    """What a state has to `say`. It is said again until it has been heard whole."""


class Quoted(Statement):
    """An answer to the customer's question."""


@dataclass(frozen=True)
class Disclosure:
    text: str
    carried: bool = False


@dataclass(frozen=True)
class Asked:
    text: str


@dataclass(frozen=True)
class Filler:
    """Stands only where nothing else is said."""

    text: str


Part = Statement | Disclosure | Asked | Filler
_FLAGS: dict[str, type[Part]] = {
    "question": Asked,
    "filler": Filler,
    "disclosure": Disclosure,
    "notice": Authored,
}
"""A part is stored as a line with flags, and a statement has none of these."""


def _is_carried(part: Part) -> bool:
    return isinstance(part, Statement | Disclosure) and part.carried


def _part_to_json(part: Part) -> dict[str, Any]:
    flags = {flag: isinstance(part, kind) for flag, kind in _FLAGS.items()}
    if not flags["notice"]:
        del flags["notice"]  # other lines stay as the first format has them
    return {"text": part.text, **flags, "carried": _is_carried(part)}


def _part_from_json(line: dict[str, Any]) -> Part:
    part = next((kind for flag, kind in _FLAGS.items() if line.get(flag)), Statement)(line["text"])
    if isinstance(part, Statement | Disclosure):
        return replace(part, carried=line["carried"])
    return part


@dataclass
class Output:
    parts: list[Part] = field(default_factory=list)
    sources: list[Excerpt] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    inferred: list[list[str]] = field(default_factory=list)
    """Each slot whose value is still to be said back, with the words for that."""
    model_calls: int = 0
    summary: str | None = None
    reply: Reply | None = None
    asks_something_new: bool = False
    follows_secret: bool = False
    """The question before this output asked for a secret."""
    recovered: bool = False
    """It holds the end of an interrupted turn."""
    finishes: str | None = None
    """The interrupted request that this output is the answer to."""

    @classmethod
    def unseen(cls, record: Record) -> "Output":
        return cls.from_json(json.loads(record.unseen)) if record.unseen else cls()

    def keep_unseen(self, record: Record) -> None:
        record.unseen = json.dumps(self.to_json()).encode()

    def carried(self) -> "Output":
        """What the next turn must still say, because nobody has seen this one."""
        lasting = (part for part in self.parts if isinstance(part, Statement | Disclosure))
        return Output(
            [replace(part, carried=True) for part in lasting],
            list(self.sources),
            list(self.steps),
            summary=self.summary,
            asks_something_new=self.asks_something_new,
            follows_secret=self.follows_secret,
            recovered=self.recovered,
        )

    def ends_with(self, seen: str) -> bool:
        """A recovered turn can end in the very words that its message answered."""
        if self.reply is None or self.recovered or not bare(seen):
            return False
        return bare(self.reply.text).endswith(bare(seen)) and (
            len(bare(seen)) >= len(bare(self.fresh()))
        )

    def certain(self) -> str:
        """The opening that nothing can take back. A question counts only once it is saved."""
        return "\n".join(part.text for part in self.opening() if not isinstance(part, Filler))

    def opening(self) -> list[Part]:
        """All that stands before the first question."""
        return list(takewhile(lambda part: not isinstance(part, Asked), self.parts))

    def fresh(self) -> str:
        return "\n".join(part.text for part in self.spoken() if not _is_carried(part))

    def spoken(self) -> list[Part]:
        if any(isinstance(part, Statement | Asked) for part in self.parts):
            return [part for part in self.parts if not isinstance(part, Filler)]
        return self.parts[: 1 + any(isinstance(part, Disclosure) for part in self.parts)]

    def to_json(self) -> dict[str, Any]:
        data = dict(vars(self))
        return {
            "lines": [_part_to_json(part) for part in data.pop("parts")],
            **data,
            "sources": [asdict(excerpt) for excerpt in self.sources],
            "steps": [step.to_json() for step in self.steps],
            "reply": self.reply and self.reply.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Output":
        data = dict(data)
        typed: dict[str, Any] = {
            "parts": [_part_from_json(line) for line in data.pop("lines")],
            "sources": [Excerpt(**excerpt) for excerpt in data["sources"]],
            "steps": [step_from_json(step) for step in data["steps"]],
            "reply": data["reply"] and reply_from_json(data["reply"]),
        }
        return cls(**data | typed)
