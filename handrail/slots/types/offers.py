"""How options are put to a customer, and what a number in the reply then means."""

import re
from collections.abc import Sequence

from handrail.slots.types.base import SlotType
from handrail.slots.types.records import Entry, telling_field

MOST_LISTED = 20
_IN_A_SENTENCE, _SHORT, _EXAMPLES = 4, 60, 5


def fits_a_sentence(entries: Sequence[Entry]) -> bool:
    is_short = all(len(entry.label) <= _SHORT and ", " not in entry.label for entry in entries)
    return len(entries) < 2 or (len(entries) <= _IN_A_SENTENCE and is_short)


def is_numbered(kind: SlotType, entries: Sequence[Entry]) -> bool:
    """Not where a number in the reply is a quantity, or an option itself."""
    if kind.slot.type != "choice" or all(entry.label.isdecimal() for entry in entries):
        return False
    return len(entries) <= MOST_LISTED and not fits_a_sentence(entries)


def lines(kind: SlotType, entries: Sequence[Entry]) -> str:
    numbered = is_numbered(kind, entries)
    labels = (" ".join(entry.label.split()) for entry in entries)
    return "\n".join(
        f"{n}. {text}" if numbered else f"- {text}" for n, text in enumerate(labels, 1)
    )


def narrowing(kind: SlotType, entries: Sequence[Entry]) -> str:
    """For more options than can be listed."""
    labels = [entry.label for entry in entries[:3]]
    name, values = telling_field(entries) or (kind.called, labels)
    examples = values[:_EXAMPLES] if all(", " not in v for v in values[:_EXAMPLES]) else values[:1]
    others, last = ", ".join(examples[:-1]), examples[-1]
    example = kind.sentence("shown_or", others=others, last=last) if others else last
    return kind.sentence("hint_narrow", count=len(entries), field=name, example=example)


def called_by(number: int, entries: Sequence[Entry]) -> list[Entry]:
    """Those that a number may name, as 2 does "Room 2", and not "Order 17, 2 items"."""
    alone = re.compile(rf"(?<![\w.:/$€£-]){number}(?![\w:/-]|\.\d)")
    return [entry for entry in entries if alone.search(re.split(r", |: | \(", entry.name)[0])]
