"""The slots that generated agents draw on, their values, and how a customer says those."""

from random import Random
from typing import Any

from benchmarks.oracle.release import HAS_RECORDS

REQUESTS = {"pay": "pay a bill", "book": "book a trip", "rent": "rent a car"}
DIGRESSION = "show my points"
EXITS = {"onward": "carry on with it", "leave": "leave it there"}
ITEMS = {"lamp": "sku1", "kettle": "sku2", "helmet": "sku3"}
LABELS = {**ITEMS, "none": None, "yes": True, "no": False}
DEFAULTS = {"speed": "standard", "tip": 5}
# No two slots share a value, and no customer says a constant, so a value shows where it came from.
CONSTANTS = {"amount": 777, "seats": 19, "tip": 9, "payee": "Trent", "speed": "freight"}
VALUES: dict[str, list[Any]] = {
    "amount": [20, 35, 60, 125, 480, 950],
    "seats": [11, 12, 13, 14],
    "payee": ["Alice", "Bob", "Carol"],
    "speed": ["standard", "express", "overnight"],
    "tip": [2, 3, 4],
    "gift": [True, False],
    "item": list(ITEMS.values()),
    "account": ["12345678", "87654321", "55501234"],
    "customer": ["CU-101", "CU-202"],
    "email": ["ann@example.com", "joe@example.com"],
    "badge": ["BG-31", "BG-32"],
    "pin": ["4321"],
    "guest": ["Nora", "Tom", "Ivy", "Omar"],
    "meal": ["fish", "pasta", "curry"],
    "guests": [
        [{"guest": "Nora", "meal": "fish"}],
        [{"guest": "Tom", "meal": "pasta"}, {"guest": "Ivy", "meal": "curry"}],
    ],
    "product": list(ITEMS.values()),
    "colour": ["red", "blue", "green"],
    "lines": [
        [{"product": "sku1", "colour": "red"}],
        [{"product": "sku2", "colour": "blue"}, {"product": "sku3", "colour": "green"}],
    ],
    "goods": [["sku1"], ["sku1", "sku2"], ["sku2", "sku3"], ["sku1", "sku2", "sku3"]],
    "address": [
        {"street": "71 Oak Street", "city": "Springfield", "region": "IL", "postcode": "62701"},
        {"street": "86 Elm Road", "city": "Dayton", "region": "OH", "postcode": "45402"},
        {"street": "53 Pine Avenue", "city": "Austin", "region": "TX", "postcode": "73301"},
    ],
}
ENTRIES = {"guests": ("guest", "meal"), "lines": ("product", "colour"), "goods": ("item",)}
"""The slots that hold several entries, and the slots that hold one in a loop."""
RECORDS = dict.fromkeys(("item", "product"), ("stock", "items"))
SECRETS = ("pin",)
_SHOWN = {"guests": "{guest} with {meal}", "lines": "{product} in {colour}"}
_NAMED = {"amount": "amount {} dollars", "seats": "{} seats", "speed": "{} speed"}


def slots(random: Random) -> dict[str, dict[str, Any]]:
    def choice(name: str) -> dict[str, Any]:
        return {"type": "choice", "options": [*VALUES[name], CONSTANTS[name]]}

    asked = {
        "amount": {"type": "money"},
        "seats": {"type": "integer", "min": 1, "max": 1000},
        "payee": choice("payee"),
        "speed": {**choice("speed"), "default": DEFAULTS["speed"]},
        "tip": {"type": "integer", "optional": True, "default": DEFAULTS["tip"]},
        "gift": {"type": "boolean", "optional": random.random() < 0.5},
        "item": {"type": "choice", "options": "{stock.items}"},
        "account": {"type": "pattern", "pattern": r"\d{8}", "optional": True},
        "customer": {"type": "pattern", "pattern": r"CU-\d{3}"},
        "email": {"type": "email", "personal": random.random() < 0.3},
        "badge": {"type": "pattern", "pattern": r"BG-\d{2}"},
        "pin": {"type": "pattern", "pattern": r"\d{4}", "secret": True},
    }
    if HAS_RECORDS:
        asked |= _composite(random)
    defined = {name: {"ask": f"What {name}?", **slot} for name, slot in asked.items()}
    return {**defined, "total": {"type": "integer"}, "weight": {"type": "integer"}}


def _composite(random: Random) -> dict[str, dict[str, Any]]:
    def entries(name: str) -> dict[str, Any]:
        bounds = {"min": random.choice([1, 1, 1, 2]), "max": random.choice([2, 3, 4])}
        words = {"show": _SHOWN[name], "ask": f"Any more {name}?"}
        return {"type": "list", "of": list(ENTRIES[name]), **bounds, **words}

    return {
        "guest": {"type": "name"},
        "meal": {"type": "choice", "options": VALUES["meal"]},
        "guests": entries("guests") | {"optional": random.random() < 0.2},
        "product": {"type": "choice", "options": "{stock.items}"},
        "colour": {"type": "choice", "options": "{product.colours}"},
        "lines": entries("lines"),
        "goods": {"type": "choice", "many": True, "options": "{stock.items}"},
        "address": {"type": "address", "personal": random.random() < 0.3},
    }


def bare(slot: str, value: Any) -> str:
    if isinstance(value, list):
        return " and ".join(bare(slot, entry) for entry in value)
    if slot in _SHOWN:
        return _SHOWN[slot].format(**{part: bare(part, value[part]) for part in value})
    if slot == "address":
        return "{street}, {city}, {region} {postcode}".format(**value)
    labelled = (word for word, meant in LABELS.items() if meant == value)
    return next(labelled) if slot in (*RECORDS, "goods", "gift") else str(value)


def named(slot: str, value: Any) -> str:
    if slot == "gift":
        return "it is a gift" if value else "no gift"
    return _NAMED.get(slot, slot + " {}").format(bare(slot, value))
