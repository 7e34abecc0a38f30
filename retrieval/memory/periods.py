"""The stretch of the past that a phrase such as "last week" points at.

Date parsers return a point and prefer the future. People recall roughly, so these are spans.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

_DAY = timedelta(days=1)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_NUMBERS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    "twelve",
)
_ROUGHLY = {"a couple of": (2, 3), "a couple": (2, 3), "a few": (2, 6), "several": (3, 8)}
_COUNTS = {
    **_ROUGHLY,
    "few": (2, 6),
    "couple of": (2, 3),
    "a": (1, 1),
    **{word: (number, number) for number, word in enumerate(_NUMBERS, 1)},
}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}

_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT = rf"(?P<unit>{'|'.join(_DAYS_IN)})s?"
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})"
_DATE = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"

_Span = tuple[datetime, datetime]


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    rest: str
    """The text without the phrase."""


def find_period(text: str, now: datetime) -> Period | None:
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    for pattern, span in _PHRASES:
        if match := re.search(rf"\b(?:{pattern})\b", text, re.IGNORECASE | re.ASCII):
            parts = {name: part.lower() for name, part in match.groupdict().items() if part}
            try:
                start, end = span(parts, today)
            except (ValueError, OverflowError):  # 31 February, or a year that no calendar has.
                continue
            return Period(start, end, " ".join(text.replace(match[0], " ").split()))
    return None


def _days_back(first: int, last: int) -> Callable[[dict[str, str], datetime], _Span]:
    return lambda parts, today: (today - first * _DAY, today - (last - 1) * _DAY)


def _count(parts: dict[str, str]) -> tuple[int, int]:
    count = parts.get("count", "one")
    return (int(count), int(count)) if count.isdigit() else _COUNTS[count]


def _ago(parts: dict[str, str], today: datetime) -> _Span:
    (least, most), days = _count(parts), _DAYS_IN[parts["unit"]]
    slack = days // 2
    return today - (most * days + slack) * _DAY, today - (least * days - slack - 1) * _DAY


def _recent(parts: dict[str, str], today: datetime) -> _Span:
    return today - _count(parts)[1] * _DAYS_IN[parts["unit"]] * _DAY, today + _DAY


def _beginning(unit: str, day: datetime) -> datetime:
    if unit == "week":
        return day - day.weekday() * _DAY
    return day.replace(day=1, month=day.month if unit == "month" else 1)


def _this(parts: dict[str, str], today: datetime) -> _Span:
    return _beginning(parts["unit"], today), today + _DAY


def _last(parts: dict[str, str], today: datetime) -> _Span:
    unit = parts["unit"]
    end = _beginning(unit, today)
    # By Sunday, people call the past Monday "last week" too.
    return _beginning(unit, end - _DAY), max(end, today - _DAYS_IN[unit] * 2 // 3 * _DAY)


def _weekend(parts: dict[str, str], today: datetime) -> _Span:
    monday = _beginning("week", today)
    return monday - 2 * _DAY, monday


def _weekday(parts: dict[str, str], today: datetime) -> _Span:
    day = today - ((today.weekday() - _WEEKDAYS.index(parts["weekday"])) % 7 or 7) * _DAY
    return day, day + _DAY


def _calendar(parts: dict[str, str], today: datetime) -> _Span:
    month = int(parts["month"]) if parts["month"].isdigit() else _MONTHS.index(parts["month"]) + 1
    day = int(parts.get("day", 1))
    year = int(parts.get("year", today.year - ((month, day) > (today.month, today.day))))
    start = today.replace(year=year, month=month, day=day)
    return start, start + _DAY if "day" in parts else _beginning("month", start + 32 * _DAY)


_PHRASES: list[tuple[str, Callable[[dict[str, str], datetime], _Span]]] = [
    (r"(?:the )?day before yesterday", _days_back(2, 2)),
    (r"yesterday|last night", _days_back(1, 1)),
    (r"the other day", _days_back(10, 1)),
    (rf"{_COUNT} {_UNIT} (?:ago|back)", _ago),
    (rf"(?:the (?:last|past)|this past) (?:{_COUNT} )?{_UNIT}", _recent),
    (r"(?:last|over the|at the) weekend", _weekend),
    (r"(?:last|previous) (?P<unit>week|month|year)", _last),
    (r"(?:earlier )?this (?P<unit>week|month|year)", _this),
    (rf"(?:last|on|this past) (?P<weekday>{'|'.join(_WEEKDAYS)})", _weekday),
    (r"(?:on )?(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)", _calendar),
    (rf"(?:on )?(?:the )?{_DATE} (?:of )?{_MONTH}{_YEAR}", _calendar),
    (rf"(?:on )?{_MONTH} {_DATE}{_YEAR}", _calendar),
    (rf"(?:back in|in|last) {_MONTH}{_YEAR}", _calendar),
    (r"(?:earlier )?today|this (?:morning|afternoon)", _days_back(0, 0)),
    (r"recently|lately", _days_back(30, 0)),
]
