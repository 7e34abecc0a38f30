"""The types `number` and `integer`."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation
from typing import Any

from handrail.slots.readings import Setting, Span, overlap
from handrail.slots.types.base import Context, Fit, Mention, plain_spaces
from handrail.slots.types.counting import (
    change_sign,
    fit_of,
    free_numerals,
    implied_counts,
    listed_children,
    listed_party,
    unit_after,
)
from handrail.slots.types.ranged import Ranged
from handrail.slots.values import Json


def to_decimal(value: Json) -> Decimal:
    try:
        number = Decimal(str(value))
    except InvalidOperation:
        raise ValueError(f"{value!r} is not a number.") from None
    if not number.is_finite() or abs(number.adjusted()) > 20:
        raise ValueError(f"{value!r} is not a usable number.")
    return number


class Number(Ranged):
    form = "a number"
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

    def canonical(self, value: Json, setting: Setting) -> Json:
        number = to_decimal(value)
        return int(number) if number == int(number) else float(number)

    def python(self, value: Json) -> Any:
        return value

    def show(self, value: Json, setting: Setting) -> str:
        # Years and short references are written without a separator.
        if isinstance(value, int) and abs(value) < 10_000:
            return str(value)
        from babel.numbers import format_decimal

        number = to_decimal(value)
        return plain_spaces(
            format_decimal(number, locale=setting.locale, decimal_quantization=False)
        )

    def describe(self, setting: Setting) -> str:
        return self.slot.type + self.limits(setting)

    def examples(self, setting: Setting) -> list[str]:
        low = int(to_decimal(self.slot.min or 0))
        return [str(value) for value in self.valid([2, 3, 4, low + 1, low + 2], setting)]


class Integer(Number):
    form = "a whole number"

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

    def canonical(self, value: Json, setting: Setting) -> Json:
        number = super().canonical(value, setting)
        if not isinstance(number, int):
            raise ValueError(f"{value!r} is not a whole number.")
        return number

    def problem(self, value: Json, setting: Setting) -> str | None:
        # Integers nearly always count things, so only an explicit `min` allows negatives.
        if self.slot.min is None and self.python(value) < 0:
            return self.sentence(self.too_low, min=0)
        return super().problem(value, setting)
