"""A task for each dialogue of Schema-Guided Dialogue that comes to a transaction.

The goal is the dialogue's first transactional call. The search before it is left out: the customer
already knows the hotel or song that the system offered. They start out wanting what the system
first read back, and make the person's own corrections.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.architectures import sgd_business
from benchmarks.architectures.sgd_business import ANY
from benchmarks.architectures.tasks import CONFIRM, Business, Detour, Line, Task, Value
from benchmarks.understanding.sgd_files import Record, acts, canonical, dialogues

GROUP = "SGD"
NO_VALUE = Value(None, ("I don't care",))


@dataclass(frozen=True)
class Dialogue:
    id: str
    intent: Record
    slots: dict[str, Record]
    turns: list[Record]
    """Up to the call."""

    @cached_property
    def said(self) -> list[Record]:
        return self.turns[::2]

    def value(self, slot: str, text: str) -> Value:
        if text == ANY:
            return NO_VALUE
        spoken = [
            said
            for turn in (*self.said, *self.turns[1::2])
            for action in turn["frames"][0]["actions"]
            for said, meant in zip(action["values"], action["canonical_values"], strict=True)
            if (action["slot"], meant) == (slot, text)
        ]
        return Value(canonical(self.slots[slot], text), tuple(dict.fromkeys([*spoken, text])))

    def values(self, texts: dict[str, str]) -> dict[str, Value]:
        return {slot: self.value(slot, text) for slot, text in texts.items() if slot in self.slots}

    def line(self, turn: Record) -> Line:
        given = acts(turn, "SELECT") | acts(turn, "INFORM")
        return Line(turn["utterance"], "own", self.values(given))

    def requests(self) -> list[Record]:
        name = self.intent["name"]
        return [turn for turn in self.said if name in acts(turn, "INFORM_INTENT").values()]

    def replies(self, act: str) -> list[Record]:
        """What the person said after the system did this."""
        pairs = zip(self.turns[1::2], self.said[1:], strict=False)
        return [user for system, user in pairs if acts(system, act)]


def _dialogue(service: Record, record: Record) -> Dialogue | None:
    intents = {i["name"]: i for i in service["intents"] if i["is_transactional"]}
    for at, turn in enumerate(record["turns"]):
        if intent := intents.get(turn["frames"][0].get("service_call", {}).get("method")):
            slots = sgd_business.slots_of(service, intent)
            return Dialogue(record["dialogue_id"], intent, slots, record["turns"][: at + 1])
    return None


def _borrowed(turns: list[Record], slot: str, value: Value) -> Iterator[Line]:
    """Other people's sentences about this slot alone, with this value put in."""
    for turn in turns:
        given, text = acts(turn, "INFORM"), turn["utterance"]
        if list(given) != [slot] or value is NO_VALUE or given[slot] == ANY:
            continue
        spans = [span for span in turn["frames"][0]["slots"] if span["slot"] == slot]
        if len(spans) == 1:
            text = text[: spans[0]["start"]] + value.spoken[0] + text[spans[0]["exclusive_end"] :]
        if len(spans) == 1 or given[slot] == value.spoken[-1]:
            yield Line(text, "borrowed", {slot: value})


def _task(dialogue: Dialogue, others: list[Dialogue], business: Business) -> Task:
    call = dialogue.turns[-1]["frames"][0]["service_call"]["parameters"]
    goal = dialogue.values(dialogue.intent["optional_slots"] | call)
    first = next(filter(None, (acts(turn, "CONFIRM") for turn in dialogue.turns[1::2])))
    replies = [(turn, dialogue.line(turn)) for turn in dialogue.replies("CONFIRM")]
    changes = [line for turn, line in replies if acts(turn, "NEGATE") and line.values]
    before = dialogue.values(dialogue.intent["optional_slots"] | first)
    wants = goal | {slot: before[slot] for line in changes for slot in line.values}
    held = [pair for values in (wants, *(c.values for c in changes)) for pair in values.items()]

    answered = [turn for other in others for turn in other.replies("REQUEST")]
    confirmed = [turn for other in others for turn in other.replies("CONFIRM")]
    objected = [turn for turn in confirmed if acts(turn, "NEGATE")]
    asked = [other.line(t) for other in others for t in other.requests() if not acts(t, "INFORM")]
    own = [dialogue.line(turn) for turn in dialogue.said if not acts(turn, "NEGATE")]
    return Task(
        f"{business.definition.name}-{dialogue.id}",
        GROUP,
        business,
        wants,
        requests=[
            *map(dialogue.line, dialogue.requests()),
            *(Line(line.text, "borrowed") for line in asked if not line.values),
        ],
        answers=[
            *(line for line in own if line.values),
            *(line for slot, value in held for line in _borrowed(answered, slot, value)),
        ],
        objections=[line for slot, value in held for line in _borrowed(objected, slot, value)],
        yeses=[
            *(line for turn, line in replies if acts(turn, "AFFIRM")),
            *(Line(turn["utterance"], "borrowed") for turn in confirmed if acts(turn, "AFFIRM")),
        ],
        detours=[Detour(line, CONFIRM) for line in changes],
        goal=[{slot: _accepted(dialogue.slots[slot], value) for slot, value in goal.items()}],
    )


def _accepted(slot: Record, value: Value) -> list[object]:
    """A name may be spelled in any way that the dialogue's labels give for it."""
    is_named = slot["type"] in ("text", "name") and value is not NO_VALUE
    return [*value.spoken] if is_named else [value.canonical]


def load(folder: Path) -> list[Task]:
    groups: dict[tuple[str, str], list[Dialogue]] = defaultdict(list)
    businesses: dict[tuple[str, str], Business] = {}
    for service, record in dialogues(folder):
        if dialogue := _dialogue(service, record):
            key = service["service_name"], dialogue.intent["name"]
            groups[key].append(dialogue)
            if key not in businesses:
                businesses[key] = sgd_business.business(service, dialogue.intent)
    return [
        _task(dialogue, [other for other in group if other is not dialogue], businesses[key])
        for key, group in sorted(groups.items())
        for dialogue in group
    ]
