"""Sorts the lines of a table into rows and cells."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from retrieval.formats import grids, symbols
from retrieval.formats.pdf.spans import Box, Row, Span, join_lines

WIDE_GAP = 1.6
"""Of the usual distance between rows."""
_WRAPPED_PITCH = 1.45

Columns = list[tuple[float, float]]


def cells(lines: list[Row], columns: Columns, rules: Sequence[Box]) -> list[list[str]]:
    """As in a sheet, a wide gap is an empty row, after which another table may begin."""
    groups = _grouped(lines, columns, rules)
    table = [[""] * len(columns) for _ in groups]
    for texts, group in zip(table, groups, strict=True):
        for span in (span for line in group for span in line):
            column = column_of(span, columns)
            texts[column] = join_lines(texts[column], span.text)
    between = [(above[-1], below[0]) for above, below in pairwise(groups)]
    _share_labels(table, _ruled(between, columns[0], rules), _ruled(between, columns[-1], rules))
    first, *rest = _closed_up(table)
    gaps = [pitch(*pair) for pair in between]
    wide, spaced = WIDE_GAP * median(gaps or [0]), [first]
    for gap, row, group in zip(gaps, rest, groups, strict=False):
        spaced += [[""] * len(row), row] if gap > wide and len(group) == 1 else [row]
    return spaced


def column_of(span: Span, columns: Columns) -> int:
    return max(bisect_right(columns, span.left, key=lambda column: column[0]) - 1, 0)


def is_wrapped(above: Row, line: Row) -> bool:
    return pitch(above, line) < _WRAPPED_PITCH and line[0].text[0].islower()


def pitch(above: Row, line: Row) -> float:
    """In font sizes, from one baseline to the next."""
    return (line[0].baseline - above[0].baseline) / line[0].size


def _grouped(lines: list[Row], columns: Columns, rules: Sequence[Box]) -> list[list[Row]]:
    """The lines of each row: by the table's rules, else by its spacing, else by wrapping."""
    pairs = list(pairwise(lines))
    ruled = _ruled(pairs, columns[-1], rules)
    if sum(ruled) > 1:
        groups = _split(lines, ruled)
        if not any(_has_figures(g, columns) or _has_labels(g, columns) for g in groups):
            return groups
    pitches = [pitch(*pair) for pair in pairs]
    # Where rows are padded, lines that are closer than rows belong to one row.
    padded = min(_WRAPPED_PITCH, max(pitches) / 1.2)
    own = [len(line) >= len(columns) or not is_wrapped(above, line) for above, line in pairs]
    starts = zip(ruled, own, pitches, strict=True)
    groups = _split(lines, [rule or (new and gap >= padded) for rule, new, gap in starts])
    if not any(_has_figures(g, columns) or _has_labels(g, columns) for g in groups):
        return groups
    return _split(lines, own)


def _ruled(
    pairs: list[tuple[Row, Row]], column: tuple[float, float], rules: Sequence[Box]
) -> list[bool]:
    """Whether a rule runs between each two lines. One no wider than the text underlines it."""
    left, right = column
    across = (rule for rule in rules if rule.left < left + 1 and right - 1 < rule.right)
    heights = sorted(rule.top for rule in across if rule.width > right - left + 2)
    return [
        bisect_right(heights, above[0].baseline) < bisect_right(heights, below[0].baseline)
        for above, below in pairs
    ]


def _split(lines: list[Row], starts: list[bool]) -> list[list[Row]]:
    edges = [0, *(at for at, start in enumerate(starts, 1) if start), len(lines)]
    return [lines[start:end] for start, end in pairwise(edges)]


def _has_figures(lines: list[Row], columns: Columns) -> bool:
    """Whether labelled figures stand one above the other. Figures do not wrap: those are rows."""
    figures = [
        column_of(span, columns)
        for line in lines
        for span in line[1:]
        if grids.is_figure(span.text) or span.text in symbols.MARKS
    ]
    return len(set(figures)) < len(figures)


def _has_labels(lines: list[Row], columns: Columns) -> bool:
    """Whether lines begin afresh in each column, where a wrapped cell would have filled its own."""
    fresh = [
        len(line) > 1
        and column_of(line[0], columns) == 0
        and not line[0].text[0].islower()
        and (len(line[0].text.split()) < 3 or _had_room(above[0], line[0], columns[0][1]))
        for above, line in pairwise(lines)
    ]
    return sum(fresh) > 1


def _had_room(above: Span, span: Span, edge: float) -> bool:
    return above.right + (len(span.text.split()[0]) + 1) * 0.5 * span.size < edge


def _share_labels(table: list[list[str]], at_left: list[bool], at_right: list[bool]) -> None:
    """Rules that stop short of the first column leave one label to several rows."""
    if not any(at_left):
        return
    parted = (left or not right for left, right in zip(at_left, at_right, strict=True))
    # The header shares none: its corner is often left open.
    edges = [0, *(at for at, apart in enumerate(parted, 1) if apart or at == 1), len(table)]
    for start, end in pairwise(edges):
        label = " ".join(filter(None, (row[0] for row in table[start:end])))
        for row in table[start:end]:
            row[0] = label


def _closed_up(table: list[list[str]]) -> list[list[str]]:
    """Without the columns that an indent opens, or a heading that is not above its figures."""
    header, *body = table
    named = [at for at, cell in enumerate(header) if cell]
    used = [at for at in range(len(header)) if any(row[at] for row in body)]
    if not header[0]:
        named.insert(0, 0)
    if len(named) == len(used) < len(header):
        return [[header[at] for at in named], *([row[at] for at in used] for row in body)]
    for column in range(len(header) - 1, 0, -1):
        if not header[column] and not any(row[column - 1] and row[column] for row in table):
            for texts in table:
                texts[column - 1 : column + 1] = [texts[column - 1] + texts[column]]
    return table
