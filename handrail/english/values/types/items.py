"""Finds a value of the type `items`."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, pairwise, product

from handrail.english.values.accounting import wanted_of
from handrail.english.values.corrections import is_change_from, is_negated
from handrail.english.values.doubts import unexplained_words
from handrail.english.values.finder import Context, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.types.counting import change_sign, free_numerals, unit_after
from handrail.english.values.types.lines import MEASURES, Line, lines_of
from handrail.english.values.types.listed import ListedFinder
from handrail.slots.readings import overlap
from handrail.slots.types.items import Items
from handrail.slots.values import Json

_Basket = dict[str, int]


def _is_swap(message: Message) -> bool:
    """ "No, mugs" and "mugs instead" keep the quantity of the one entry that they replace."""
    is_marked = message.words[:2] == ("no", ",") or "instead" in message.words
    return (is_marked or message.has("repairs")) and not message.has("additions")


class ItemsFinder(ListedFinder, Items):
    nouns = "item quantity"
    question = "many"

    def find(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        held = self.python(setting.values.get(self.name))
        lines = lines_of(context, self.catalogue(setting))
        if not lines:
            yield from self._new_quantity(context, held)
            return
        lines, is_sure = self._meant(context, lines, held)
        if not lines:
            return
        if not message.has("additions"):
            # Of several entries that fit, the one in the basket is meant.
            lines = [
                replace(line, values=tuple(v for v in line.values if v in held) or line.values)
                for line in lines
            ]
        span = lines[0].span[0], max(line.span[1] for line in lines)
        fit = (
            Fit.CLEAR
            if any(line.values and line.quantity is not None for line in lines)
            else Fit.BARE
        )
        quantities = [line.quantity for line in lines if line.quantity is not None]
        if (
            not all(line.values for line in lines)
            or sum(len(line.values) > 1 for line in lines) > 1
        ):
            yield self.refusal(span, "invalid_item", fit, hint=self.hint(setting))
            return
        if any(number % 1 or number < 0 for number in quantities) or (
            quantities == [0] and not held
        ):
            yield self.refusal(span, "invalid_quantity", fit)
            return
        picks = product(*(line.values for line in lines))
        baskets = [
            self._apply(context, held, list(zip(lines, pick, strict=True))) for pick in picks
        ]
        if isinstance(baskets[0], str):
            item = self.label_of(baskets[0], setting)
            yield self.refusal(span, "invalid_no_quantity", Fit.LIKELY if held else fit, item=item)
        elif any(baskets) or held:
            values: list[Json] = [dict(one) for one in baskets if one and not isinstance(one, str)]
            yield Mention(span, tuple(values), Fit.NAMED, whole=True, unsure=not is_sure)

    def _meant(self, context: Context, lines: list[Line], held: _Basket) -> tuple[list[Line], bool]:
        """Leaves out what is only mentioned. A number that no line has taken is a doubt."""
        message = context.message
        if not context.is_wary or held:
            return lines, True
        wanted, _, is_sure = wanted_of(context, self, [line.span for line in lines])
        named = [line.values for line in lines]
        # One that is named twice is being corrected, which the rules see to.
        kept = [line for line in lines if line.span in wanted or named.count(line.values) > 1]
        is_left = any(
            not any(overlap(numeral.span, line.span) for line in lines)
            and all(message.words[at] in MEASURES for at in unit_after(message, numeral.span))
            for numeral in free_numerals(context)
        )
        ends = (message.indexes(line.span)[1] for line in lines)
        is_shared = any({"each", "per"} & {*message.words[end : end + 2]} for end in ends)
        is_shared = is_shared or (message.has("swaps") and not self._dropped(context, lines))
        is_shared = is_shared or ("a", "pair") in pairwise(message.words)  # of boots, or of mugs
        is_asked = context.setting.asking == self.name
        is_sure = is_sure and not (is_asked and self._lists_more(context, lines))
        is_alone = is_asked and len(context.among) == 1
        return kept, is_sure and not (
            is_shared or (is_left and is_alone) or len(set(named)) < len(named)
        )

    def _lists_more(self, context: Context, lines: list[Line]) -> bool:
        """Whether the list goes on to something that is not on offer: "and a bouncy castle"."""
        message, spans = context.message, [line.span for line in lines]
        unread = unexplained_words(context, self, spans)
        ends = (message.indexes(span)[1] for span in spans)
        return any(
            message.word(at) in ("and", "plus") and message.word(at + 1) in ("a", "an", "some")
            for end in ends
            if (at := end + (message.word(end) == ",")) + 2 in unread
        )

    def _dropped(self, context: Context, lines: list[Line]) -> list[Line]:
        """The lines that the customer takes off, or swaps for another."""
        message, deeds, dropped = context.message, self.deeds(context.setting), list[Line]()
        for earlier, line in zip([None, *lines], lines, strict=False):
            gap = message.between(earlier.span, line.span) if earlier else ()
            is_listed = (
                earlier in dropped and line.quantity is None and gap[:1] in (("and",), ("or",))
            )
            if is_negated(message, line.span, True, deeds) or (is_listed and len(gap) <= 2):
                dropped.append(line)
            elif earlier and gap in (("to",), ("for",), ("with",)) and message.has("changes"):
                dropped.append(earlier)
        return dropped

    def _apply(
        self, context: Context, held: _Basket, lines: list[tuple[Line, str]]
    ) -> _Basket | str:
        """The basket after the message, or else the entry that lacks a quantity."""
        message = context.message
        dropped = self._dropped(context, [line for line, _ in lines])
        # An entry that takes another's place keeps its quantity.
        swapped = next(
            (held[value] for line, value in lines if line in dropped and value in held), None
        )
        is_fresh = context.setting.asking == self.name and not (dropped or message.has("additions"))
        basket = {} if is_fresh else dict(held)
        # "5 mugs, not 3 mugs" takes back the old number, and not the mugs.
        for line, value in sorted(lines, key=lambda p: p[0] not in dropped or not p[0].quantity):
            first, end = message.indexes(line.span)
            words = {*message.clause_before(first, limit=3), *message.words[first:end]}
            quantity, had = int(line.quantity or 0), basket.get(value, 0)
            if line in dropped or {"fewer", "less"} & words:
                is_partial = quantity and (
                    line not in dropped or {"remove", "drop", "take"} & words
                )
                basket[value] = had - quantity if is_partial else 0
            elif line.quantity is not None:
                is_added = {"add", "more", "another", "extra", "additional"} & words
                basket[value] = had + quantity if is_added else quantity
            elif {"only", "just"} & words and value in held and len(lines) == 1:
                return {value: held[value]}
            elif len(held) == len(lines) == 1 and value not in held and _is_swap(message):
                return {value: sum(held.values())}
            elif known := held.get(value, swapped):
                basket[value] = known
            else:
                return value
        return {value: quantity for value, quantity in basket.items() if quantity > 0}

    def _new_quantity(self, context: Context, held: _Basket) -> Iterator[Mention]:
        """A quantity alone, as in "make it 30", can mean any entry in the basket."""
        message = context.message
        numerals = [
            numeral
            for numeral in islice(free_numerals(context), 4 if held else 0)
            if numeral.value > 0 and not numeral.value % 1
            if all(message.words[at] in MEASURES for at in unit_after(message, numeral.span))
        ]
        old = [numeral.value for numeral in numerals if is_negated(message, numeral.span)]
        old += [a.value for a, b in pairwise(numerals) if is_change_from(message, a.span, b.span)]
        entries = [value for value, quantity in held.items() if quantity in old] or list(held)
        for numeral in (numeral for numeral in numerals if numeral.value not in old):
            sign, number = change_sign(message, numeral.span), int(numeral.value)
            new = {value: held[value] + sign * number if sign else number for value in entries}
            values: list[Json] = [{**held, value: n} for value, n in new.items() if n > 0]
            is_marked = old or sign or unit_after(message, numeral.span)
            if values:
                yield Mention(numeral.span, tuple(values), Fit.LIKELY if is_marked else Fit.BARE)
