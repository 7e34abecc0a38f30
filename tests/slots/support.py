"""Small sets of slots, and a terse way to compare what is read from a message."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from handrail.english.values.parsers import Parsers
from handrail.language import Language
from handrail.slots import (
    Ambiguous,
    Cut,
    Found,
    Invalid,
    Reading,
    Rejected,
    Setting,
    Slot,
    Unplaced,
)

NOW = datetime(2026, 3, 3, 9, 0, tzinfo=ZoneInfo("America/New_York"))  # a Tuesday
INVALID, REJECTED = "<invalid>", "<rejected>"


def either(*values: Any) -> tuple[Any, ...]:
    """What `Form.read` gives for an ambiguous reading."""
    return values


def summary(readings: list[Reading] | tuple[Reading, ...]) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    for reading in readings:
        match reading:
            case Found(slot, value) | Ambiguous(slot, value) | Unplaced(slot, value):
                result[slot] = value
            case Invalid(slot):
                result[slot] = INVALID
            case Rejected(slot):
                result[slot] = REJECTED
    return result


class Form:
    def __init__(
        self, functions: dict[str, Callable[..., object]] | None = None, /, **slots: dict[str, Any]
    ) -> None:
        self.names = list(slots)
        declared = {name: Slot.model_validate(slot) for name, slot in slots.items()}
        self.slots = Parsers(declared, Language(), functions or {})

    def readings(self, text: str, asking: str | None = None, **setting: Any) -> list[Reading]:
        return self.slots.read(text, self.names, Setting(NOW, asking=asking, **setting))

    def read(self, text: str, asking: str | None = None, **setting: Any) -> dict[Any, Any]:
        return summary(self.readings(text, asking, **setting))

    def answer(self, text: str, **setting: Any) -> Any:
        """What the first slot gets when it is asked for."""
        return self.read(text, self.names[0], **setting).get(self.names[0])

    def cut(self, text: str, asking: str | None = None) -> Cut:
        return self.slots.cut_secrets(text, self.names, Setting(NOW, asking=asking))


def one(type: str, **options: Any) -> Form:
    return Form(value={"type": type, **options})


TABLE = Form(
    party={"type": "integer", "min": 1, "max": 12, "ask": "For how many people?"},
    date={"type": "date", "min": "today", "max": "+90d", "ask": "Which day?"},
    time={"type": "time", "min": "11:00", "max": "22:00", "ask": "What time?"},
    name={"type": "name", "ask": "Under what name?"},
)
STAY = Form(
    check_in={"type": "date", "ask": "When do you arrive?"},
    check_out={"type": "date", "ask": "When do you leave?"},
    adults={"type": "integer", "min": 1},
    children={"type": "integer"},
    rooms={"type": "integer", "min": 1},
)
BANK = Form(
    account={"type": "pattern", "pattern": r"\d{8}", "ask": "What is your account number?"},
    pin={"type": "pattern", "pattern": r"\d{4}", "secret": True, "label": "PIN"},
    payee={"type": "choice", "options": ["Alice Wong", "Bob Smith", "Bob Jones", "Carmen"]},
    amount={"type": "money", "currency": "USD", "min": 1, "max": 5000},
    card={"type": "card"},
)
