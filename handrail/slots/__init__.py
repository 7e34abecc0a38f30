"""Slot types: finding their values in messages, and cutting out secrets."""

from handrail.slots.definition import Option, Slot, SlotError
from handrail.slots.readings import (
    Ambiguous,
    Cut,
    Exposure,
    Found,
    Invalid,
    Reading,
    Rejected,
    Setting,
    Span,
    Unplaced,
)
from handrail.slots.secrets import MASK
from handrail.slots.slots import Slots
from handrail.slots.tokens import is_number
from handrail.slots.types.card import Card

__all__ = [
    "MASK",
    "Ambiguous",
    "Card",
    "Cut",
    "Exposure",
    "Found",
    "Invalid",
    "Option",
    "Reading",
    "Rejected",
    "Setting",
    "Slot",
    "SlotError",
    "Slots",
    "Span",
    "Unplaced",
    "is_number",
]
