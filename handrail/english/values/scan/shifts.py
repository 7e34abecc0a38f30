"""Days and times that are told from another: "an hour later", "the day after that"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from handrail.english.values.finder import Context, Fit, Mention
from handrail.english.values.message import Message
from handrail.slots.readings import Span, overlap
from handrail.slots.values import Json

_MINUTES = {"min": 1, "minute": 1, "hour": 60, "hr": 60, "day": 1440, "night": 1440, "week": 10080}
_LENGTH = (
    r"(?P<count>\d{1,3}|half an|an?|the|a couple(?: of)?) "
    rf"(?P<unit>{'|'.join(_MINUTES)})s?(?P<half> and a half)?"
)
_FORMS = [
    re.compile(rf"\b{form}\b")
    for form in (
        rf"{_LENGTH} (?P<way>later|earlier|sooner|before|after)(?: that| then)?",
        rf"(?:push|pushed|move|bring|delay|postpone)(?: \w+){{0,2}}? "
        rf"(?P<way>back|out|up|forward|by)(?: by)? {_LENGTH}",
        r"the (?P<way>next|following|previous) (?P<count>)(?P<unit>day|week)(?P<half>)",
    )
]
_EARLIER = ("earlier", "sooner", "before", "up", "forward", "previous")


@dataclass(frozen=True)
class Shift:
    span: Span
    by: timedelta
    is_vague: bool
    """People disagree on which way "move it forward" goes."""


def shifts(message: Message) -> list[Shift]:
    found = []
    for match in (match for form in _FORMS for match in form.finditer(message.plain)):
        said, way = match["count"], match["way"]
        count = float(said) if said.isdecimal() else {"ha": 0.5, "a ": 2}.get(said[:2], 1)
        minutes = (count + 0.5 * bool(match["half"])) * _MINUTES[match["unit"]]
        by = timedelta(minutes=-minutes if way in _EARLIER else minutes)
        span = message.span(match)
        # "An hour before the show" is told from something that we do not know.
        after = message.word_after(span)
        is_of_a_thing = match[0].endswith(("before", "after")) and after in ("the", "my", "i", "we")
        if not is_of_a_thing:
            found.append(Shift(span, by, way in ("forward", "by", "up")))
    return found


def with_shifts(
    context: Context,
    slot: str,
    mentions: Sequence[Mention],
    moved: Callable[[Json, timedelta], Json],
) -> list[Mention]:
    """Applies a shift to the mention beside it, or else to what the slot holds.

    `moved` gives None for a shift in a unit that is not the slot's.
    """
    held, found = context.setting.values.get(slot), list(mentions)
    for shift in context.message.scan(shifts)[:1]:
        if any(m.fit and overlap(m.span, shift.span) for m in found):
            continue
        found = [m for m in found if not overlap(m.span, shift.span)]
        following = [m for m in found if m.span[0] > shift.span[0]]
        is_before = following and not context.message.between(shift.span, following[0].span)
        bases = following[:1] if is_before else [m for m in found if m not in following][-1:]
        base = bases[0] if bases else Mention(shift.span, (held,) * (held is not None), Fit.CLEAR)
        values = tuple(v for value in base.values if (v := moved(value, shift.by)) is not None)
        if values and (bases or not following):
            span = min(base.span[0], shift.span[0]), max(base.span[1], shift.span[1])
            new = Mention(span, values, max(base.fit, Fit.CLEAR), unsure=shift.is_vague)
            found = [m for m in found if m is not base]
            found.append(replace(new, whole=not found, is_relative=True))
    return sorted(found, key=lambda mention: mention.span)
