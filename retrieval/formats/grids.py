"""Finds the tables, titles and notes in a grid of cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from retrieval.formats import limits
from retrieval.formats.blocks import Block, Paragraph, Table

_Row = list[str]
# An amount or a time of day. Bare numbers are left out, since years and sizes do head columns.
_VALUE = re.compile(r"[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?[€%]|\d+[.,]\d\d|\d\d?(:\d\d| ?[ap]m\b).*")
_LONGEST_PREAMBLE = 10


def sheet(rows: Iterable[Sequence[str]]) -> Iterator[Block]:
    """A spreadsheet, where empty rows may part one table from the next or just give it air."""
    groups: list[list[_Row]] = [[]]
    cells = 0
    for raw in rows:
        cells += len(raw) + 1
        limits.require(cells, limits.CELLS, "cells")
        if any(row := [cell.strip() for cell in raw]):
            groups[-1].append(row)
        elif groups[-1]:
            groups.append([])
    current: list[_Row] = []
    for group in filter(None, groups):
        if current and _starts_anew(group, current):
            yield from table(current)
            current = []
        current += group
    yield from table(current)


def table(rows: Sequence[Sequence[str]], page: int | None = None) -> Iterator[Block]:
    """One table, after any title rows above its header."""
    grid = _trimmed([[cell.strip() for cell in row] for row in rows])
    widest = max(map(_filled, grid), default=0)
    pairs = enumerate(pairwise(grid[:_LONGEST_PREAMBLE]))
    start = next((at for at, (row, below) in pairs if not _is_title(row, below, widest)), 0)
    if start:
        yield _lines(grid[:start], page)
    grid = _trimmed(grid[start:])
    if len(grid) > 1 and widest > 1 and _is_header(grid[0]):
        yield Table(_one_header(grid), page)
    elif grid:
        yield _lines(grid, page)


def _starts_anew(group: list[_Row], before: list[_Row]) -> bool:
    first = group[0]
    if _filled(first) == 1:
        # A title above a header, or a closing note. Above more of the same, it labels a group.
        return len(group) == 1 or _starts_anew(group[1:3], before)
    if len(group) == 1 or _has_digits(first):
        return False
    widest = max(map(_filled, before[-_LONGEST_PREAMBLE:]))
    return _filled(first) > widest or (_has_digits(group[1]) and _has_digits(before[-1]))


def _is_title(row: _Row, below: _Row, widest: int) -> bool:
    if len(set(row) - {""}) > 1:  # Merged cells repeat their text.
        return _filled(row) == 2 and widest > 3 and bool(row[0])
    has_empty_corner = not row[0] and bool(below[0]) and _filled(below) == _filled(row) + 1
    return widest > 1 and not has_empty_corner


def _one_header(grid: list[_Row]) -> list[_Row]:
    """Where a merged cell heads several columns, their own names are in the row below."""
    top, second, *rest = grid
    spans = any(cell and cell == beside for cell, beside in pairwise(top))
    if spans and rest and not _has_digits(second):
        names = zip(top, second, strict=True)
        return [[" ".join(filter(None, dict.fromkeys(pair))) for pair in names], *rest]
    return grid


def _is_header(row: _Row) -> bool:
    return not row[0].endswith(":") and not any(_VALUE.fullmatch(cell) for cell in row)


def _lines(rows: list[_Row], page: int | None) -> Paragraph:
    lines = []
    for row in rows:
        first, *rest = [cell for at, cell in enumerate(row) if cell and [cell] != row[at - 1 : at]]
        lines.append(f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first)
    return Paragraph("\n".join(lines), page)


def _trimmed(rows: list[_Row]) -> list[_Row]:
    """Of equal length, without empty rows and columns."""
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    limits.require(len(used) * len(rows), limits.CELLS, "cells")
    return [[row[at] if at < len(row) else "" for at in used] for row in rows if any(row)]


def _filled(row: _Row) -> int:
    return len(row) - row.count("")


def _has_digits(row: _Row) -> bool:
    return any(character.isdigit() for cell in row for character in cell)
