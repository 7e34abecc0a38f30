"""A table's row, as a person would say it."""

import re
from collections.abc import Sequence

from retrieval.encoder import default_encoder
from retrieval.words import words

_PRICE = re.compile(r"(?:price|cost|fee|charge|amount)s?", re.IGNORECASE)
# These add nothing to the cell under them.
_EMPTY = re.compile(r"(?:value|detail|description|note|info|information)s?|", re.IGNORECASE)
# "Opens", "Includes", "Seats" and "Valid until" lead into their cell with no "is".
_LEADS_IN = re.compile(r"(?:[^su]s|ed|\b(?:from|to|until|by|at|in|on|for|with))$", re.IGNORECASE)
_VERDICTS = frozenset({"yes", "no"})
# Capitalised only for standing first in a cell. Any other word may be a name.
_COMMON = re.compile(
    r"(?:Free|Closed|Open|None|Yes|No|Not|Up|Any|Also|From|Included|Unlimited|Available|Only|On"
    r"|By|Within|Same|Next|About|At)\b(?! [A-Z])"
)


def said(cells: Sequence[tuple[str, str]]) -> str:
    """ "Desserts are $8." or "Saturday: lunch is 12 to 3, and dinner is 6 to 10." """
    (column, name), *rest = cells
    if column and (len(name) < 3 or not any(map(str.isalpha, name))):
        name = f"{column} {name}"
    if not rest:
        return _closed(name)
    if len(rest) == 1 and _PRICE.fullmatch(rest[0][0]):
        return _closed(f"{name} {'are' if _is_plural(name) else 'is'} {_lowered(rest[0][1])}")
    is_english = all(map(default_encoder().knows, words(" ".join(name for name, _ in cells))))
    *first, last = [_clause(column, cell, is_english) for column, cell in rest]
    joined = f"{', '.join(first)}, {'and ' * is_english}{last}" if first else last
    return _closed(f"{name}: {joined}")


def _clause(column: str, cell: str, is_english: bool) -> str:
    column, cell = column.rstrip(":"), _lowered(cell.removesuffix("."))
    if _EMPTY.fullmatch(column):
        return cell
    if is_english and column[1:2].islower():
        column = column[0].lower() + column[1:]
    if cell.casefold() in _VERDICTS:
        return f"{cell} for {column}" if is_english else f"{column} {cell}"
    return (
        f"{column} is {cell}" if is_english and not _LEADS_IN.search(column) else f"{column} {cell}"
    )


def _is_plural(name: str) -> bool:
    subject = re.split(r" (?:for|of|by|to|in|on|at|with|an?|the|your) |[,(]", name)[0]
    return bool(re.search(r"[^su'’]s$", subject.strip()))


def _lowered(cell: str) -> str:
    return cell[0].lower() + cell[1:] if _COMMON.match(cell) else cell


def _closed(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。")) else f"{text}."
