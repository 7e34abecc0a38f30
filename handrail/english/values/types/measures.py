"""Options that are all numbers, times or dates, which customers say in their own ways."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date

from handrail.english.values.finder import Context, Finder, Fit
from handrail.english.values.scan.dates import Calendar, days
from handrail.english.values.scan.times import clocks
from handrail.english.values.types.counting import fit_of, free_numerals, implied_counts
from handrail.english.values.types.time import clock_fit
from handrail.slots.readings import Span
from handrail.slots.types.catalogue import Entry
from handrail.slots.types.date import date_order

Match = tuple[Span, list[Entry], float]  # with no entries, the value is not on offer

_NUMBER = re.compile(r"\d{1,3}(?:\.\d+)?")
_TIME = re.compile(r"(\d\d?):(\d\d)(?:\s?([ap])m)?", re.IGNORECASE)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def _numbers(kind: Finder, context: Context, entries: Sequence[Entry]) -> Iterator[Match]:
    counts = [
        (numeral.span, float(numeral.value), fit)
        for numeral in free_numerals(context)
        if (fit := fit_of(kind, context, numeral.span)) is not None
    ] or [(m.span, float(str(m.values[0])), m.fit) for m in implied_counts(kind, context)]
    for span, number, fit in counts:
        yield span, [entry for entry in entries if float(entry.label) == number], fit


def _minutes(label: str) -> int:
    hour, minute, half = _TIME.findall(label)[0]
    return (int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)) * 60 + int(minute)


def _times(kind: Finder, context: Context, entries: Sequence[Entry]) -> Iterator[Match]:
    for clock in context.message.scan(clocks, context.setting.now):
        if (fit := clock_fit(kind, context, clock)) is not None:
            yield clock.span, [e for e in entries if _minutes(e.label) in clock.minutes], fit


def _dates(kind: Finder, context: Context, entries: Sequence[Entry]) -> Iterator[Match]:
    message, setting = context.message, context.setting
    for day in message.scan(days, Calendar(setting.now.date(), date_order(setting.locale))):
        if day.sure:
            labels = [date.isoformat(one) for one in day.dates]
            yield day.span, [entry for entry in entries if entry.label in labels], Fit.CLEAR


_READERS: dict[re.Pattern[str], Callable[[Finder, Context, Sequence[Entry]], Iterator[Match]]] = {
    _NUMBER: _numbers,
    _TIME: _times,
    _DATE: _dates,
}


def measured(kind: Finder, context: Context, entries: Sequence[Entry]) -> list[Match] | None:
    """The options that a message names, or None where they are not all of one such sort."""
    for shape, reader in _READERS.items():
        if entries and all(shape.fullmatch(entry.label) for entry in entries):
            return list(reader(kind, context, entries))
    return None
