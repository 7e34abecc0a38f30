"""Finds tables by the alignment of their cells, so borders make no difference."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise

from retrieval.formats.blocks import Table
from retrieval.formats.pdf.spans import Row, Span, join_lines, rows_of

# In font sizes, from one baseline to the next.
_WIDEST_PITCH = 3.5
_WRAPPED_PITCH = 1.45

_Columns = list[tuple[float, float]]


def tables_and_rows(spans: list[Span], page: int) -> Iterator[Table | list[Row]]:
    """The tables of a region, and the runs of other rows between them."""
    rows = rows_of(spans)
    others: list[Row] = []
    at = 0
    while at < len(rows):
        length, columns = _extent(rows, at)
        cells = _cells(rows[at : at + length], columns) if length else []
        if len(cells) < 2 or all(row[0].endswith(":") for row in cells):
            others.append(rows[at])
            at += 1
            continue
        yield from (others, Table(cells, page))
        others = []
        at += length
    yield others


def _extent(rows: list[Row], start: int) -> tuple[int, _Columns]:
    """How many rows from `start` form a table, and its columns."""
    columns = _merged([], rows[start])
    length, found = 0, columns
    if len(columns) < 2:
        return 0, []
    for end in range(start + 1, len(rows)):
        above, row = rows[end - 1], rows[end]
        widened = _merged(columns, row)
        if _pitch(above, row) > _WIDEST_PITCH or _bridges(row, columns) or len(widened) < 2:
            break
        columns = widened
        alone_at_left = len(row) == 1 and row[0].left < columns[0][1]
        if len(row) > 1 or (length and (not alone_at_left or _is_wrapped(above, row))):
            length, found = end - start + 1, columns
        elif end - start - max(length, 1) >= 2:
            break
    return length, found


def _bridges(row: Row, columns: _Columns) -> bool:
    return any(
        sum(span.left < right and left < span.right for left, right in columns) > 1 for span in row
    )


def _merged(columns: _Columns, row: Row) -> _Columns:
    merged: _Columns = []
    for left, right in sorted([*columns, *((span.left, span.right) for span in row)]):
        if merged and left <= merged[-1][1] + 0.5 * row[0].size:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _cells(rows: list[Row], columns: _Columns) -> list[list[str]]:
    lefts = [left for left, _ in columns]
    pitches = [_pitch(*pair) for pair in pairwise(rows)]
    # Where rows are padded, lines that are closer than rows belong to one row.
    padded = min(_WRAPPED_PITCH, max(pitches) / 1.2)
    cells: list[list[str]] = []
    for at, row in enumerate(rows):
        partial = len(row) < len(columns) and at > 0 and _is_wrapped(rows[at - 1], row)
        if at == 0 or not (partial or pitches[at - 1] < padded):
            cells.append([""] * len(columns))
        for span in row:
            column = bisect_right(lefts, span.left) - 1
            cells[-1][column] = join_lines(cells[-1][column], span.text)
    # A heading that is not above its figures, as when they are set flush right, opens a column.
    for column in range(len(columns) - 1, 0, -1):
        if not cells[0][column] and not any(row[column - 1] for row in cells[1:]):
            for texts in cells:
                texts[column - 1 : column + 1] = [texts[column - 1] + texts[column]]
    return cells


def _is_wrapped(above: Row, row: Row) -> bool:
    return _pitch(above, row) < _WRAPPED_PITCH and row[0].text[0].islower()


def _pitch(above: Row, row: Row) -> float:
    return (row[0].baseline - above[0].baseline) / row[0].size
