"""Finds a value of the type `date`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, timedelta

from handrail.english.thresholds import JUST_PASSED
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.dates import MONTH, Calendar, Day, days
from handrail.english.values.scan.shifts import with_shifts
from handrail.english.values.types.counting import unit_after
from handrail.slots.readings import Setting
from handrail.slots.types.date import Date, add_months, date_order
from handrail.slots.values import Json

_ONLY_DAY = re.compile(r"(?:the )?\d\d?(?:st|nd|rd|th)", re.IGNORECASE)
_WAS = re.compile(r"\b(?:when|date|day) was (?:the|your) (?!date|day)")
_RANGE_WORDS = ("to", "until", "through", "-")


class DateFinder(Finder, Date):
    nouns = "date day"
    question = "when"

    def find(self, context: Context) -> list[Mention]:
        return with_shifts(context, self.name, list(self._days(context)), self._moved)

    def _moved(self, value: Json, by: timedelta) -> Json:
        with suppress(OverflowError):
            return None if by.seconds else (self.python(value) + by).isoformat()
        return None

    def _days(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        calendar = Calendar(setting.now.date(), date_order(setting.locale), self.is_past(setting))
        found = message.scan(days, calendar)
        for at, day in enumerate(found):
            earlier, later = found[at - 1] if at else None, found[at + 1 : at + 2]
            claimed = claims(message, day.span, setting) - {"date"}
            if claimed & {"address", "email", "money"} or (claimed and not day.sure):
                continue
            fit = Fit.CLEAR if day.sure else Fit.BARE
            if later and (opening := self._opening(message, day, later[0])):
                day, fit = opening, Fit.CLEAR
            elif start := self._start(context, earlier, day):
                rescanned = message.scan(days, replace(calendar, after=start))
                day = next((other for other in rescanned if other.span == day.span), day)
            elif day.dates:
                day = self._beside_the_held(context, day)
            if not fit and earlier and self._is_range(message, earlier, day) and earlier.sure:
                fit = Fit.BARE if unit_after(message, day.span) else Fit.CLEAR
            # For a `party_date`, the 15 of "a party for 15" is no day.
            first = message.indexes(day.span)[0]
            is_named = self.cues.announcing(message, first) and (
                {"date", "day", "the"} & {*message.words[max(0, first - 3) : first + 1]}
                and not unit_after(message, day.span)
            )
            if not fit and not (is_named or self._stands_alone(context, day)):
                continue
            if day.dates and self._lacks_year(context, day, calendar):
                yield self.refusal(day.span, "invalid_no_year", Fit.BARE)
            elif day.dates:
                passed = self._just_passed(message, day, calendar)
                dates = tuple(one.isoformat() for one in (*day.dates, *passed))
                unsure = bool(passed) or self._may_borrow(message, earlier, day)
                yield Mention(day.span, dates, fit, unsure=unsure)
            elif fit or setting.asking == self.name:
                yield self.refusal(day.span, "invalid_date", fit)

    def _beside_the_held(self, context: Context, day: Day) -> Day:
        """From May 16, "make it the 17th" stays in May. From May 30, "the 2nd" may be in June."""
        value = context.setting.values.get(self.name)
        if not (value and _ONLY_DAY.fullmatch(context.message.said(day.span))):
            return day
        held, near = self.python(value), list[date]()
        for step in (-1, 0, 1):
            with suppress(ValueError):
                near.append(add_months(held, step).replace(day=day.dates[0].day))
        near.sort(key=lambda one: abs(one - held))
        meant = sorted({*near[:1], *(one for one in near if one.month == held.month)})
        # None lies on the other side of today, unless the day that is held does.
        today = context.setting.now.date()
        kept = tuple(one for one in meant if (one < today) == (held < today))
        return replace(day, dates=kept or day.dates)

    def _may_borrow(self, message: Message, earlier: Day | None, day: Day) -> bool:
        """In "it's on May 12, but the party is on the 16th", the month may still be May."""
        if not (earlier and earlier.dates and _ONLY_DAY.fullmatch(message.said(day.span))):
            return False
        is_dated = re.search(MONTH, message.said(earlier.span).lower()) is not None
        return is_dated and day.dates[0] < earlier.dates[0].replace(day=1)

    def _just_passed(self, message: Message, day: Day, calendar: Calendar) -> list[date]:
        """On the 15th, "March 13" is as likely two days ago as next year."""
        if re.search(r"\d{4}|\d[/.-]\d+[/.-]\d|next|year|month|week", message.said(day.span)):
            return []
        before = (add_months(one, -12) for one in day.dates[:1])
        return [one for one in before if 0 < (calendar.today - one).days <= JUST_PASSED]

    def _lacks_year(self, context: Context, day: Day, calendar: Calendar) -> bool:
        """A birthday with no year would be taken for that of a baby."""
        if not self.cues.is_about("births"):
            return False
        is_recent = all(0 <= (calendar.today - one).days <= 366 for one in day.dates)
        said = context.message.said(day.span)
        return is_recent and not re.search(r"\d{4}|\d[/.-]\d+[/.-]\d|year|ago|day$", said)

    def _stands_alone(self, context: Context, day: Day) -> bool:
        """A lone number is a day of the month only as the answer to this slot's question."""
        message = context.message
        if context.setting.asking != self.name or unit_after(message, day.span):
            return False
        first, end = message.indexes(day.span)
        if message.word(first - 1) in ("a", "for", "at") and message.word(first) != "the":
            return False
        if message.word(first) == "the":
            return message.word(end) not in ("1", "of") and message.said(day.span)[-3:] != "one"
        return message.is_only(day.span) and not (message.has("repairs") or message.has("changes"))

    def is_past(self, setting: Setting) -> bool:
        if super().is_past(setting):
            return True
        low, today = self.bounds(setting)[0], setting.now.date().isoformat()
        is_ahead = low is not None and str(low) >= today
        # In "when was the charge that you want to dispute?", the past is no politeness.
        is_polite = self.lexicon["intending"].within(self.cues.prose)
        is_polite = is_polite and not _WAS.search(" ".join(self.cues.prose))
        is_ahead = is_ahead or (is_polite and not self.cues.is_about("past"))
        return not is_ahead and self.cues.is_about("past", in_prose=True)

    def _is_range(self, message: Message, first: Day, second: Day) -> bool:
        gap = message.between(first.span, second.span)
        is_between = gap == ("and",) and message.word_before(first.span) == "between"
        return is_between or (len(gap) == 1 and gap[0] in _RANGE_WORDS)

    def _opening(self, message: Message, day: Day, closing: Day) -> Day | None:
        """In "5 to 9 June", the first day borrows the month of the second."""
        words = [w for w in message.words[slice(*message.indexes(day.span))] if w != "the"]
        is_joined = self._is_range(message, day, closing) or message.between(
            day.span, closing.span
        ) == ("or",)
        number = re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)?", " ".join(words))
        if not (number and is_joined and closing.sure and closing.dates):
            return None
        closing_words = message.words[slice(*message.indexes(closing.span))]
        if not next(word for word in closing_words if word != "the")[0].isdecimal():
            return None
        end = closing.dates[0]
        month = end if int(number[1]) <= end.day else add_months(end, -1)
        if closing_words[-1][0].isdecimal() and len(closing_words) <= 2:
            return replace(day, sure=True)  # "the 5th to the 9th" names no month to borrow
        try:
            return Day(day.span, (month.replace(day=int(number[1])),))
        except ValueError:
            return None

    def _start(self, context: Context, earlier: Day | None, day: Day) -> date | None:
        """The date that this one must follow: "the 28th to the 3rd" ends next month."""
        message = context.message
        if earlier and earlier.sure and earlier.dates:
            if message.has("changes") or message.has("negations"):
                return None
            is_end = self.cues.role is Role.END or self._is_range(message, earlier, day)
            is_sooner = "or" in message.between(earlier.span, day.span)
            return earlier.dates[0] if is_end and not is_sooner else None
        if self.cues.role is Role.END:
            for other in context.among:
                value = context.setting.values.get(other.name)
                if isinstance(other, Date) and other.cues.role is not Role.END and value:
                    return other.python(value)
        return None

    def is_same(self, mention: Mention, value: Json) -> bool:
        # "Not Friday" rejects the Friday that the slot holds, in whichever week that is.
        held = self.python(value)
        return any((self.python(one) - held).days % 7 == 0 for one in mention.values)
