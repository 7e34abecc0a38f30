"""Ways of naming a time of day."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache

from handrail.english.values.message import Message
from handrail.english.values.scan.dates import MONTH
from handrail.slots.readings import Span
from handrail.slots.types.time import DAY

NOON = 12 * 60


_PART = r"morning|afternoon|evening|night|tonight"
_HOUR = r"(?P<hour>\d\d?|noon|midday|midnight)(?!\d|st|nd|rd|th)"
_OCLOCK = r"""(?P<oclock>\ ?(?:o\ ?['"]?\ ?clock|hours|hrs?|h)\b|\ sharp\b|\ ?-?ish\b)?"""
_LEAD = rf"(?:(?P<lead>{_PART})(?:,?\ (?:at|around|about|by))?\ )?"
_TAIL = (
    r"(?:(?:\ this|\ in\ the)?\ ?(?P<half>[ap])(?:\.?\ ?m\b(?:\.(?=\ [a-z]|,))?|(?<=\d[ap])\b))?"
    rf"(?:\ (?:in\ the\ |at\ |this\ |in\ |of\ the\ )?(?P<part>{_PART}|noon|midnight)\b)?"
)
_ALONE = r"(?<![\d$€£][/.,:])(?<![$€£#+])"
_END = r"(?![a-z\d%]|[/.,:]\d)"
_FORMS = [
    # "quarter to six", "10 minutes past 4", "half six"
    rf"{_LEAD}(?:a\ )?(?P<offset>half|quarter|\d\d?)(?P<unit>\ min(?:ute)?s?)?"
    r"(?:\ (?P<way>past|after|to|before|until|(?<=quarter\ )of)|(?<=half))"
    rf"\ {_HOUR}{_OCLOCK}{_TAIL}{_END}",
    # "19:30", "7.30 pm", "seven oh five"
    rf"{_LEAD}{_ALONE}{_HOUR}(?P<mark>\ ?:\ ?|[.;h ]|-(?=[1-5][05]\ ?[ap]m))(?P<minute>\d\d|0\ \d)"
    rf"(?::\d\d)?{_OCLOCK}{_TAIL}{_END}",
    # "730pm", "1900 hours"
    rf"{_LEAD}{_ALONE}(?P<hour>\d\d?)(?P<mark>)(?P<minute>\d\d){_OCLOCK}{_TAIL}{_END}",
    rf"{_LEAD}{_ALONE}{_HOUR}{_OCLOCK}{_TAIL}{_END}",
]
_FROM_NOW = re.compile(
    r"\b(in (?:about |around |like )?)?"
    r"(?:(?P<half>half an hour)|(?P<hours>\d\d?|an) (?:hour|hr)s?(?: and (?P<more>a half))?"
    r"|(?P<minutes>\d{1,3}) min(?:ute)?s?)\b(?(1)|(?P<ago> ago\b| from now\b))"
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
    if hour > 12 or (hour == 0 and not parts["half"]) or parts["hour"] in _NAMED:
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
    is_padded = (parts["hour"] or "").startswith("0") or _is_military(parts)
    return [hour] if is_padded else [hour % 12, hour % 12 + 12]


def _is_sure(message: Message, match: re.Match[str]) -> bool:
    parts, span = match.groupdict(), message.span(match)
    if parts["half"] or parts["hour"] in _NAMED or (parts.get("mark") or "").strip() in (":", "h"):
        return True
    if "clock" in (parts["oclock"] or "") or _is_military(parts):
        return True
    if offset := parts.get("offset"):
        return bool(
            not offset.isdecimal() or parts["unit"] or parts["way"] == "past" or parts["part"]
        )
    if parts["part"] in ("noon", "midnight") and parts["hour"] != "12":
        return False  # "for 2 at noon"
    # "2 night stay" and "Friday night 4 people" name no hour.
    if match[0] == f"{parts['hour']} night":
        return message.word_before(span) == "at"
    # "A table for 3 tonight" counts people.
    is_day = parts["part"] == "tonight" or "this" in match[0].split()
    if is_day and not parts.get("minute") and message.word_before(span) in ("for", "of"):
        return False
    is_lead = parts["lead"] and not message.is_content(message.indexes(span)[1])
    return bool(parts["part"] or (is_lead and parts.get("mark") != ""))


def _is_military(parts: dict[str, str | None]) -> bool:
    return (parts["oclock"] or "").strip() in ("h", "hr", "hrs", "hours")


def _minute(message: Message, match: re.Match[str]) -> int | None:
    """The minutes to add to the hour, or None where the words are no time after all."""
    parts = match.groupdict()
    if _is_military(parts) and not parts.get("minute"):
        is_clock = (
            parts["oclock"] in ("h", "hr") and parts["hour"].isdecimal() and int(parts["hour"]) > 12
        )
        return 0 if is_clock else None  # "2 hours"
    if not (offset := parts.get("offset")):
        return int((parts.get("minute") or "0").replace(" ", ""))
    minute = _OFFSETS.get(offset) or int(offset)
    if parts["way"] not in ("to", "before", "until", "of"):
        return minute
    # "From 5 to 7 pm" is a range, and "4 to 6" is no way to say 5:56.
    is_range = message.word_before(message.span(match)) in ("from", "between") and minute <= 12
    is_plain = offset.isdecimal() and not parts["unit"]
    return None if is_plain and (minute % 5 or is_range or parts["way"] != "to") else -minute


def _own_span(message: Message, match: re.Match[str]) -> Span:
    """Leaves "tonight" and "this evening" for a date slot."""
    first, end = message.indexes(message.span(match))
    if match["lead"] == "tonight" or (match["lead"] and message.word(first - 1) == "this"):
        number = "offset" if match.groupdict().get("offset") else "hour"
        first = message.indexes(message.span(match, number))[0]
    if match["part"] == "tonight":
        end -= 1
    elif match["part"] and message.word(end - 2) == "this":
        end -= 2
    return message.cover(first, end)


def _clock(message: Message, match: re.Match[str]) -> Clock | None:
    minute, sure = _minute(message, match), _is_sure(message, match)
    if minute is None or (not sure and (match["lead"] or match["part"] in _NAMED)):
        return None
    hour = _NAMED[match["hour"]] if match["hour"] in _NAMED else int(match["hour"])
    is_real = abs(minute) < 60 and not (hour == 24 and minute > 0)
    hours = _hours(hour, match.groupdict()) if is_real else []
    if not hours and not sure:
        return None
    minutes = tuple(sorted((hour * 60 + minute) % DAY for hour in hours))
    return Clock(_own_span(message, match), minutes, sure)


def clocks(message: Message, now: datetime) -> list[Clock]:
    found = []
    taken = bytearray(len(message.plain))
    for match in _FROM_NOW.finditer(message.plain):
        hours = 1 if match["hours"] == "an" else int(match["hours"] or 0)
        minutes = 30 if match["half"] or match["more"] else int(match["minutes"] or 0)
        then = now + timedelta(hours=hours, minutes=minutes) * (-1 if match["ago"] == " ago" else 1)
        found.append(Clock(message.span(match), (then.hour * 60 + then.minute,), sure=True))
        taken[match.start() : match.end()] = b"\1" * len(match[0])
    has_hour = any(word[0].isdecimal() or word in _NAMED for word in message.words)
    for form in _forms() if has_hour else ():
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
