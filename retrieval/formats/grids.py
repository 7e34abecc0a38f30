"""Finds the tables, titles and notes in a grid of cells."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise, zip_longest

from retrieval.formats import limits
from retrieval.formats.blocks import Block, Paragraph, Table
from retrieval.formats.symbols import MARKS, in_a_word

_Row = list[str]
# An amount or a time of day. Bare numbers are left out, since years and sizes do head columns.
_VALUE = re.compile(
    r"[A-Z]{0,2}[$€£¥] ?\d[\d.,]*|\d[\d.,]* ?[€%]|\d+[.,]\d\d|\d\d?(:\d\d| ?[ap]m\b).*"
)
_FIGURE = re.compile(r"[(+−-]*(?:[A-Z]{0,2}[$€£¥₹] ?|[A-Z]{3} )?-?\d[\d.,:/' \xa0–-]*\D{0,8}")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NO_FIGURE = re.compile(
    r"[^\w$€£¥₹%]+|n/?a|free|none|nil|tb[acd]|included|varies|closed|on request", re.IGNORECASE
)
_LONGEST_PREAMBLE = 10


def tables(rows: Iterable[Sequence[str]], page: int | None = None) -> Iterator[Block]:
    """Empty rows and columns may part one table from the next, or just give it air."""
    grid: list[_Row] = []
    cells = 0
    for row in rows:
        cells += len(row) + 1
        limits.require(cells, limits.CELLS, "cells")
        grid.append([cell.strip() for cell in row])
    for stacked in _stacked(grid):
        for part in _side_by_side(stacked):
            yield from _table(part, page)


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell))


def _is_header(row: Sequence[str]) -> bool:
    marked = any(cell and cell in MARKS for cell in row[1:])
    return not (row[0].endswith(":") or marked or any(map(_VALUE.fullmatch, row)))


def lines(rows: Iterable[Sequence[str]], page: int | None) -> Paragraph:
    """Rows that have no header."""
    texts = []
    for row in filter(any, rows):
        cells = [" ".join(cell.split()) for cell in row if cell]
        first = cells[0]
        # Merged cells repeat their text, but two equal figures or ticks are two.
        rest = [
            in_a_word(cell)
            for left, cell in pairwise(cells)
            if cell != left or (cell != first and (is_figure(cell) or cell in MARKS))
        ]
        texts.append(f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first)
    return Paragraph("\n".join(texts), page)


def _stacked(grid: list[_Row]) -> Iterator[list[_Row]]:
    """Tables one above the other, each with its titles, and then any closing notes."""
    filled = [at for at, row in enumerate(grid) if any(row)]
    start = 0
    body: list[_Row] = []
    last = -1
    for at, following in zip_longest(filled, filled[1:]):
        row, below = grid[at], [] if following is None else grid[following]
        if _is_caption(row, below):
            continue
        if body and _heads_anew(row, below, body, parted=at > last + 1):
            # Notes touch the table above, and titles come after a gap.
            gap = next((n for n in range(last + 1, at) if not any(grid[n])), last + 1)
            end = gap if any(map(any, grid[gap:at])) else last + 1
            yield grid[start : last + 1]
            yield grid[last + 1 : end]
            start, body = end, []
        body.append(row)
        last = at
    rest = range(last + 1, len(grid)) if body else ()
    end = next((at for at in rest if _filled(grid[at]) != 1), len(grid))
    margin = _margin(body[0]) if body else 0
    if any(_margin(row) > margin for row in grid[end:] if any(row)):  # Sparse rows, not notes.
        end = len(grid)
    yield grid[start:end]
    yield grid[end:]


def _is_caption(row: _Row, below: _Row) -> bool:
    names = set(row) - {""}
    if len(names) == 1:
        return True
    sparse = len(names) == 2 and bool(row[0]) and _filled(below) > max(3, _filled(row))
    return sparse and not any(map(is_figure, below))


def _heads_anew(row: _Row, below: _Row, body: list[_Row], parted: bool) -> bool:
    """Whether a row is the header of another table than `body`."""
    if row == body[0] and len(body) > 1:
        return True
    if not parted or not below:
        return False
    years = [int(cell) for cell in row if _YEAR.fullmatch(cell)]
    by_year = any(abs(one - other) == 1 for one, other in pairwise(years)) or (
        any(map(_YEAR.fullmatch, body[0])) and not any(map(_YEAR.fullmatch, body[-1]))
    )
    if any(is_figure(cell) and not (by_year and _YEAR.fullmatch(cell)) for cell in row):
        return False
    recent = body[-_LONGEST_PREAMBLE:]
    if _filled(row) > max(map(_filled, [body[0], *recent])):
        return True
    # A header has names where the rows around it have figures.
    named = [
        at
        for at, (cell, *around) in enumerate(zip_longest(row, body[-1], below, fillvalue=""))
        if cell and any(map(is_figure, around))
    ]
    seen = {cell for each in body[1:][-_LONGEST_PREAMBLE:] for cell in each}
    fresh = not any(row[at] in seen or _NO_FIGURE.fullmatch(row[at]) for at in named)
    return len(body) > 1 and bool(named) and fresh


def _side_by_side(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Parts at an empty column where each side has its own labels, and rows do not run across."""
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    runs = groupby(enumerate(used), lambda pair: pair[1] - pair[0])
    spans = [[at for _, at in run] for _, run in runs]
    if len(spans) < 2 or min(map(len, spans)) < 2:
        yield rows
        return
    sides = [[row[span[0] : span[-1] + 1] for row in rows] for span in spans]
    bodies = [[row for row in side if len(set(row) - {""}) > 1] for side in sides]
    labelled = all(
        len(body) > 1 and all(row[0] and not is_figure(row[0]) for row in body[1:])
        for body in bodies
    )
    if labelled and any(
        len(one) != len(other)
        or set(one[0]) & set(other[0]) - {""}
        or (is_figure(one[-1][-1]) and is_figure(other[-1][-1]))
        for one, other in pairwise(bodies)
    ):
        yield from sides
    else:
        yield rows


