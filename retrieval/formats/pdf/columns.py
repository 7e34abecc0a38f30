"""Cuts a page into regions of one column each, in the order of reading."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import fmean, median

from retrieval.formats.pdf.spans import Page, Row, Span, rows_of

_FEWEST_LINES = 2
_GUTTERS_TRIED = 8


def leaves(page: Page) -> list[Page]:
    """The two halves of a sheet that holds facing pages, or else the page itself."""
    middle, room = (page.box.left + page.box.right) / 2, 0.015 * page.box.width
    left = [span for span in page.spans if span.right < middle - room]
    right = [span for span in page.spans if span.left > middle + room]
    if page.box.width < 1.2 * page.box.height or len(left) + len(right) < len(page.spans):
        return [page]
    # A wide table can have its middle clear too, but its rows run across.
    worded = all(sum(len(span.text.split()) > 4 for span in side) > 1 for side in (left, right))
    if not worded or not (
        _are_in_turn(left + right, middle) or _are_columns(rows_of(page.spans), middle)
    ):
        return [page]
    return [replace(page, spans=left), replace(page, spans=right)]


def reading_order(spans: list[Span]) -> Iterator[list[Span]]:
    rows = rows_of(spans)
    bands = [(gutter, band) for gutter in _gutters(spans) for band in _bands(rows, gutter)]
    if not bands:
        yield spans
        return
    gutter, band = max(bands, key=lambda found: len(found[1]))
    above = [span for row in rows[: band.start] for span in row]
    below = [span for row in rows[band.stop :] for span in row]
    inside = [span for row in rows[band.start : band.stop] for span in row]
    left = [span for span in inside if span.left < gutter]
    right = [span for span in inside if span.left >= gutter]
    for part in filter(None, (above, left, right, below)):
        yield from reading_order(part)


def _gutters(spans: list[Span]) -> list[float]:
    """Just left of where many lines begin, and further for hanging punctuation or numbers."""
    edges = Counter(int(span.left) for span in spans).most_common(_GUTTERS_TRIED)
    common = [edge for edge, count in edges if count >= _FEWEST_LINES]
    return [edge - room for edge in common for room in (2, 7, 25)]


def _bands(rows: list[Row], gutter: float) -> Iterator[range]:
    """Each run of rows that the gutter parts into two columns of text."""

    def crosses(at: int) -> bool:
        return any(span.left < gutter < span.right for span in rows[at])

    for crossed, group in groupby(range(len(rows)), crosses):
        run = list(group)
        start, stop = run[0], run[-1] + 1
        # A short heading just above the next full-width text belongs to that text.
        if stop < len(rows) and stop - start > 2 and _is_nearer_below(*rows[stop - 2 : stop + 1]):
            stop -= 1
        if not crossed and _are_columns(rows[start:stop], gutter):
            yield range(start, stop)


def _is_nearer_below(above: Row, row: Row, below: Row) -> bool:
    return row[0].baseline - above[0].baseline > below[0].baseline - row[0].baseline


def _are_columns(rows: list[Row], gutter: float) -> bool:
    """As opposed to the columns of a table, which are read across."""
    left = [side[-1] for row in rows if (side := [span for span in row if span.left < gutter])]
    right = [side[0] for row in rows if (side := [span for span in row if span.left >= gutter])]
    if min(len(left), len(right)) < _FEWEST_LINES:
        return False
    if min(_words(left), _words(right)) < 3:
        return False
    return _are_in_turn(left + right, gutter) or (_is_prose(left) and _is_prose(right))


def _are_in_turn(spans: list[Span], gutter: float) -> bool:
    """Whether the file itself has one side after the other."""
    sides = [span.left < gutter for span in sorted(spans, key=lambda span: span.order)]
    return sum(one != other for one, other in pairwise(sides)) <= 1 + len(sides) // 15


def _words(spans: list[Span]) -> float:
    return median(len(span.text.split()) for span in spans)


def _is_prose(lines: list[Span]) -> bool:
    widest = max(line.right - line.left for line in lines)
    full = fmean(line.right - line.left > 0.7 * widest for line in lines)
    continuing = fmean(line.text[0].islower() for line in lines)
    return len(lines) > 2 and full >= 0.6 and continuing >= 0.45
