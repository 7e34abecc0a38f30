"""The type `time`."""

import re
from collections.abc import Iterator
from datetime import time

from handrail.slots.readings import Setting
from handrail.slots.scan.claims import claims
from handrail.slots.scan.times import DAY, NOON, Clock, clocks
from handrail.slots.types.base import Context, Fit, Mention, SlotType, plain_spaces
from handrail.slots.types.counting import unit_after
from handrail.slots.types.ranged import Ranged
from handrail.slots.values import Json

_PREPOSITIONS = ("at", "@", "around", "by")
_HEAD_COUNTS = (("we", "are"), ("well", "be"), ("party", "of"), ("group", "of"), ("family", "of"))
_NOW = re.compile(r"(?:right |just )?now(?:,? please)?[.!]?")
_JOINS = (("or",), ("to",), ("-",), ("and",), ("until",))


def _text(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _minutes(value: Json) -> int:
    return int(str(value)[:2]) * 60 + int(str(value)[3:5])


def _nearest(candidates: list[int], target: int) -> list[int]:
    return [min(candidates, key=lambda minutes: abs(minutes - target))]


def clock_fit(
    kind: SlotType, context: Context, clock: Clock, has_partner: bool = False
) -> Fit | None:
    """How surely a clock reading is meant as a time, or None where it is something else."""
    message = context.message
    claimed = claims(message, clock.span, context.setting) - {"time"}
    if clock.sure:
        return None if claimed & {"email", "money"} else Fit.CLEAR
    first, end = message.indexes(clock.span)
    before, is_compact = message.word(first - 1), len(message.word(first)) > 2
    if claimed - ({"digits"} if end - first > 1 else set()):
        return None
    if before == "were" or message.clause_before(first, limit=2) in _HEAD_COUNTS:
        return None
    if message.clause_before(first, limit=3) == ("we", "will", "be"):
        return None
    if before in kind.lexicon["numbered"] or (before.isalpha() and message.is_glued(first)):
        return None
    if unit := unit_after(message, clock.span):
        # "At 7 downtown" is a time, unlike "at 7 dollars" or "at 300 Elm".
        noun = message.words[unit[0]]
        if before != "at" or is_compact or noun in kind.lexicon["units"] or noun[-1] == "s":
            return None
    if before == "at" or has_partner:
        return Fit.CLEAR
    is_spoken = message.word(first + 1).isdecimal() and (
        message.tokens[first].spelled or message.word(first + 1) in ("00", "15", "30", "45")
    )
    if before in _PREPOSITIONS or (is_spoken and end - first > 1):
        return Fit.LIKELY
    return None if is_compact and context.setting.asking != kind.name else Fit.BARE


class Time(Ranged):
    takes = (*Ranged.takes, "suggest")
    nouns = "time hour"
    question = "when"
    form = "a time such as '17:30'"
    too_low = "invalid_too_early"
    too_high = "invalid_too_late"

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        if meant := self._suggestions_meant(context):
            yield Mention(message.cover(0, len(message.words)), tuple(meant), whole=True)
            return
        found = message.scan(clocks, context.setting.now)
        if not found and context.setting.asking == self.name and _NOW.fullmatch(message.plain):
            whole = message.cover(0, len(message.words))
            yield Mention(whole, (f"{context.setting.now:%H:%M}",), Fit.BARE)
        for at, clock in enumerate(found):
            # In "7 or 8 pm", the second time tells what the first is.
            partners = [
                other
                for other in found[max(0, at - 1) : at + 2]
                if other.sure and len(other.minutes) == 1
                if message.between(*sorted((clock.span, other.span))) in _JOINS
            ]
            fit = clock_fit(self, context, clock, bool(partners))
            if fit is None:
                continue
            if not clock.minutes:
                yield self.refusal(clock.span, "invalid_time", fit)
                continue
            minutes = self._settle(context, clock, partners)
            yield Mention(clock.span, tuple(_text(one) for one in minutes), fit)

    def _suggestions_meant(self, context: Context) -> list[Json]:
        """Those that a reply takes without naming them. A yes to several is asked about."""
        message, offered = context.message, list(context.setting.suggested)
        if context.setting.asking != self.name or not offered or message.has("hedges"):
            return []
        by_clock = sorted(offered, key=_minutes)
        ways = {
            "earlier_offer": by_clock[:1],
            "later_offer": by_clock[-1:],
            "first_offer": offered[:1],
            "second_offer": offered[1:2],
            "last_offer": offered[-1:],
        }
        named = [way for way in ways if message.has(way)]
        # "One" is here the offer, and no hour or head count.
        has_number = any(word.isdecimal() and word != "1" for word in message.words)
        is_all = message.is_just(*named, "yes", "pointers", "taking")
        if has_number or len(named) > 1 or not is_all:
            return []
        if named:
            return ways[named[0]]
        is_yes = message.has("yes") or message.has("pointers")
        if "1" in message.words and not message.has("pointers"):
            return []
        return offered if is_yes and "?" not in message.words else []

    def _settle(self, context: Context, clock: Clock, partners: list[Clock]) -> list[int]:
        """Chooses between am and pm, from the firmest evidence to the weakest."""
        setting, message = context.setting, context.message
        both = list(clock.minutes)
        if len(both) == 1:
            return both
        if partners:
            return _nearest(both, partners[0].minutes[0])
        allowed = [one for one in both if not self.problem(_text(one), setting)]
        if len(allowed) == 1:
            return allowed
        ungreeted = tuple(w for at, w in enumerate(message.words) if message.word(at - 1) != "good")
        morning, evening = (
            self.lexicon[name].within(ungreeted) for name in ("mornings", "evenings")
        )
        if morning != evening:
            return _nearest(both, 8 * 60 if morning else 18 * 60)
        held = setting.values.get(self.name)
        if near := [one for one in both if held and abs(one - _minutes(held)) <= 4 * 60]:
            return near
        definition = self.cues.title + self.cues.prose
        if self.lexicon["mornings"].within(definition):
            return _nearest(both, 8 * 60)
        if self.lexicon["evenings"].within(definition):
            return _nearest(both, 18 * 60)
        if message.has("meals") or self.lexicon["meals"].within(definition) or not allowed:
            return _nearest(both, 16 * 60 + 50)
        # Few things are booked before seven in the morning or after nine at night.
        return both if 7 * 60 <= both[0] < 9 * 60 else _nearest(both, 14 * 60 + 30)

    def canonical(self, value: Json, setting: Setting) -> Json:
        match = re.fullmatch(r"(\d\d?):([0-5]\d)(?::\d\d)?", str(value).strip())
        if not match or int(match[1]) > 24:
            raise ValueError(f"{value!r} is not a time such as 19:30.")
        return _text((int(match[1]) * 60 + int(match[2])) % DAY)

    def is_reversed(self, setting: Setting) -> bool:
        return False  # such a range runs past midnight

    def problem(self, value: Json, setting: Setting) -> str | None:
        low, high = self.bounds(setting)
        if low is None or high is None:
            return super().problem(value, setting)
        if (_minutes(value) - _minutes(low)) % DAY <= (_minutes(high) - _minutes(low)) % DAY:
            return None
        return self.range_sentence("invalid_range", setting)

    def is_same(self, mention: Mention, value: Json) -> bool:
        return any((_minutes(one) - _minutes(value)) % NOON == 0 for one in mention.values)

    def python(self, value: Json) -> time:
        return time.fromisoformat(str(value))

    def show(self, value: Json, setting: Setting) -> str:
        from babel.dates import format_time

        return plain_spaces(format_time(self.python(value), "short", locale=setting.locale))

    def describe(self, setting: Setting) -> str:
        return f"time as 24-hour HH:MM{self.limits(setting)}"

    def examples(self, setting: Setting) -> list[str]:
        usual: list[Json] = ["19:00", "18:30", "20:00", "14:00", "10:30", "11:00", "09:00"]
        chosen = [self.python(value) for value in self.valid(usual, setting)[:3]]
        return [
            f"{t.hour % 12 or 12}:{t.minute:02} {'am' if t.hour < 12 else 'pm'}" for t in chosen
        ]
