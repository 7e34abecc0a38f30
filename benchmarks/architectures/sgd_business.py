"""A business for one transactional intent of Schema-Guided Dialogue, from its schema alone."""

import inspect
from typing import Any

from benchmarks.architectures.tasks import Business, Row, Rules
from benchmarks.understanding.sgd_files import NOW, Record, canonical, slot_of
from handrail import Definition, Outcome, tool
from handrail.language import in_words

DISCLOSURE = "You are talking to an AI assistant."
ANY = "dontcare"


def slots_of(service: Record, intent: Record) -> dict[str, Record]:
    schemas = {schema["name"]: schema for schema in service["slots"]}
    slots = {name: slot_of(schemas[name]) for name in intent["required_slots"]}
    for name, default in intent["optional_slots"].items():
        slot = slots[name] = slot_of(schemas[name])
        slot |= {"optional": True} if default == ANY else {"default": canonical(slot, default)}
    return slots


def _transaction(name: str, intent: Record, rows: list[Row]) -> Any:
    def transact(**arguments: Any) -> Outcome[Any]:
        rows.append(arguments)
        return Outcome("ok", reference=f"R{1000 + len(rows)}")

    kind = inspect.Parameter.KEYWORD_ONLY
    parameters = [inspect.Parameter(slot, kind) for slot in intent["required_slots"]]
    parameters += [inspect.Parameter(slot, kind, default=None) for slot in intent["optional_slots"]]
    transact.__name__, transact.__doc__ = name, intent["description"]
    transact.__dict__["__signature__"] = inspect.Signature(parameters)
    return tool(transact)


def _policy(name: str, intent: Record, slots: dict[str, Record]) -> str:
    required = ", ".join(map(in_words, intent["required_slots"]))
    defaults = "".join(
        f" The {in_words(slot)} is {slots[slot].get('default', 'empty')} unless they name one."
        for slot in intent["optional_slots"]
    )
    return (
        f"Your job: {intent['description']}.\n"
        f"1. Ask the customer for whichever of these you lack: {required}.{defaults}\n"
        "2. Read every value back and ask whether it is right. After a change, ask again.\n"
        f"3. Only after their yes, call {name}, once. Then give them the reference."
    )


def business(service: Record, intent: Record) -> Business:
    slots, name = slots_of(service, intent), in_words(intent["name"]).replace(" ", "_")
    details = "; ".join(f"{in_words(slot)}: {{{slot}}}" for slot in slots)
    states = {
        "DETAILS": {"collect": list(slots), "next": "CONFIRM"},
        "CONFIRM": {
            "confirm": f"I have {details}. Shall I go ahead?",
            "on": {"yes": "TRANSACT", "no": "STOP"},
        },
        "TRANSACT": {"call": name, "on": {"ok": "DONE"}},
        "DONE": {"say": f"Done. Your reference is {{{name}.reference}}.", "end": "done"},
        "STOP": {"say": "Nothing was done.", "end": "stopped"},
    }
    flow = {
        "description": intent["description"],
        "examples": [in_words(intent["name"])],
        "states": states,
        "rules": [{"before": "TRANSACT", "require": ["CONFIRM.yes"]}],
    }
    definition = Definition.model_validate(
        {
            "name": service["service_name"],
            "disclosure": DISCLOSURE,
            "slots": slots,
            "flows": {name: flow},
        }
    )
    rows: list[Row] = []
    return Business(
        definition,
        [_transaction(name, intent, rows)],
        NOW,
        _policy(name, intent, slots),
        Rules(consent={name: "ok"}),
        rows.clear,
        rows.copy,
        list(slots),
    )
