"""Finds a value of the types `number` and `integer`."""

import re
from collections.abc import Iterator

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.scan.claims import claims
from handrail.english.values.types.counting import (
    converted,
    fit_of,
    free_numerals,
    implied_counts,
    reckoned,
)
from handrail.english.values.types.parties import parties
from handrail.slots.readings import overlap
from handrail.slots.types.number import Integer, Number

_ORDINAL = re.compile(r"(\d{1,3})(?:st|nd|rd|th)")


class NumberFinder(Finder, Number):
    question = "many"

    def find(self, context: Context) -> Iterator[Mention]:
        yield from reckoned(self, context, list(self._numbers(context)))

    def _numbers(self, context: Context) -> Iterator[Mention]:
        for numeral in free_numerals(context, self):
            if mention := converted(self, context, numeral):
                yield mention
            elif (fit := fit_of(self, context, numeral.span)) is not None:
                try:
                    value = self.canonical(str(numeral.value), context.setting)
                    yield Mention(numeral.span, (value,), fit)
                except ValueError:
                    yield self.refusal(numeral.span, "invalid_whole_number", fit)


def _ordinals(context: Context) -> Iterator[Mention]:
    """ "The third" answers "which floor?"."""
    message = context.message
    for at, word in enumerate(message.words):
        span = message.cover(at, at + 1)
        claimed = claims(message, span, context.setting)
        is_free = not claimed or (claimed == {"date"} and message.is_only(span))
        if is_free and (match := _ORDINAL.fullmatch(word)):
            yield Mention(span, (int(match[1]),), Fit.BARE)


class IntegerFinder(NumberFinder, Integer):
    def find(self, context: Context) -> Iterator[Mention]:
        counted = list(super().find(context))
        for group in parties(self, context):
            parts = [mention for mention in counted if overlap(mention.span, group.span)]
            if not any(part.is_relative and part.span[0] < group.span[0] for part in parts):
                counted = [mention for mention in counted if mention not in parts]
                # A stated total outranks a guess at the group.
                if not (group.unsure and any(m.fit >= Fit.LIKELY for m in counted)):
                    counted.append(group)
        is_asked = context.setting.asking == self.name
        if is_asked and not {"many", "much", "old"} & {*self.cues.prose} and self.slot.ask:
            counted += _ordinals(context)
        if not any(mention.fit or is_asked for mention in counted):
            counted += implied_counts(self, context)
        yield from sorted(counted, key=lambda mention: mention.span)
