"""Finds tables by the alignment of their cells. Cells that cannot be told apart stay lines."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from retrieval.formats import grids, symbols
from retrieval.formats.blocks import Paragraph, Table
from retrieval.formats.pdf.spans import Box, Page, Row, Span, join_lines, rows_of

# In font sizes, from one baseline to the next.
_WIDEST_PITCH = 3.5
_WRAPPED_PITCH = 1.45
_MOST_CUTS = 8
# Of the usual distance between rows.
_WIDE_GAP = 1.6

_Columns = list[tuple[float, float]]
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
        elif len(row := rows[at]) > 1 and row[0].bold and not row[1].bold:
            yield _lines([row], page.number)
        else:
            yield [row]
        at += length or 1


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
    groups = _grouped(rows, columns, page.rules)
    first, *rest = _cells(groups, columns)
    if not rest:
        yield grids.lines([first], page.number)
        return
    # As in a sheet, an empty row may be where another table begins.
    gaps = [_pitch(above[-1], below[0]) for above, below in pairwise(groups)]
    wide, cells = _WIDE_GAP * median(gaps), [first]
    for gap, row in zip(gaps, rest, strict=True):
        cells += [[""] * len(row), row] if gap > wide else [row]
    yield Table(cells, page.number)


def _extent(rows: list[Row], start: int) -> int:
    """How many rows from `start` line up in columns."""
    columns = _merged([], rows[start])
    length = 0
    if len(columns) < 2:
        return 0
    for end in range(start + 1, len(rows)):
        above, row = rows[end - 1], rows[end]
        widened = _merged(columns, row)
        if _pitch(above, row) > _WIDEST_PITCH or _bridges(row, columns) or len(widened) < 2:
            break
        columns = widened
        alone_at_left = len(row) == 1 and row[0].left < columns[0][1]
        if len(row) > 1 or (length and (not alone_at_left or _is_wrapped(above, row))):
            length = end - start + 1
        elif end - start - max(length, 1) >= 2:
            break
    return length


def _bridges(row: Row, columns: _Columns) -> bool:
    return any(
        sum(span.left < right and left < span.right for left, right in columns) > 1 for span in row
    )


def _columns(rows: list[Row]) -> _Columns:
    return _merged([], [span for row in rows for span in row])


def _merged(columns: _Columns, row: Row) -> _Columns:
    merged: _Columns = []
    for left, right in sorted([*columns, *((span.left, span.right) for span in row)]):
        if merged and left <= merged[-1][1] + 0.25 * row[0].size:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _column(span: Span, columns: _Columns) -> int:
    return max(bisect_right(columns, span.left, key=lambda column: column[0]) - 1, 0)


def _are_apart(rows: list[Row], columns: _Columns) -> bool:
    """Whether the cells of a line fall into different columns, but for a stray wide space."""
    crowded = sum(len({_column(span, columns) for span in row}) < len(row) for row in rows)
    return len(columns) > 1 and crowded <= len(rows) // 6


def _cut(rows: list[Row]) -> int:
    """At a gap that stands out, or else under a line whose headings span several columns."""
    pitches = [_pitch(*pair) for pair in pairwise(rows)]
    if max(pitches) > _WIDE_GAP * median(pitches):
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
        wrapped = above and len(row) == 1 and _is_wrapped(above, row)
        text = join_lines(text, line) if wrapped else f"{text}\n{line}"
    return Paragraph(text.strip(), page)


def _grouped(rows: list[Row], columns: _Columns, rules: Sequence[Box]) -> list[list[Row]]:
    """The lines of each row of the table: by its rules, else by its spacing, else by wrapping."""
    pairs = list(pairwise(rows))
    x = (columns[-1][0] + columns[-1][1]) / 2
    heights = [rule.top for rule in rules if rule.left < columns[-1][0] - 1 and x < rule.right]
    ruled = [any(a[0].baseline < y < b[0].baseline for y in heights) for a, b in pairs]
    pitches = [_pitch(*pair) for pair in pairs]
    # Where rows are padded, lines that are closer than rows belong to one row.
    padded = min(_WRAPPED_PITCH, max(pitches) / 1.2)
    own = [len(row) >= len(columns) or not _is_wrapped(above, row) for above, row in pairs]
    spaced = [
        rule or (new and pitch >= padded)
        for rule, new, pitch in zip(ruled, own, pitches, strict=True)
    ]
    for starts in [ruled] * (sum(ruled) > 1) + [spaced]:
        groups = _split(rows, starts)
        if not any(_holds_rows(group, columns) for group in groups):
            return groups
    return _split(rows, own)


def _split(rows: list[Row], starts: list[bool]) -> list[list[Row]]:
    edges = [0, *(at for at, start in enumerate(starts, 1) if start), len(rows)]
    return [rows[start:end] for start, end in pairwise(edges)]


def _holds_rows(lines: list[Row], columns: _Columns) -> bool:
    """Whether lines that were taken for one row are several, each with its label."""
    labelled = [line for line in lines if len(line) > 1 and not line[0].text[0].islower()]
    figures = [
        _column(span, columns)
        for line in lines
        if len(line) > 1
        for span in line[1:]
        if grids.is_figure(span.text) or span.text in symbols.MARKS
    ]
    opening = [line for line in labelled if _column(line[0], columns) == 0]
    return len(set(figures)) < len(figures) or len(opening) > 2


def _cells(groups: list[list[Row]], columns: _Columns) -> list[list[str]]:
    cells = [[""] * len(columns) for _ in groups]
    for texts, group in zip(cells, groups, strict=True):
        for span in (span for row in group for span in row):
            column = _column(span, columns)
            texts[column] = join_lines(texts[column], span.text)
    # An indent opens a column, and so does a heading that is not above its figures.
    for column in range(len(columns) - 1, 0, -1):
        if not cells[0][column] and not any(row[column - 1] and row[column] for row in cells):
            for texts in cells:
                texts[column - 1 : column + 1] = [texts[column - 1] + texts[column]]
    return cells


def _is_wrapped(above: Row, row: Row) -> bool:
    return _pitch(above, row) < _WRAPPED_PITCH and row[0].text[0].islower()


def _pitch(above: Row, row: Row) -> float:
    return (row[0].baseline - above[0].baseline) / row[0].size
