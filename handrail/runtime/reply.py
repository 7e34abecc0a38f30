"""What the agent says at the end of a turn, and where the conversation then stands."""

from dataclasses import asdict, dataclass, field
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot, Status
from handrail.store.step import Step, step_from_json
from retrieval import Excerpt


def shown_slots(snapshot: Snapshot, blueprint: Blueprint) -> dict[str, Any]:
    values = View.of(snapshot).slots.items()
    return {slot: v for slot, v in values if slot not in blueprint.secrets and v is not None}


@dataclass(frozen=True, kw_only=True)
class Reply:
    text: str
    state: str | None
    """Where the conversation rests, as `flow.STATE`. None outside every flow."""
    status: Status
    asking: str | None = None
    slots: dict[str, Any] = field(default_factory=dict)
    sources: tuple[Excerpt, ...] = ()
    """The excerpts that this reply's answer rests on."""
    steps: tuple[Step, ...] = ()
    """This turn's tool calls."""
    model_calls: int = 0
    conversation: str = ""
    summary: str | None = None
    """For the person who takes over, in the turn that hands off."""
    language: str = "en"
    choices: list[dict[str, Any]] = field(default_factory=list)
    """The answers that can be pressed, each with its `id`, `label` and `value`."""
    waiting: list[dict[str, Any]] = field(default_factory=list)
    """What waits for an outside event, oldest first: `request`, `state`, `events` and `slots`."""

    def to_json(self) -> dict[str, Any]:
        sources = [asdict(excerpt) for excerpt in self.sources]
        return {**vars(self), "sources": sources, "steps": [s.to_json() for s in self.steps]}


def reply_from_json(data: dict[str, Any]) -> Reply:
    sources = tuple(Excerpt(**excerpt) for excerpt in data["sources"])
    steps = tuple(map(step_from_json, data["steps"]))
    return Reply(**{**data, "sources": sources, "steps": steps})
