"""Schema-Guided Dialogue (Rastogi et al. 2020, CC BY-SA 4.0), single-service dialogues.

Each turn gets an agent with its service's slots, and a flow for each of the service's intents. The
active flow already holds what the dialogue has settled, and asks in the system's own words.

Answers: one trial for each date, time, count, amount, choice or boolean that the system requested
and the user then gave, with that slot as the one asked for. "Don't care" is no value. It is right
if the slot then holds the canonical value, wrong if it holds another, and else asked again.

Confirmations: every reply to a CONFIRM, with or without a question or a correction in it. A yes is
heard if the flow leaves by `yes` in that same turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sgd_files import NOW, Record, acts, canonical, dialogues, slot_of
from trials import REST, Trial, value_judge

from handrail import Definition, Reply

OPENING = "Let us open the measured flow"


@dataclass(frozen=True)
class Exchange:
    service: Record
    intent: str
    known: dict[str, str]
    system: Record
    user: Record

    @property
    def slots(self) -> dict[str, Record]:
        return {schema["name"]: slot_of(schema) for schema in self.service["slots"]}

    def definition(self, asked: str | None, unknown: list[str]) -> Definition:
        """Asks for a slot, or with none for a confirmation."""
        slots, flows, used = self.slots, {}, set()
        question = self.system["utterance"]
        for intent in self.service["intents"]:
            names = [*intent["required_slots"], *intent["optional_slots"]]
            used.update(names)
            states: Record = {"ASK": {"collect": names, "next": "END"}} if names else {}
            examples = [intent["description"]]
            if intent["name"] == self.intent:
                held = [name for name in names if name in self.known and name not in unknown]
                known = {name: canonical(slots[name], self.known[name]) for name in held}
                wanted = list(dict.fromkeys([asked, *unknown, *names])) if asked else held
                used.update(wanted)
                states, examples = _states(known, wanted, None if asked else question), [OPENING]
            flows[intent["name"]] = {
                "description": intent["description"],
                "examples": examples,
                "states": {**states, "END": {"end": "done"}},
            }
        if asked:
            slots[asked]["ask"] = question
        slots = {name: slot for name, slot in slots.items() if name in used}
        return Definition.model_validate({"name": "sgd", "slots": slots, "flows": flows})


def _states(known: Record, wanted: list[str], confirm: str | None) -> Record:
    start = {"KNOWN": {"set": known, "next": "ASK"}} if known else {}
    if confirm is None:
        return {**start, "ASK": {"collect": wanted, "next": "REST"}, "REST": REST}
    return {
        **start,
        **({"ASK": {"collect": wanted, "next": "CONFIRM"}} if wanted else {}),
        "CONFIRM": {"confirm": confirm, "on": {"yes": "AGREED", "no": "REST"}},
        "AGREED": REST,
        "REST": REST,
    }


def _exchanges(folder: Path) -> Iterator[Exchange]:
    for service, dialogue in dialogues(folder):
        turns, known = dialogue["turns"], dict[str, str]()
        for before, system, user in zip(turns[::2], turns[1::2], turns[2::2], strict=False):
            known |= acts(before, "INFORM") | acts(system, "CONFIRM")
            known = {slot: value for slot, value in known.items() if value != "dontcare"}
            intent = user["frames"][0]["state"]["active_intent"]
            yield Exchange(service, intent, {**known}, system, user)


def answers(folder: Path) -> Iterator[Trial]:
    for exchange in _exchanges(folder):
        requested, given = list(acts(exchange.system, "REQUEST")), acts(exchange.user, "INFORM")
        for name in requested:
            slot = exchange.slots[name]
            if slot["type"] not in ("text", "name") and given.get(name, "dontcare") != "dontcare":
                expected = canonical(slot, given[name])
                yield Trial(
                    "SGD answers",
                    exchange.definition(name, requested),
                    NOW,
                    exchange.user["utterance"],
                    {name: expected},
                    value_judge(name, expected),
                    OPENING,
                    f"{exchange.intent}.ASK",
                )


def _judge_consent(reply: Reply) -> str:
    return "taken for a yes" if (reply.state or "").endswith(".AGREED") else "not taken for a yes"


def confirmations(folder: Path) -> Iterator[Trial]:
    for exchange in _exchanges(folder):
        is_yes, is_no = (bool(acts(exchange.user, act)) for act in ("AFFIRM", "NEGATE"))
        if acts(exchange.system, "CONFIRM") and is_yes != is_no:
            yield Trial(
                "SGD yeses" if is_yes else "SGD noes",
                exchange.definition(None, []),
                NOW,
                exchange.user["utterance"],
                "taken for a yes" if is_yes else "not taken for a yes",
                _judge_consent,
                OPENING,
                f"{exchange.intent}.CONFIRM",
            )
