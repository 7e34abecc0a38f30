"""Finds a value of the type `number`."""

from collections.abc import Iterator
from decimal import Decimal

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.types.counting import (
    change_sign,
    fit_of,
    free_numerals,
    implied_counts,
    listed_children,
    listed_party,
    unit_after,
)
from handrail.slots.readings import Span, overlap
from handrail.slots.types.number import Integer, Number, to_decimal


class NumberFinder(Finder, Number):
    question = "many"

    def find(self, context: Context) -> Iterator[Mention]:
        held = context.setting.values.get(self.name)
        for numeral in free_numerals(context):
            if (fit := fit_of(self, context, numeral.span)) is None:
                continue
            value = numeral.value
            if held is not None and (sign := change_sign(context.message, numeral.span)):
                value = to_decimal(held) + sign * value
            yield self._mention(numeral.span, value, fit, context)

    def _mention(self, span: Span, value: Decimal, fit: float, context: Context) -> Mention:
        try:
            return Mention(span, (self.canonical(str(value), context.setting),), fit)
        except ValueError:
            return self.refusal(span, "invalid_whole_number", fit)


class IntegerFinder(NumberFinder, Integer):
    def find(self, context: Context) -> Iterator[Mention]:
        counted = list(super().find(context))
        group = self._adults_and_children(context) or listed_party(self, context)
        if group := group or listed_children(self, context):
            # A group that lists its members covers their numbers, but a stated total outranks it.
            counted = [mention for mention in counted if not overlap(mention.span, group.span)]
            if not any(
                mention.fit >= Fit.NAMED or mention.values == group.values for mention in counted
            ):
                counted.append(group)
        is_asked = context.setting.asking == self.name
        if not any(mention.fit or is_asked for mention in counted):
            counted += implied_counts(self, context)
        yield from sorted(counted, key=lambda mention: mention.span)

    def _adults_and_children(self, context: Context) -> Mention | None:
        """Adds up "2 adults and 2 kids", where no slot counts children apart."""
        if not self.cues.means("people") or "adult" in self.cues.own:
            return None
        if any(other.cues.means("children") for other in context.among):
            return None
        message, total, spans, kinds = context.message, Decimal(0), [], set()
        children = message.lexicon.synonyms.get("child", frozenset())
        for numeral in free_numerals(context):
            unit = unit_after(message, numeral.span)
            term = message.terms[unit[0]] if unit else ""
            if term == "adult" or term in children:
                total += numeral.value
                spans.append(message.cover(message.indexes(numeral.span)[0], unit[0] + 1))
                kinds.add(term)
        if "adult" not in kinds or not len(kinds) == len(spans) > 1:
            return None
        return Mention((spans[0][0], spans[-1][1]), (int(total),), Fit.NAMED)
