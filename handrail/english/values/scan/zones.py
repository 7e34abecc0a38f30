"""The time zone that follows a time: "2pm Pacific", "9 London time"."""

import re
from datetime import UTC, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from handrail.english.values.message import Message
from handrail.slots.readings import Span

# People say PST all year, so an abbreviation means its place and not a fixed offset.
_PLACES = {
    name: place
    for place, names in {
        "America/Los_Angeles": "pacific pt pst pdt california la west_coast",
        "America/Denver": "mountain mt mst mdt",
        "America/Chicago": "central ct cst cdt",
        "America/New_York": "eastern et est edt east_coast",
        "America/Anchorage": "alaska akst",
        "Pacific/Honolulu": "hawaii hst",
        "Europe/London": "uk british bst",
        "Europe/Paris": "cet cest central_european",
        "Asia/Kolkata": "india ist",
        "Asia/Tokyo": "japan jst",
        "Australia/Sydney": "aest aedt",
    }.items()
    for name in names.split()
}
_ZONE = re.compile(r"[(,]? ?(?P<name>[a-z]+(?: [a-z]+)??)(?P<time>(?: standard| daylight)? time)\b")


@cache
def _cities() -> dict[str, str]:
    return {zone.rpartition("/")[2].lower(): zone for zone in sorted(available_timezones())}


def zone_after(message: Message, span: Span) -> tuple[tzinfo | None, int] | None:
    """The zone and where it ends. One such as "my time" is there, and is not known."""
    at = message.indexes(span)[1]
    at += message.word(at) in ("(", ",")
    spoken = _ZONE.match(" ".join(message.words[at : at + 4]))
    name = spoken["name"].replace(" ", "_") if spoken else message.word(at)
    end = at + (len(spoken[0].split()) if spoken else 1)
    if name in ("gmt", "utc"):
        is_offset = message.word(end) in ("+", "-")
        return None if is_offset else UTC, message.tokens[end - 1].end
    if place := _PLACES.get(name) or (spoken and _cities().get(name)):
        return ZoneInfo(place), message.tokens[end - 1].end
    is_elsewhere = spoken and (name in ("my", "our") or message.is_proper(at))
    return (None, message.tokens[end - 1].end) if is_elsewhere else None
