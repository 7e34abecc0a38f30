"""The slots that generated agents draw on, their values, and how a customer says those."""

from random import Random
from typing import Any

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
}
SECRETS = ("pin",)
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
    defined = {name: {**slot, "ask": f"What {name}?"} for name, slot in asked.items()}
    return {**defined, "total": {"type": "integer"}}


def bare(slot: str, value: Any) -> str:
    labelled = (word for word, meant in LABELS.items() if meant == value)
    return next(labelled) if slot in ("item", "gift") else str(value)


def named(slot: str, value: Any) -> str:
    if slot == "gift":
        return "it is a gift" if value else "no gift"
    return _NAMED.get(slot, slot + " {}").format(bare(slot, value))
