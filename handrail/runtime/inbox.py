"""What a conversation needs a person for. It is saved with each turn, so listing it is cheap."""

import logging
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from handrail.definition.blueprint import Blueprint
from handrail.runtime import actions, handoffs, ledger, requests
from handrail.runtime.thread import Thread
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.understanding.scene import Scene

log = logging.getLogger("handrail")


class _Item(BaseModel):
    model_config = ConfigDict(frozen=True)

    id: str
    conversation: str
    user: str | None
    state: str | None
    title: str
    since: datetime


class InboxRequest(_Item):
    """`id` is the `request` that an event names."""

    kind: Literal["request"] = "request"
    events: list[str]
    slots: dict[str, Any]
    values: dict[str, str] = Field(description="By label, as a person reads them.")


class InboxHandoff(_Item):
    kind: Literal["handoff"] = "handoff"
    summary: str
    claimed_by: str | None
    unanswered_since: datetime | None = Field(description="Null while a person wrote last.")


class InboxWrite(_Item):
    """`id` is the `key` that a settlement names."""

    kind: Literal["unknown"] = "unknown"
    tool: str
    input: dict[str, Any]
    outcomes: list[str]


Item = Annotated[InboxWrite | InboxHandoff | InboxRequest, Field(discriminator="kind")]


@cache
def _stored() -> TypeAdapter[list[Item]]:
    return TypeAdapter(list[Item])


def read(data: bytes | None) -> list[Item]:
    try:
        return _stored().validate_json(data) if data else []
    except ValidationError:
        log.warning("A conversation's inbox was altered, and is left out until its next turn.")
        return []


def in_order(items: Iterable[Item]) -> list[Item]:
    """The longest waiting first. A customer who has had an answer is not waiting."""

    def place(item: Item) -> tuple[bool, datetime]:
        waits = item.unanswered_since if isinstance(item, InboxHandoff) else item.since
        return waits is None, waits or item.since

    return sorted(items, key=place)


def file(scene: Scene, record: Record, thread: Thread | None) -> list[Item]:
    """Brings the record's inbox up to date, and returns what is new in it.

    There is no `thread` where someone else's checkpointer has it.
    """
    scene, blueprint = scene.in_language(""), scene.blueprint
    before = {item.id: item for item in read(record.inbox)}

    @cache
    def steps() -> list[Step]:
        return [*record.steps(), *record.unsaved()]

    items: list[Item] = [*_writes(blueprint, record, steps())] if record.unknown_writes else []
    if thread.snapshot.handoff is not None if thread else record.status == "handed_off":
        items.append(_handoff(scene, record, steps()))
    waits = requests.described(scene, thread) if thread else []
    wanted = [each for each in waits if each.needs_person]
    entered: dict[str, list[datetime]] = {}
    for each in wanted[::-1]:
        if known := before.get(each.request):
            since = known.since
        else:
            times = entered.setdefault(each.state, _entered(each.state, steps()))
            since = times.pop() if times else _last(record, steps())
        about = _about(record, each.request, each.state, each.title, since)
        items.append(
            InboxRequest(**about, events=each.events, slots=each.slots, values=each.values)
        )
    if thread is None:
        items += [item for item in before.values() if isinstance(item, InboxRequest)]
    record.inbox = _stored().dump_json(items) if items else None
    record.filed = blueprint.version if items or waits else ""
    return in_order(item for item in items if item.id not in before)


def _about(
    record: Record, id: str, state: str | None, title: str, since: datetime
) -> dict[str, Any]:
    whose = {"conversation": record.conversation, "user": record.user}
    return {"id": id, **whose, "state": state, "title": title, "since": since}


def _last(record: Record, steps: Sequence[Step]) -> datetime:
    return steps[-1].at if steps else datetime.fromtimestamp(record.updated, UTC)


def _entered(state: str, steps: Sequence[Step]) -> list[datetime]:
    moves = (step for step in steps if step.kind == ledger.Moved.kind)
    return [step.at for step in moves if step.details["target"] == state]


def _handoff(scene: Scene, record: Record, steps: Sequence[Step]) -> InboxHandoff:
    standing = handoffs.standing(steps)
    # An edit to the agent can hand off, and only the next turn records that.
    since = standing.since or _last(record, steps)
    reason = standing.summary.partition("\n")[0].removeprefix("Reason: ")
    title = reason if reason and reason not in scene.blueprint.nodes else "Passed to a person."
    return InboxHandoff(
        **_about(record, f"handoff-{standing.number}", record.state, title, since),
        summary=standing.summary,
        claimed_by=standing.claimed_by,
        unanswered_since=standing.unanswered_since if standing.since else since,
    )


def _writes(blueprint: Blueprint, record: Record, steps: Sequence[Step]) -> Iterable[InboxWrite]:
    times = {step.details["key"]: step.at for step in steps if step.status == "unknown"}
    for write in actions.unsettled(steps):
        yield InboxWrite(
            **_about(record, write.key, write.state, write.tool, times[write.key]),
            tool=write.tool,
            input=write.input,
            outcomes=actions.settlements(blueprint, write),
        )
