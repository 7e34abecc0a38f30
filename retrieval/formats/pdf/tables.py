"""Finds tables by the alignment of their cells. Cells that cannot be told apart stay lines."""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from statistics import median

from retrieval.formats import grids, symbols
from retrieval.formats.blocks import Paragraph, Table
from retrieval.formats.pdf.cells import WIDE_GAP, Columns, cells, column_of, is_wrapped, pitch
from retrieval.formats.pdf.spans import Page, Row, Span, join_lines, rows_of

# In font sizes, from one baseline to the next.
_WIDEST_PITCH = 3.5
# In font sizes. Justified prose stretches its spaces less.
_WIDEST_SPACE = 2.5
_MOST_CUTS = 8

Part = Table | Paragraph | list[Row]


def tables_and_rows(spans: list[Span], page: Page) -> Iterator[Part]:
    """The tables of a region, and the runs of other rows between them."""
    others: list[Row] = []
    for part in _parts(rows_of(spans), page, _MOST_CUTS):
        if isinstance(part, list):
            others += part
        else:
            yield from (others, part)
            others = []
    yield others


def _parts(rows: list[Row], page: Page, cuts: int) -> Iterator[Part]:
    at = 0
    while at < len(rows):
        if length := _extent(rows, at):
            yield from _aligned(rows[at : at + length], page, cuts)
        elif len(ragged := list(takewhile(_has_cells, rows[at:]))) > 1:
            # One of the later lines may begin a table.
            starts = (n for n in range(1, len(ragged)) if _extent(rows, at + n) > 2)
            length = next(starts, len(ragged))
            yield _lines(ragged[:length], page.number) if length > 1 else _alone(rows[at], page)
        else:
            yield _alone(rows[at], page)
        at += length or 1


def _has_cells(row: Row) -> bool:
    return any(right.left - left.right > _WIDEST_SPACE * left.size for left, right in pairwise(row))


def _alone(row: Row, page: Page) -> Part:
    labelled = len(row) > 1 and row[0].bold and not row[1].bold
    return _lines([row], page.number) if labelled else [row]


def _aligned(rows: list[Row], page: Page, cuts: int) -> Iterator[Part]:
    """Rows that line up may be one table, several, or a form."""
    columns = _columns(rows)
    if _is_form(rows) or not _are_apart(rows, columns):
        if cuts and (cut := _cut(rows)):
            yield from _parts(rows[:cut], page, cuts - 1)
            yield from _parts(rows[cut:], page, cuts - 1)
        else:
            yield _lines(rows, page.number)
        return
    table = cells(rows, columns, page.rules)
    yield Table(table, page.number) if len(table) > 1 else grids.lines(table, page.number)


def _extent(rows: list[Row], start: int) -> int:
    """How many rows from `start` line up in columns."""
    columns = _merged([], rows[start])
    length = 0
    if len(columns) < 2:
        return 0
    for end in range(start + 1, len(rows)):
        above, row = rows[end - 1], rows[end]
        widened = _merged(columns, row)
        if pitch(above, row) > _WIDEST_PITCH or len(widened) < 2:
            break
        # Words set flush left and figures set flush right look like two columns, until a long cell.
        if _bridges(row, columns) and (len(row) < 2 or _crowded(rows[start : end + 1], widened)):
            break
        columns = widened
        alone_at_left = len(row) == 1 and row[0].left < columns[0][1]
        if len(row) > 1 or (length and (not alone_at_left or is_wrapped(above, row))):
            length = end - start + 1
        elif end - start - max(length, 1) >= 2:
            break
    return length


def _bridges(row: Row, columns: Columns) -> bool:
    return any(
        sum(span.left < right and left < span.right for left, right in columns) > 1 for span in row
    )


def _columns(rows: list[Row]) -> Columns:
    return _merged([], [span for row in rows for span in row])


def _merged(columns: Columns, row: Row) -> Columns:
    merged: Columns = []
    for left, right in sorted([*columns, *((span.left, span.right) for span in row)]):
        if merged and left <= merged[-1][1] + 0.25 * row[0].size:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _are_apart(rows: list[Row], columns: Columns) -> bool:
    """Whether the cells of a line fall into different columns, but for a stray wide space."""
    return len(columns) > 1 and _crowded(rows, columns) <= len(rows) // 6


def _crowded(rows: list[Row], columns: Columns) -> int:
    return sum(len({column_of(span, columns) for span in row}) < len(row) for row in rows)


def _cut(rows: list[Row]) -> int:
    """At a gap that stands out, or else under a line whose headings span several columns."""
    pitches = [pitch(*pair) for pair in pairwise(rows)]
    if max(pitches) > WIDE_GAP * median(pitches):
        return pitches.index(max(pitches)) + 1
    return int(len(rows) > 2 and not _is_form(rows) and _are_apart(rows[1:], _columns(rows[1:])))


def _is_form(rows: list[Row]) -> bool:
    """Labels with their values, of which the first pair is no header."""
    first = rows[0]
    weights = [span.bold for span in first]
    in_pairs = weights == [True, False] * (len(first) // 2) and all(r[0].bold for r in rows[:3])
    with_colons = all(row[0].text.endswith(":") for row in rows if len(row) > 1)
    return in_pairs or with_colons or any(span.filled for span in first)


def _lines(rows: list[Row], page: int) -> Paragraph:
    """Each line as it is read across, with its labels set off from their values."""
    text = ""
    for above, row in zip([None, *rows], rows, strict=False):
        line = row[0].text
        for left, span in pairwise(row):
            labels = (left.bold and not span.bold) or (
                left is row[0] and grids.is_figure(span.text)
            )
            if left.text.endswith(":") or span.text in symbols.BOXES or left.text in symbols.BOXES:
                line += f" {span.text}"
            else:
                line += f"{':' if labels and not left.filled else ';'} {span.text}"
        wrapped = above and len(row) == 1 and is_wrapped(above, row)
        text = join_lines(text, line) if wrapped else f"{text}\n{line}"
    return Paragraph(text.strip(), page)
