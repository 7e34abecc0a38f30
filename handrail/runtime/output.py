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
class Line:
    text: str
    question: bool = False
    filler: bool = False
    disclosure: bool = False
    carried: bool = False
    """An earlier turn said it, to nobody."""


@dataclass
class Output:
    lines: list[Line] = field(default_factory=list)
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
        lines = (line for line in self.lines if not line.question and not line.filler)
        return Output(
            [replace(line, carried=True) for line in lines],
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
        lines = takewhile(lambda line: not line.question, self.lines)
        return "\n".join(line.text for line in lines if not line.filler)

    def fresh(self) -> str:
        return "\n".join(line.text for line in self.spoken() if not line.carried)

    def spoken(self) -> list[Line]:
        """A filler stands only where nothing else is said."""
        if any(not line.filler and not line.disclosure for line in self.lines):
            return [line for line in self.lines if not line.filler]
        return self.lines[: 1 + any(line.disclosure for line in self.lines)]

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "lines": [asdict(line) for line in self.lines],
            "sources": [asdict(excerpt) for excerpt in self.sources],
            "steps": [step.to_json() for step in self.steps],
            "reply": self.reply and self.reply.to_json(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Output":
        parts: dict[str, Any] = {
            "lines": [Line(**line) for line in data["lines"]],
            "sources": [Excerpt(**excerpt) for excerpt in data["sources"]],
            "steps": [step_from_json(step) for step in data["steps"]],
            "reply": data["reply"] and reply_from_json(data["reply"]),
        }
        return cls(**data | parts)
