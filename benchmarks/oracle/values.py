"""One form for a value as a tool gets it, a reply lists it and a question shows it."""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

_NUMBER = re.compile(r"\$?[1-9][\d,]*(\.\d+)?")
_JOINERS = ("and", "with", "in")
"""What a question puts between the entries of a list, and between their parts."""


def atoms(value: Any, labels: Mapping[str, Any]) -> tuple[Any, ...]:
    """Its numbers and words in order, with each label as the value that it stands for."""
    if isinstance(value, list | dict):
        parts = value.values() if isinstance(value, dict) else value
        return tuple(atom for part in parts for atom in atoms(part, labels)) or (None,)
    if not isinstance(value, str):
        return (value,)
    words = (word.rstrip(",") for word in value.split() if word not in _JOINERS)
    return tuple(
        Decimal(re.sub("[$,]", "", word)) if _NUMBER.fullmatch(word) else labels.get(word, word)
        for word in words
    )


def is_within(entry: tuple[Any, ...], entries: tuple[Any, ...]) -> bool:
    return any(entries[n : n + len(entry)] == entry for n in range(len(entries)))
