"""Whether a reply shows a value. It uses none of Handrail's parsers, which are under test."""

import re
from datetime import date, time
from typing import Any

from benchmarks.architectures.tasks import Value
from handrail import Slot

_COUNTS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = rf"\d{{4}}-\d\d-\d\d|\b{_MONTH} {_DAY}\b|\b{_DAY} (?:of )?{_MONTH}"
_TIME = r"\b(\d\d?)(?::(\d\d))? ?([ap])\.?m\b|\b(\d\d?):(\d\d)\b"
_MONEY = r"\$ ?\d[\d,]*(?:\.\d+)?"


def plain(text: object) -> str:
    """Without case, punctuation and a leading article."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", str(text).casefold()))
    return " ".join(words).removeprefix("the ")


def has(text: str, phrase: object) -> bool:
    return f" {plain(phrase)} " in f" the {plain(text)} "


def _numbers(text: str) -> set[float]:
    found = {float(n.replace(",", "")) for n in re.findall(r"\d+(?:,\d{3})*(?:\.\d+)?", text)}
    return found | {count for count, word in enumerate(_COUNTS) if has(text, word)}


def _times(text: str) -> set[time]:
    found = set()
    for hour, minute, half, hour24, minute24 in re.findall(_TIME, text):
        hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour24)
        if hours < 24 and (minutes := int(minute or minute24 or 0)) < 60:
            found.add(time(hours, minutes))
    return found


def _is_day(mention: str, day: date) -> bool:
    is_named = f"{day:%b}".lower() in mention and re.findall(r"\d+", mention) == [str(day.day)]
    return is_named or mention == day.isoformat()


def _names(option: Any) -> list[str]:
    return [str(getattr(option, "value", option)), *getattr(option, "aliases", ())]


def _items(slot: Slot, wanted: dict[str, int], text: str) -> bool | None:
    names = [_names(option) for option in slot.options or ()]
    named = {n[0] for n in names if any(has(text, s) or has(text, f"{s}s") for s in n)}
    counts = _numbers(re.sub(_MONEY, " ", text)) | (
        {1} if re.search(r"\b(an?|the) ", text) else set()
    )
    return (named == set(wanted) and counts >= set(wanted.values())) if named else None


def verdict(slot: Slot, value: Value, reply: str) -> bool | None:
    """True if the reply shows this value, False if only others of its kind, and else None."""
    text, wanted = " ".join(reply.casefold().split()), value.canonical
    if wanted is None:
        return True if re.search(r"\b(none|any|no)\b", text) else None
    match slot.type:
        case "items":
            return _items(slot, wanted, text)
        case "boolean":
            answer = re.match(r"\W*(yes|true|no|false)\b", text)
            return (answer[1] in ("yes", "true")) == wanted if answer else None
        case "integer":
            return (
                True if wanted in _numbers(re.sub(f"{_DATE}|{_TIME}|{_MONEY}", " ", text)) else None
            )
        case "money":
            is_shown = float(wanted) in _numbers(text)
            return is_shown if is_shown or re.search(_MONEY, text) else None
        case "time" if times := _times(text):
            return time.fromisoformat(wanted) in times
        case "date" if days := re.findall(_DATE, text):
            return any(_is_day(day, date.fromisoformat(wanted)) for day in days)
    if any(has(text, spoken) for spoken in value.spoken):
        return True
    return False if any(has(text, _names(option)[0]) for option in slot.options or ()) else None
