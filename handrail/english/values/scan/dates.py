"""Ways of naming a day."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from handrail.english.values.message import Message
from handrail.slots.readings import Span
from handrail.slots.types.date import add_months

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_OFFSETS = {"today": 0, "tonight": 0, "now": 0, "tomorrow": 1, "yesterday": -1, "last night": -1}
_OFFSETS = {"night before last": -2, **_OFFSETS}
_HOLIDAYS = {"christmas eve": (12, 24), "christmas": (12, 25), "new years eve": (12, 31)}
_HOLIDAYS |= {"new years day": (1, 1), "valentines": (2, 14), "halloween": (10, 31)}
_HOLIDAYS |= {"boxing day": (12, 26), "independence day": (7, 4), "st patricks": (3, 17)}
_STEPS = {"this": 0, "current": 0, "next": 1, "following": 1, "last": -1, "previous": -1}
_DAYS_IN = {"day": 1, "night": 1, "week": 7, "fortnight": 14}

MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_WEEKDAY = (
    r"(?P<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?"
    r"|fri|sat|sun)\b"
)
_NOT_A_DAY = r"(?!\d|[:.]\d\d(?!\d)|\ ?(?:[ap]\.?m\b|oclock|people|nights|days|%))"
_DAY = rf"(?<![$€£:])(?P<day>\d\d?)(?:(?P<nth>st|nd|rd|th)\b|{_NOT_A_DAY})"
_YEAR = (
    r"(?:(?:,?\ ?|\ of\ |\ in\ |[-/.]\ ?)"
    r"(?P<year>(?:19|20)\d\d|19\ (?:0\ )?\d\d?|20\ [1-9]\d|'\d\d"
    r"|(?<=of\ )[3-9]\d|(?<=[a-z][-/])\d\d)"
    r"(?!\d|\ ?(?:[ap]\.?m|dollars|hours|in\ the)\b)"
    r"|,?\ (?:of\ )?(?P<years>this|next|last)\ year)?"
)
_ON_WEEKDAY = rf"(?:(?:(?:this|next)\ )?{_WEEKDAY}\.?,?\ )?"
_STEP = rf"(?P<step>{'|'.join(_STEPS)})"
_UNIT = r"(?P<count>\d{1,3}|an?|a\ couple\ of)\ (?P<unit>day|week|fortnight|month|year)s?"


@dataclass(frozen=True)
class Calendar:
    """What a date with parts left out is taken to mean."""

    today: date
    order: str  # of a numeric date, such as "mdy"
    past: bool = False
    after: date | None = None  # the start of the range that this date ends

    def nearest(self, days: Iterable[date]) -> list[date]:
        start = self.after or self.today
        if self.past and not self.after:
            return sorted(day for day in days if day <= start)[-1:]
        return sorted(day for day in days if day >= start)[:1]


@dataclass(frozen=True)
class Day:
    """`dates` is empty for a day that does not exist. An unsure one may be no date at all."""

    span: Span
    dates: tuple[date, ...]
    sure: bool = True


def _dates(year: int, month: int, day: int) -> list[date]:
    try:
        return [date(year, month, day)]
    except ValueError:
        return []


def _in_year(year: str | None, month: int, day: int, calendar: Calendar) -> list[date]:
    now = (calendar.after or calendar.today).year
    if year is None:
        return calendar.nearest(d for y in range(now - 4, now + 5) for d in _dates(y, month, day))
    number = int(re.sub(r"\D", "", year))
    if number < 100:
        number += 2000 if 2000 + number <= now + (0 if calendar.past else 20) else 1900
    return _dates(number, month, day)


def _year(match: re.Match[str], calendar: Calendar) -> str | None:
    return str(calendar.today.year + _STEPS[match["years"]]) if match["years"] else match["year"]


def _named_month(match: re.Match[str], calendar: Calendar) -> list[date]:
    month, day = MONTHS.index(match["month"][:3]) + 1, int(match["day"])
    return _with_weekday(match, _in_year(_year(match, calendar), month, day, calendar))


def _with_weekday(match: re.Match[str], days: list[date]) -> list[date]:
    """Where the weekday contradicts the date, either may be the slip."""
    if not days or not match["weekday"]:
        return days
    shift = (_WEEKDAYS.index(match["weekday"][:3]) - days[0].weekday() + 3) % 7 - 3
    return [days[0], days[0] + timedelta(shift)] if shift else days


def _year_first(match: re.Match[str], calendar: Calendar) -> list[date]:
    month = match["m"]
    number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
    return _dates(int(match["y"]), number, int(match["d"]))


def _numeric(match: re.Match[str], calendar: Calendar) -> list[date]:
    one, two = int(match["one"]), int(match["two"])
    year = match.groupdict().get("year")
    orders = [(two, one), (one, two)] if calendar.order == "dmy" else [(one, two), (two, one)]
    days = [found for month, day in orders for found in _in_year(year, month, day, calendar)]
    if weekday := match["weekday"]:
        days = [day for day in days if day.weekday() == _WEEKDAYS.index(weekday[:3])] or days
    # A date in full is written the locale's way; "3/4" is too casual to rely on that.
    return days[:1] if year else list(dict.fromkeys(days))


def _day_of_month(match: re.Match[str], calendar: Calendar) -> list[date]:
    day = int(match["day"])
    if match.groupdict().get("step"):
        month = add_months(calendar.today, _STEPS[match["step"]])
        return _dates(month.year, month.month, day)
    months = [add_months(calendar.after or calendar.today, step) for step in range(-3, 4)]
    days = [found for month in months for found in _dates(month.year, month.month, day)]
    # "Friday the 13th" picks its month, if one is near.
    agreeing = [d for d in days if _WEEKDAYS[d.weekday()] == (match["weekday"] or "")[:3]]
    return calendar.nearest(agreeing) or _with_weekday(match, calendar.nearest(days))


def _weekday(match: re.Match[str], calendar: Calendar) -> list[date]:
    today, weekday = calendar.today, _WEEKDAYS.index(match["weekday"][:3])
    this_week = today + timedelta(weekday - today.weekday())
    parts = match.groupdict()
    which = parts.get("which")
    if parts.get("step"):
        return [this_week + timedelta(weeks=_STEPS[match["step"]])]
    if parts.get("later"):
        return [this_week + timedelta(weeks=2 if "next" in match["later"] else -2)]
    if which in ("next", "following") and not calendar.after:
        return [this_week + timedelta(weeks=1)]
    if which in ("last", "past", "previous") or (calendar.past and not calendar.after):
        return [today - timedelta((today.weekday() - weekday) % 7 or 7)]
    start = calendar.after or today
    # On a Friday, someone who means today says "today" or "this Friday".
    ahead = (weekday - start.weekday()) % 7 or (0 if which == "this" else 7)
    coming = start + timedelta(ahead)
    return [max(coming, this_week + timedelta(weeks=1)) if which == "next" else coming]


def _nth_weekday(match: re.Match[str], calendar: Calendar) -> list[date]:
    weekday, this = _WEEKDAYS.index(match["weekday"][:3]), calendar.today.replace(day=1)
    months = [add_months(this, step) for step in range(-12, 13)]
    if match["month"]:
        months = [month for month in months if MONTHS[month.month - 1] == match["month"][:3]]
    elif match["step"]:
        months = [add_months(this, _STEPS[match["step"]])]
    place = slice(-1, None) if match["place"] == "last" else slice(int(match["place"][0]) - 1, None)
    found: list[date] = []
    for month in months:
        days = (day for n in range(1, 32) for day in _dates(month.year, month.month, n))
        found += [day for day in days if day.weekday() == weekday][place][:1]
    return found if match["step"] else calendar.nearest(found)


def _shifted(start: date, match: re.Match[str]) -> date:
    count = match["count"]
    number = int(count) if count.isdecimal() else 2 if "couple" in count else 1
    number *= -1 if match.groupdict().get("back") else 1
    if match["unit"] in _DAYS_IN:
        return start + timedelta(number * _DAYS_IN[match["unit"]])
    return add_months(start, number * (12 if match["unit"] == "year" else 1))


def _relative(match: re.Match[str], calendar: Calendar) -> list[date]:
    day = _shifted(calendar.today, match)
    if weekday := match.groupdict().get("weekday"):
        day += timedelta(_WEEKDAYS.index(weekday[:3]) - day.weekday())
    return [day]


def _near(match: re.Match[str], calendar: Calendar) -> list[date]:
    return [calendar.today + timedelta(_OFFSETS.get(match["name"], 0))]


def _holiday(match: re.Match[str], calendar: Calendar) -> list[date]:
    return _in_year(_year(match, calendar), *_HOLIDAYS[match["name"]], calendar)


def _month_end(match: re.Match[str], calendar: Calendar) -> list[date]:
    return [add_months(calendar.today.replace(day=1), _STEPS.get(match["step"], 0) + 1) - _ONE_DAY]


def _last_day(match: re.Match[str], calendar: Calendar) -> list[date]:
    year, month = _year(match, calendar), MONTHS.index(match["month"][:3]) + 1
    years = [year] if year else [str(calendar.today.year + step) for step in (-1, 0, 1)]
    firsts = (first for each in years for first in _in_year(each, month, 1, calendar))
    ends = [add_months(first, 1) - _ONE_DAY for first in firsts]
    return ends if year else calendar.nearest(ends)


_ONE_DAY = timedelta(1)
_Resolver = Callable[[re.Match[str], Calendar], list[date]]
_AFTER_A_WHOLE = r"(?:(?<=\d\ )|(?<=\d\ and\ )(?<!/\d\ and\ )(?<!/\d\d\ and\ ))"
_ALONE = r"(?<![\d$€£][-/.,:])(?<![$€£])"
# Earlier forms win where two overlap.
_THE_DAY = rf"(?:the\ )?{_ALONE}{_DAY}"
_IS_ORDINAL = r"(?=\d\d?(?:st|nd|rd|th)\b)"
_LATER = r"(?P<later>after\ next|before\ last)"
_WHICH = r"(?:this\ )?(?P<which>this|next|last|past|previous|(?:up)?coming|following)"
_FORMS: list[tuple[str, _Resolver]] = [
    # "2026-03-06"
    (rf"(?P<y>\d{{4}})[-/. ](?P<m>\d\d?|{MONTH})[-/. ](?P<d>\d\d?)(?!\d|-\d)", _year_first),
    # "3/6/26"
    (
        rf"{_ON_WEEKDAY}{_ALONE}(?P<one>\d\d?)(?P<mark>\ ?[-/.]\ ?|\ (?=\d\d?\ (?:19|20)\d\d))"
        r"(?P<two>\d\d?)(?P=mark)(?P<year>(?:19|20)?\d\d)(?!\d|[-/.]\d)",
        _numeric,
    ),
    # "the first Monday in April"
    (
        rf"(?:the\ )?(?P<place>[1-5](?:st|nd|rd|th)|last)\ {_WEEKDAY}\ (?:in|of)\ "
        rf"(?:{MONTH}|(?:the\ )?(?:{_STEP}\ )?month)",
        _nth_weekday,
    ),
    # "the 6th of March", "March 6th", "6 March", "March 6"
    (rf"{_ON_WEEKDAY}(?:the\ )?{_DAY}(?:\ day)?\ of\ {MONTH}{_YEAR}", _named_month),
    (rf"{_ON_WEEKDAY}{MONTH}\.?[-/ ]?(?:the\ )?{_IS_ORDINAL}{_DAY}{_YEAR}", _named_month),
    (
        rf"{_ON_WEEKDAY}(?:the\ )?(?<!\d[/.,:]){_DAY}[-/. ]?{MONTH}(?!\ (?:i|we|be)\b){_YEAR}",
        _named_month,
    ),
    (rf"{_ON_WEEKDAY}{MONTH}[.,]?[-/ ]?(?:the\ )?{_DAY}{_YEAR}", _named_month),
    # "the 6th of next month", but not "she turns 8 next month"
    (
        rf"{_ON_WEEKDAY}(?:^|(?<=on\ )|(?!\d+\ (?:this|next|last)\ )){_THE_DAY}"
        rf"(?:,|\ day)?\ (?:of\ |in\ )?(?:the\ )?{_STEP}\ month",
        _day_of_month,
    ),
    (rf"{_ON_WEEKDAY}{_STEP}\ month,?\ (?:on\ )?the\ {_DAY}", _day_of_month),
    # "3/6", but not the half of "4 1/2"
    (
        rf"{_ON_WEEKDAY}{_ALONE}(?!{_AFTER_A_WHOLE}[1-3]/[2-4]\b)"
        r"(?P<one>\d\d?)/(?P<two>\d\d?)(?!\d|/\d)",
        _numeric,
    ),
    # "Friday in two weeks", "in 3 days", "a week ago"
    (rf"{_WEEKDAY},?\ (?:in\ )?(?=\w+\ week){_UNIT}(?:\ from\ (?:now|today))?\b", _relative),
    (rf"(?:in|after)\ {_UNIT}(?:\ time|\ from\ (?:now|today))?\b", _relative),
    (rf"{_UNIT}\ (?:(?P<back>ago|back)(?:\ today)?|from\ now)\b", _relative),
    # "Friday next week"
    (rf"{_WEEKDAY},?\ (?:of\ |in\ )?(?:the\ )?week\ {_LATER}\b", _weekday),
    (rf"(?:the\ )?week\ {_LATER},?\ (?:on\ )?{_WEEKDAY}", _weekday),
    (rf"{_WEEKDAY},?\ (?:of\ |in\ )?(?:the\ )?{_STEP}\ week\b", _weekday),
    (rf"{_STEP}\ weeks?,?\ (?:on\ |-\ )?{_WEEKDAY}", _weekday),
    (rf"(?:the\ )?{_WEEKDAY}\ {_LATER}\b", _weekday),
    # "the 6th", "Friday 13"
    (rf"{_ON_WEEKDAY}(?:the\ )?{_IS_ORDINAL}{_DAY}(?:\ of\ the\ month)?", _day_of_month),
    (rf"{_WEEKDAY}\ (?:the\ )?(?=1[3-9]|[23]\d){_DAY}(?![a-z]|\ \d)", _day_of_month),
    (rf"(?:{_WHICH}\ )?{_WEEKDAY}", _weekday),
    (rf"(?P<name>{'|'.join(_OFFSETS)}|this\ (?:morning|afternoon|evening))\b", _near),
    (rf"(?P<name>{'|'.join(_HOLIDAYS)})(?:\ day)?\b{_YEAR}", _holiday),
    (rf"(?:the\ )?(?:end|last\ day)\ of\ (?:the|{_STEP})\ month", _month_end),
    (rf"(?:the\ )?last\ day\ (?:of|in)\ {MONTH}{_YEAR}", _last_day),
    # Any small number, which only its surroundings can make a day.
    (rf"(?P<weekday>)(?:the\ )?(?<!\d[/.,:]){_DAY}(?![a-z]|[,/]\d)", _day_of_month),
]
# What may stand before any of them: "the day after", "2 weeks before", "a fortnight".
_SHIFT = re.compile(
    r"\b(?P<count>\d{1,3}|an?|the|(?=day))\ ?(?P<unit>day|week|fortnight|month)s?"
    r"\ (?:(?P<back>before)\ |after\ |from\ |(?P<idiom>on\ |))$"
)


@cache
def _forms(has_digits: bool) -> list[tuple[re.Pattern[str], _Resolver]]:
    numeric = (_year_first, _numeric, _named_month, _day_of_month)
    usable = [form for form in _FORMS if has_digits or form[1] not in numeric]
    return [(re.compile(rf"\b{form}"), resolver) for form, resolver in usable]


def _is_sure(message: Message, match: re.Match[str], span: Span) -> bool:
    """Tells "the 2nd" from "the second one", and "on Sat" from "I sat"."""
    parts, lexicon = match.groupdict(), message.lexicon
    first, end = message.indexes(span)
    before, after = message.word(first - 1), message.word(end)
    if parts.get("name") == "now":
        return before == "from"
    if parts.get("weekday") in ("sat", "sun", "wed", "mon") and end - first == 1:
        return before in ("on", "for", "from", "to", "until", "not") or message.is_only(span)
    if parts.get("day") and not (parts.get("month") or parts.get("step")):
        ends_phrase = not after.isalpha() or lexicon.is_plain(after)
        is_pronoun = after == "1" and message.tokens[end].spelled
        if parts["weekday"] and not parts["nth"]:
            return ends_phrase
        if not parts["nth"] or is_pronoun or after == "of":
            return False
        if parts.get("weekday") or (before == "on" and not message.tokens[end - 1].spelled):
            return ends_phrase or after not in lexicon["streets"]
        if message.tokens[end - 1].spelled and int(parts["day"]) <= 3:
            return ends_phrase and before in ("on", "for", "from", "until", "to", "by")
        return ends_phrase or message.term(end) in lexicon.synonyms
    return True


def _starts_early(message: Message, match: re.Match[str], calendar: Calendar) -> bool:
    """Where months come first, the 2 of "a table for 2 Jan 14" is no day: the 14 is."""
    first, end = message.indexes(message.span(match))
    is_led = message.word(first - 1) in ("for", "of", "at") and message.word(first).isdecimal()
    if calendar.order == "dmy" or not is_led or not re.fullmatch(MONTH, message.word(end - 1)):
        return False
    after = message.word(end + 1)
    is_counting = after in ("of", "in") or (after.isalpha() and message.is_content(end + 1))
    return not is_counting and bool(re.match(rf"\.?\ {_DAY}", message.plain[match.end() :]))


def _shift_before(message: Message, match: re.Match[str]) -> re.Match[str] | None:
    shift = _SHIFT.search(message.plain, max(0, match.start() - 30), match.start())
    if not shift:
        return None
    # "For a week from Friday" is a stay that starts on Friday.
    is_length = message.word_before(message.span(shift)) in ("for", "stay", "staying")
    is_length = is_length and shift["count"] not in ("the", "")
    # So is "5 days from the 6th", though not "5 days from today".
    is_days_from = shift["unit"] == "day" and shift[0].endswith("from ")
    is_length = is_length or (is_days_from and not match.groupdict().get("name"))
    is_idiom = shift["unit"] in ("week", "fortnight") and shift["count"] == "a"
    return None if is_length or (shift["idiom"] is not None and not is_idiom) else shift


def _day(message: Message, match: re.Match[str], resolver: _Resolver, calendar: Calendar) -> Day:
    span = message.span(match)
    sure = _is_sure(message, match, span)
    try:
        dates = resolver(match, calendar)
        if sure and (shift := _shift_before(message, match)):
            dates, span = [_shifted(day, shift) for day in dates], (message.span(shift)[0], span[1])
    except (OverflowError, ValueError):  # beyond the years that `date` holds
        dates = []
    return Day(span, tuple(dates), sure)


def days(message: Message, calendar: Calendar) -> list[Day]:
    found: list[Day] = []
    taken = bytearray(len(message.text))
    for form, resolver in _forms(any(word[0].isdecimal() for word in message.words)):
        for match in form.finditer(message.plain):
            if any(taken[slice(*message.span(match))]) or _starts_early(message, match, calendar):
                continue
            day = _day(message, match, resolver, calendar)
            # An unsure "Friday 20" still leaves a sure Friday.
            if day.sure or not (match.groupdict().get("weekday") and resolver is _day_of_month):
                taken[slice(*day.span)] = b"\1" * (day.span[1] - day.span[0])
                found.append(day)
    return sorted(found, key=lambda day: day.span)
