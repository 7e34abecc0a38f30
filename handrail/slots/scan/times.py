"""Ways of naming a time of day."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from handrail.slots.message import Message
from handrail.slots.readings import Span
from handrail.slots.scan.dates import MONTH

NOON = 12 * 60
DAY = 24 * 60

_PART = r"morning|afternoon|evening|night|tonight"
_HOUR = r"(?P<hour>\d\d?|noon|midday|midnight)(?!\d|st|nd|rd|th)"
_OCLOCK = r"""(?P<oclock>\ ?(?:o\ ?['"]?\ ?clock|hours|hrs|h)\b|\ sharp\b|\ ?-?ish\b)?"""
_LEAD = rf"(?:(?P<lead>{_PART})(?:,?\ (?:at|around|about|by))?\ )?"
_TAIL = (
    r"(?:\ ?(?P<half>[ap])(?:\.?\ ?m\b(?:\.(?=\ [a-z]|,))?|(?<=\d[ap])\b))?"
    rf"(?:\ (?:in\ the\ |at\ |this\ |in\ |of\ the\ )?(?P<part>{_PART}|noon|midnight)\b)?"
)
_ALONE = r"(?<![\d$€£][/.,:])(?<![$€£#+])"
_END = r"(?![a-z\d%]|[/.,:]\d)"
_FORMS = [
    # "quarter to six", "10 minutes past 4", "half six"
    rf"{_LEAD}(?:a\ )?(?P<offset>half|quarter|\d\d?)(?P<unit>\ min(?:ute)?s?)?"
    rf"(?:\ (?P<way>past|after|to|before|until)|(?<=half))\ {_HOUR}{_OCLOCK}{_TAIL}{_END}",
    # "19:30", "7.30 pm", "seven oh five"
    rf"{_LEAD}{_ALONE}{_HOUR}(?P<mark>\ ?:\ ?|[.h ]|-(?=[1-5][05]\ ?[ap]m))(?P<minute>\d\d|0\ \d)"
    rf"(?::\d\d)?{_OCLOCK}{_TAIL}{_END}",
    # "730pm", "1900 hours"
    rf"{_LEAD}{_ALONE}(?P<hour>\d\d?)(?P<mark>)(?P<minute>\d\d){_OCLOCK}{_TAIL}{_END}",
    rf"{_LEAD}{_ALONE}{_HOUR}{_OCLOCK}{_TAIL}{_END}",
]
_FROM_NOW = re.compile(
    r"\bin (?:(?P<half>half an hour)|(?P<hours>\d\d?|an) hours?(?: and (?P<more>a half))?"
    r"|(?P<minutes>\d{1,3}) min(?:ute)?s?)\b"
)
_NAMED = {"noon": 12, "midday": 12, "midnight": 0}
_OFFSETS = {"half": 30, "quarter": 15}


@dataclass(frozen=True)
class Clock:
    """Minutes after midnight: two where am or pm is open, none for a time that does not exist."""

    span: Span
    minutes: tuple[int, ...]
    sure: bool  # it can be nothing but a time


@cache
def _forms() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?:\b|(?<=\dt)){form}") for form in _FORMS]


def _hours(hour: int, parts: dict[str, str | None]) -> list[int]:
    """The hours of the 24 that a spoken hour can mean."""
    part = parts["part"] or parts["lead"]
    if hour > 24 or (hour > 12 and parts["half"] == "a"):
        return []
    if hour > 12 or hour == 0 or parts["hour"] in _NAMED:
        return [hour % 24]
    if parts["half"]:
        return [hour % 12 + (12 if parts["half"] == "p" else 0)]
    if part in ("night", "tonight", "midnight"):
        return [hour % 12 + (12 if 5 <= hour < 12 else 0)]
    if part == "morning":
        # "Quarter to twelve in the morning" comes before noon.
        return [12 if hour == 12 and parts.get("way") in ("to", "before") else hour % 12]
    if part:
        return [hour % 12 + 12]
    is_padded = (parts["hour"] or "").startswith("0") or "h" in (parts["oclock"] or "")[:2]
    return [hour] if is_padded else [hour % 12, hour % 12 + 12]


def _clock(message: Message, match: re.Match[str]) -> Clock | None:
    parts, span = match.groupdict(), message.span(match)
    hour = _NAMED[parts["hour"]] if parts["hour"] in _NAMED else int(parts["hour"])
    minute = int((parts.get("minute") or "0").replace(" ", ""))
    is_duration = "h" in (parts["oclock"] or "")[:2] and not parts.get("minute")
    if is_duration and (parts["oclock"] != "h" or hour < 13):
        return None
    # "Friday night 4 people" and "2 night stay" name no hour.
    after = message.word_after(span)
    is_counted = after.isalpha() and not message.lexicon.is_plain(after)
    has_part = parts["part"] or (parts["lead"] and not is_counted)
    if parts["part"] == "night" and match[0] == f"{hour} night":
        has_part = message.word_before(span) == "at"
    sure = bool(parts["half"] or has_part or parts["hour"] in _NAMED)
    sure = sure or "clock" in (parts["oclock"] or "") or ":" in (parts.get("mark") or "")
    sure = sure or parts.get("mark") == "h" or "h" in (parts["oclock"] or "")[:2]
    if offset := parts.get("offset"):
        minute = _OFFSETS.get(offset) or int(offset)
        is_plain = offset.isdecimal() and not parts["unit"]
        if parts["way"] in ("to", "before", "until"):
            # "From 5 to 7 pm" is a range, and "4 to 6" is no way to say 5:56.
            is_range = message.word_before(span) in ("from", "between") and minute <= 12
            if is_plain and (minute % 5 or is_range or parts["way"] != "to"):
                return None
            minute = -minute
        sure = sure or not is_plain or parts["way"] == "past"
    hours = _hours(hour, parts) if abs(minute) < 60 else []
    if not hours and not sure:
        return None
    if parts["lead"] and (parts["lead"] == "tonight" or not has_part):
        # "Tonight" is left for a date slot.
        span = message.span(match, "offset" if offset else "hour")[0], span[1]
    if parts["part"] == "tonight" or f"this {parts['part']}" in match[0]:
        first, end = message.indexes(span)
        span = message.cover(first, end - (1 if parts["part"] == "tonight" else 2))
    elif parts["lead"] and message.word_before(span) == "this":
        span = message.span(match, "offset" if offset else "hour")[0], span[1]
    return Clock(span, tuple(sorted((hour * 60 + minute) % DAY for hour in hours)), sure)


def clocks(message: Message, now: datetime) -> list[Clock]:
    found = []
    taken = bytearray(len(message.plain))
    for match in _FROM_NOW.finditer(message.plain):
        hours = 1 if match["hours"] == "an" else int(match["hours"] or 0)
        minutes = 30 if match["half"] or match["more"] else int(match["minutes"] or 0)
        then = now + timedelta(hours=hours, minutes=minutes)
        found.append(Clock(message.span(match), (then.hour * 60 + then.minute,), sure=True))
        taken[match.start() : match.end()] = b"\1" * len(match[0])
    for form in _forms():
        at = 0
        while hit := form.search(message.plain, at):
            clock = None if any(taken[hit.start() : hit.end()]) else _clock(message, hit)
            if clock and not _begins_in_date(message, hit):
                found.append(clock)
                taken[hit.start() : hit.end()] = b"\1" * len(hit[0])
                at = hit.end()
            else:
                at = hit.start() + 1
    return sorted(found, key=lambda clock: clock.span)


def _begins_in_date(message: Message, match: re.Match[str]) -> bool:
    """In "March 5 10 am", the 5 is no hour."""
    if match.groupdict().get("mark") != " " and not match.groupdict().get("offset", "").isdecimal():
        return False
    first, _ = message.indexes(message.span(match))
    day = message.word(first - 2)
    return bool(re.fullmatch(MONTH, message.word(first - 1))) and not (
        day[:1].isdecimal() or day == "of"
    )
