"""A type of the user's own: a function from text to a value."""

import logging
from collections.abc import Callable, Mapping
from datetime import date, time
from decimal import Decimal
from functools import wraps

from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import Setting
from handrail.slots.types.card import Card
from handrail.slots.types.text import Text
from handrail.slots.values import Json

log = logging.getLogger("handrail")


def to_json(value: object) -> Json:
    """What a user's function returned, in a form that a slot can hold."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case date() | time():
            return value.isoformat()
        case Decimal():
            return str(value)
        case Mapping():
            return {str(key): to_json(item) for key, item in value.items()}
        case list() | tuple():
            return [to_json(item) for item in value]
    raise TypeError(f"A slot cannot hold a {type(value).__name__}. Return a JSON value.")


def guarded(name: str, function: Callable[..., object]) -> Callable[..., Json]:
    """A fault in an author's function refuses the value, and the conversation goes on."""

    @wraps(function, updated=())
    def call(value: object) -> Json:
        try:
            result = function(value)
            return to_json(vars(result) if isinstance(result, Card) else result)
        except ValueError:
            raise
        except Exception as error:
            # Its message and its traceback may hold the value, which may be a secret.
            log.warning("%s raised %s, so the value was refused.", name, type(error).__name__)
            raise ValueError from None

    return call


def as_sentence(error: ValueError) -> str:
    reason = str(error).strip()
    return reason[:1].upper() + reason[1:] + ("" if reason[-1:] in ".!?" else ".")


class Custom(Text):
    def __init__(
        self,
        name: str,
        slot: Slot,
        language: Language,
        locale: str,
        function: Callable[..., object],
    ) -> None:
        super().__init__(name, slot, language, locale)
        self._function = function

    def canonical(self, value: Json, setting: Setting) -> Json:
        if value is None:
            raise ValueError("There is no value.")
        # The function reads customers' words, and need not know its own results again.
        read = self._function(value) if isinstance(value, str) else None
        return value if read is None else to_json(read)

    def describe(self, setting: Setting) -> str:
        summary = (self._function.__doc__ or "").strip().partition("\n")[0]
        return summary or self.slot.type.replace("_", " ")
