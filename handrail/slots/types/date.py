"""The type `date`."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta
from functools import cache

from handrail.slots.readings import Setting
from handrail.slots.types.base import plain_spaces
from handrail.slots.types.ranged import Ranged
from handrail.slots.values import Json

_RELATIVE = re.compile(r"([+-]\d{1,4})([dwmy])")
_NAMED = {"yesterday": "-1d", "today": "+0d", "tomorrow": "+1d"}


@cache
def date_order(locale: str) -> str:
    if locale == "en_US":
        return "mdy"
    from babel.dates import get_date_format

    pattern = get_date_format("short", locale).pattern.lower()
    return "".join(sorted("dmy", key=pattern.find))


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


class Date(Ranged):
    form = "a date such as 2026-03-01, 'today' or '+90d' (also w, m and y)"
    too_low = "invalid_too_early"
    too_high = "invalid_too_late"

    def canonical(self, value: Json, setting: Setting) -> Json:
        text = str(value).strip()
        if match := _RELATIVE.fullmatch(_NAMED.get(text, text)):
            count, unit, today = int(match[1]), match[2], setting.now.date()
            if unit in "dw":
                return (today + timedelta(count * (7 if unit == "w" else 1))).isoformat()
            return add_months(today, count * (12 if unit == "y" else 1)).isoformat()
        if not re.match(r"\d{4}-\d\d-\d\d", text):
            raise ValueError(f"{value!r} is not a date such as 2026-03-01.")
        return datetime.fromisoformat(text).date().isoformat()

    def problem(self, value: Json, setting: Setting) -> str | None:
        # A day just gone is read as next year's, so naming one bound alone would mislead.
        problem = super().problem(value, setting)
        return problem and (self.range_sentence("invalid_range", setting) or problem)

    def is_reversed(self, setting: Setting) -> bool:
        # A fixed bound and a moving one may cross as time passes, which is no error of definition.
        is_fixed = {str(bound)[:1].isdecimal() for bound in (self.slot.min, self.slot.max)}
        return len(is_fixed) == 1 and super().is_reversed(setting)

    def python(self, value: Json) -> date:
        return date.fromisoformat(str(value))

    def show(self, value: Json, setting: Setting) -> str:
        from babel.dates import format_date

        day, today = self.python(value), setting.now.date()
        if day.year != today.year or day < today:
            return plain_spaces(format_date(day, "long", setting.locale))
        if not setting.locale.startswith("en"):
            return plain_spaces(format_date(day, "full", setting.locale))
        pattern = "EEEE d MMMM" if date_order(setting.locale) == "dmy" else "EEEE, MMMM d"
        return format_date(day, pattern, setting.locale)

    def describe(self, setting: Setting) -> str:
        return f"date YYYY-MM-DD{self.limits(setting)}"

    def is_past(self, setting: Setting) -> bool:
        """Whether a day with parts left out is the last such, and not the next."""
        high = self.bounds(setting)[1]
        return high is not None and str(high) <= setting.now.date().isoformat()

    def examples(self, setting: Setting) -> list[str]:
        step = -1 if self.is_past(setting) else 1
        low, high = self.bounds(setting)
        starts = [setting.now.date(), *(self.python(b) for b in (low, high)[::step] if b)]
        near: list[Json] = [str(start + timedelta(step * n)) for start in starts for n in (1, 2, 3)]
        chosen = [self.python(value) for value in self.valid(near, setting)[:3]]
        return [f"{day:%B} {day.day}, {day.year}" for day in chosen]
