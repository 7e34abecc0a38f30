"""The built-in slot types, and building a slot's behaviour from its definition."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from handrail.errors import suggest
from handrail.language import Language
from handrail.slots.definition import Slot, SlotError
from handrail.slots.types.address import Address
from handrail.slots.types.base import SlotType
from handrail.slots.types.boolean import Boolean
from handrail.slots.types.card import CardType
from handrail.slots.types.choice import Choice
from handrail.slots.types.custom import Custom
from handrail.slots.types.date import Date
from handrail.slots.types.email import Email
from handrail.slots.types.entries import Entries
from handrail.slots.types.items import Items
from handrail.slots.types.money import Money
from handrail.slots.types.name import Name
from handrail.slots.types.number import Integer, Number
from handrail.slots.types.pattern import Pattern
from handrail.slots.types.phone import Phone
from handrail.slots.types.text import Text
from handrail.slots.types.time import Time

TYPES: Mapping[str, type[SlotType]] = {
    "text": Text,
    "name": Name,
    "integer": Integer,
    "number": Number,
    "money": Money,
    "date": Date,
    "time": Time,
    "boolean": Boolean,
    "choice": Choice,
    "email": Email,
    "phone": Phone,
    "address": Address,
    "pattern": Pattern,
    "card": CardType,
    "items": Items,
    "list": Entries,
}
Kind = TypeVar("Kind", bound=SlotType)
_OPTIONS = sorted({option for kind in TYPES.values() for option in kind.takes})


def build(
    name: str,
    slot: Slot,
    language: Language,
    locale: str,
    functions: Mapping[str, Callable[..., object]],
    classes: Mapping[type[SlotType], Callable[..., Kind]],
) -> Kind:
    """`classes` has, for each type, the subclass that is built in its place."""
    if slot.type not in TYPES and slot.type not in functions:
        advice = suggest(slot.type, [*TYPES, *functions])
        raise SlotError(name, "type", f"There is no type {slot.type!r}. {advice}")
    # Agents had their own `address` before there was a built-in one. A validator is no type.
    is_own = slot.type == "address" and slot.type in functions and slot.validator != slot.type
    kind = Custom if is_own else TYPES.get(slot.type, Custom)
    for option in _OPTIONS:
        is_given = getattr(slot, option) != Slot.model_fields[option].default
        if is_given and option not in kind.takes:
            takers = ", ".join(other for other in TYPES if option in TYPES[other].takes)
            raise SlotError(
                name, option, f"The type {slot.type!r} takes no `{option}`. It is for: {takers}."
            )
        if not is_given and option in kind.needs:
            raise SlotError(name, None, f"The type {slot.type!r} needs `{option}`.")
    if slot.validator is not None and slot.validator not in functions:
        advice = suggest(slot.validator, functions)
        raise SlotError(name, "validate", f"tools.py has no function {slot.validator!r}. {advice}")
    if kind is not Custom:
        return classes[kind](name, slot, language, locale)
    return classes[kind](name, slot, language, locale, functions[slot.type])
