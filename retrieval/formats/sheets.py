"""What workbooks of every format share: sheets as sections, merged cells, and number formats."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from xlfmt import format_value  # type: ignore[import-untyped]

from retrieval.formats import grids, limits
from retrieval.formats.blocks import Block, Heading
from retrieval.formats.notes import Left, Notes

_DEFAULT_NAME = re.compile(r"(Sheet|Tabelle|Feuille|Feuil|Hoja) ?\d*")
# These two follow the reader's own locale, so they are given in the order that nobody misreads.
_LOCAL_DATES = {14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm"}
_CURRENCY_CODE = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.|\b(?!DDD|MMM|YYY)([A-Z]{3})\b')


@dataclass
class Sheet:
    """Rows and columns count from 0."""

    name: str
    hidden: bool = False
    cells: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def put(self, row: int, column: int, text: str) -> None:
        if text:
            self.cells[row, column] = text
            limits.require(len(self.cells), limits.CELLS, "cells")


def blocks(sheets: Iterable[Sheet], notes: Notes) -> Iterator[Block]:
    read: list[tuple[str, list[Block]]] = []
    for sheet in sheets:
        notes.place = None if sheet.hidden else sheet.name
        if sheet.hidden:
            notes.left_out(Left.SHEETS, sheet.name)
        elif found := list(grids.tables(_rows(sheet, notes))):
            read.append((sheet.name, found))
    for name, found in read:
        unnamed = len(read) == 1 and _DEFAULT_NAME.fullmatch(name)
        yield from found if unnamed else [Heading(name, 1), *found]


def shown(value: object, style: str, style_id: int, date1904: bool) -> str:
    """0.035 means nothing to a reader who sees 3.5%, nor 23 to one who sees 23 kg."""
    if isinstance(value, int | float) and not isinstance(value, bool) and style in ("General", "@"):
        return f"{value:.15g}"  # How many digits show depends on the column's width.
    # Programs write a currency's code unquoted, where its letters would be read as a date's.
    style = _CURRENCY_CODE.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], style)
    return str(format_value(value, _LOCAL_DATES.get(style_id, style), date1904)).strip()


def _rows(sheet: Sheet, notes: Notes) -> Iterator[list[str]]:
    bottom = max((row for row, _ in sheet.cells), default=-1) + 1
    right = max((column for _, column in sheet.cells), default=-1) + 1
    covered = 0
    # A row must keep the label that it shares.
    for rows, columns in sheet.merged:
        if text := sheet.cells.get((rows.start, columns.start)):
            rows, columns = rows[: bottom - rows.start], columns[: right - columns.start]
            covered += len(rows) * len(columns)
            limits.require(covered, limits.CELLS, "merged cells")
            sheet.cells.update({(row, column): text for row in rows for column in columns})
    grid: dict[int, dict[int, str]] = {}
    for (row, column), text in sheet.cells.items():
        if row in sheet.hidden_rows or column in sheet.hidden_columns:
            notes.left_out(Left.CELLS)
        else:
            grid.setdefault(row, {})[column] = text
    used = {column for cells in grid.values() for column in cells}
    across = _with_gaps(used, sheet.hidden_columns)
    for row in _with_gaps(set(grid), sheet.hidden_rows):
        cells = grid.get(row, {})
        yield [cells.get(column, "") for column in across]


def _with_gaps(used: set[int], hidden: set[int]) -> list[int]:
    """The rows or columns in use, and one empty one wherever some are seen between them."""
    gaps = {at + 1 for at in used | hidden} - hidden
    first, last = min(used, default=0), max(used, default=0)
    return sorted(used | {at for at in gaps if first < at < last})