def _table(rows: list[_Row], page: int | None) -> Iterator[Block]:
    """One table, after any title rows above its header."""
    grid = _trimmed(rows)
    widest = max((_filled(row) for row in grid if len(set(row) - {""}) > 1), default=0)
    pairs = enumerate(pairwise(grid[:_LONGEST_PREAMBLE]))
    start = next((at for at, (row, below) in pairs if not _is_title(row, below, widest)), 0)
    if start:
        yield lines(grid[:start], page)
    grid = _trimmed(grid[start:])
    if len(grid) > 1 and widest > 1 and _is_header(grid[0]):
        yield Table(_one_header(grid), page)
    elif grid:
        yield lines(grid, page)


def _is_title(row: _Row, below: _Row, widest: int) -> bool:
    if len(set(row) - {""}) > 1:  # Merged cells repeat their text.
        return _filled(row) == 2 and widest > 3 and bool(row[0])
    has_empty_corner = not row[0] and bool(below[0]) and _filled(below) == _filled(row) + 1
    return widest > 1 and not has_empty_corner


def _one_header(grid: list[_Row]) -> list[_Row]:
    """Where a cell heads several columns, their own names or units are in the row below."""
    top, second, *rest = grid
    if not rest or any(map(is_figure, second)):
        return grid
    merged = any(cell and cell == beside for cell, beside in pairwise(top))
    named = [cell for cell, below in zip(second, rest[0], strict=True) if is_figure(below)]
    names_figures = bool(named) and all(cell and not _NO_FIGURE.fullmatch(cell) for cell in named)
    units = [cell for cell in named if cell and not _NO_FIGURE.fullmatch(cell)]
    only_units = all(top[1:]) and not second[0] and len(units) == _filled(second)
    if (merged or only_units) and not _has_digits(second):
        groups = top
    elif names_figures and not (second[0] and all(top[1:])):
        # A name that is not merged stands over the first of its columns, or else over the last.
        step = 1 if top[1] or not top[-1] else -1
        spread = list(accumulate(top[1:][::step], _latest))
        groups = [top[0], *spread[::step]]
    else:
        return grid
    names = zip(groups, second, strict=True)
    return [[" ".join(filter(None, dict.fromkeys(pair))) for pair in names], *rest]


def _latest(last: str, cell: str) -> str:
    return cell or last


def _trimmed(rows: list[_Row]) -> list[_Row]:
    """Of equal length, without empty rows and columns."""
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell})
    limits.require(len(used) * len(rows), limits.CELLS, "cells")
    return [[row[at] if at < len(row) else "" for at in used] for row in rows if any(row)]


def _margin(row: _Row) -> int:
    return next(at for at, cell in enumerate(row) if cell)


def _filled(row: _Row) -> int:
    return len(row) - row.count("")


def _has_digits(row: _Row) -> bool:
    return any(character.isdigit() for cell in row for character in cell)
