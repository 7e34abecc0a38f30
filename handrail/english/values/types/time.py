"""Finds a value of the type `time`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.scan.claims import claims
from handrail.english.values.scan.shifts import with_shifts
from handrail.english.values.scan.times import NOON, Clock, clocks
from handrail.english.values.scan.zones import zone_after
from handrail.english.values.types.counting import unit_after
from handrail.english.values.types.date import DateFinder
from handrail.slots.types.time import DAY, Time, clock_text, minutes_of
from handrail.slots.values import Json

_PREPOSITIONS = ("at", "@", "around", "by")
_HEAD_COUNTS = (("we", "are"), ("well", "be"), ("party", "of"), ("group", "of"), ("family", "of"))
_NOW = re.compile(r"(?:right |just )?now(?:,? please)?[.!]?")
_JOINS = (("or",), ("to",), ("-",), ("and",), ("until",))


def _nearest(candidates: list[int], target: int) -> list[int]:
    return [min(candidates, key=lambda minutes: abs(minutes - target))]


def _moved(value: Json, by: timedelta) -> Json:
    is_days = not by.seconds
    return None if is_days else clock_text((minutes_of(value) + by // timedelta(minutes=1)) % DAY)


def clock_fit(
    kind: Finder, context: Context, clock: Clock, has_partner: bool = False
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
    if zone_after(message, clock.span):
        return Fit.CLEAR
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


class TimeFinder(Finder, Time):
    nouns = "time hour"
    question = "when"

    def find(self, context: Context) -> list[Mention]:
        found = [self._at_home(context, mention) for mention in self._times(context)]
        return with_shifts(context, self.name, found, _moved)

    def _at_home(self, context: Context, mention: Mention) -> Mention:
        """A time of another zone, as the agent's clock shows it on the day that the flow holds."""
        setting = context.setting
        if not (mention.values and (named := zone_after(context.message, mention.span))):
            return mention
        (zone, end), today = named, setting.now.date()
        if zone is None:
            return replace(mention, span=(mention.span[0], end), unsure=True)
        dates = [kind for kind in context.among if isinstance(kind, DateFinder)]
        said = [m.values[0] for kind in dates for m in kind.find(context) if m.fit and m.values]
        held = [setting.values[kind.name] for kind in dates if kind.name in setting.values]
        day = next((date.fromisoformat(str(value)) for value in (*said, *held)), today)
        there = (datetime.combine(day, self.python(value), zone) for value in mention.values)
        here = [moment.astimezone(setting.now.tzinfo) for moment in there]
        values = tuple(f"{moment:%H:%M}" for moment in here)
        is_another_day = any(moment.date() != day for moment in here)
        return Mention((mention.span[0], end), values, Fit.CLEAR, unsure=is_another_day)

    def _times(self, context: Context) -> Iterator[Mention]:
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
            # In "my flight is at 9 am, so come at 6", the other time casts doubt on a guess.
            sure = [other.minutes[0] for other in found if other.sure and len(other.minutes) == 1]
            near = _nearest(list(clock.minutes), sure[0]) if sure else minutes
            if not self.problem(clock_text(near[0]), context.setting):
                minutes = sorted({*minutes, *near})
            yield Mention(clock.span, tuple(clock_text(one) for one in minutes), fit)

    def _suggestions_meant(self, context: Context) -> list[Json]:
        """Those that a reply takes without naming them. A yes to several is asked about."""
        message, offered = context.message, list(context.setting.suggested)
        if context.setting.asking != self.name or not offered or message.has("hedges"):
            return []
        by_clock = sorted(offered, key=minutes_of)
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
        allowed = [one for one in both if not self.problem(clock_text(one), setting)]
        if len(allowed) == 1:
            return allowed
        ungreeted = tuple(w for at, w in enumerate(message.words) if message.word(at - 1) != "good")
        morning, evening = (
            self.lexicon[name].within(ungreeted) for name in ("mornings", "evenings")
        )
        if morning != evening:
            return _nearest(both, 8 * 60 if morning else 18 * 60)
        held = setting.values.get(self.name)
        if near := [one for one in both if held and abs(one - minutes_of(held)) <= 4 * 60]:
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

    def is_same(self, mention: Mention, value: Json) -> bool:
        return any((minutes_of(one) - minutes_of(value)) % NOON == 0 for one in mention.values)
