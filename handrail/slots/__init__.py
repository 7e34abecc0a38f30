"""Slot types: validating their values, and showing them."""

from handrail.slots.definition import Option, Slot, SlotError
from handrail.slots.readings import (
    MASK,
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
    "Span",
    "Unplaced",
]
