"""The type `items`: quantities of catalogue entries."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from handrail.slots.corrections import is_negated
from handrail.slots.definition import Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.readings import Setting, Span, overlap
from handrail.slots.scan.numbers import Numeral
from handrail.slots.types.base import Context, Fit, Mention
from handrail.slots.types.catalogue import Hit, Listed
from handrail.slots.types.counting import free_numerals, unit_after
from handrail.slots.types.number import to_decimal
from handrail.values import Json

_MEASURES = frozenset(
    "x * of the more extra additional fewer less your those unit units piece pieces pcs box boxes "
    "pack packs case cases bottle bottles bag bags copy copies order orders item items".split()
)
_LEADS = frozenset(
    "x * : = - ( , to times qty quantity is be should at just only make it that".split()
)
_ARTICLES = ("a", "an", "another")
_MOST_LINES = 50


@dataclass(frozen=True)
class Line:
    """One entry as the customer mentioned it."""

    span: Span
    values: tuple[str, ...]
    quantity: Decimal | None


class Items(Listed):
    takes = ("options", "min", "max")
    nouns = "item quantity"

    def __init__(self, name: str, slot: Slot, lexicon: Lexicon) -> None:
        super().__init__(name, slot, lexicon)
        for field, bound in (("min", slot.min), ("max", slot.max)):
            if bound is not None and (not isinstance(bound, int) or bound < 1):
                raise self.error(
                    field, f"`{field}` must be a quantity of 1 or more, not {bound!r}."
                )
        self._least, self._most = int(slot.min or 1), int(slot.max or 10**9)
        if self._least > self._most:
            raise self.error("min", f"`min` ({slot.min}) is above `max` ({slot.max}).")

    def find(self, context: Context) -> Iterator[Mention]:
        held = context.setting.values.get(self.name)
        basket = {k: int(str(n)) for k, n in held.items()} if isinstance(held, dict) else {}
        lines = self._lines(context)
        if not lines:
            yield from self._new_quantity(context, basket)
            return
        span = lines[0].span[0], lines[-1].span[1]
        if any(
            line.quantity is not None and (line.quantity % 1 or line.quantity < 0) for line in lines
        ):
            yield self.refusal(span, "invalid_quantity", Fit.CLEAR)
            return
        unclear = next((line for line in lines if len(line.values) > 1), None)
        picks = product(*(line.values if line is unclear else line.values[:1] for line in lines))
        if sum(len(line.values) > 1 for line in lines) > 1:
            yield self.refusal(span, "invalid_option", Fit.BARE, hint=self.hint(context.setting))
            return
        baskets = [
            self._apply(context, basket, list(zip(lines, pick, strict=True))) for pick in picks
        ]
        if isinstance(baskets[0], str):
            fit = Fit.CLEAR if any(line.quantity for line in lines) else Fit.BARE
            item = self.label_of(baskets[0], context.setting)
            yield self.refusal(span, "invalid_no_quantity", fit, item=item)
        elif any(baskets) or basket:
            values: list[Json] = [dict(one) for one in baskets if one and not isinstance(one, str)]
            yield Mention(span, tuple(values), Fit.NAMED, whole=True)

    def _lines(self, context: Context) -> list[Line]:
        message, catalogue = context.message, self.catalogue(context.setting)
        hits = [hit for hit in catalogue.hits(message) if self._is_entry(context, hit)][
            :_MOST_LINES
        ]
        if not hits:
            return []
        free = [n for n in free_numerals(context) if not any(overlap(n.span, h.span) for h in hits)]
        ends = {message.indexes(numeral.span)[1]: numeral for numeral in free}
        starts = {message.indexes(numeral.span)[0]: numeral for numeral in free}
        # In "apples 3 pears 2", every number follows its entry.
        trails = not self._before(context, hits[0], ends) and self._after(context, hits[-1], starts)
        held = context.setting.values.get(self.name)
        lines, used = [], set()
        for hit in hits:
            near = [self._before(context, hit, ends), self._after(context, hit, starts)]
            near = [n for n in (near[::-1] if trails else near) if n and n.span not in used]
            # "Change 3 apples to 5" gives the old quantity, then the new.
            is_change = (
                len(near) == 2 and message.between(hit.span, near[1].span) == ("to",)
                if near[1:] and near[1]
                else False
            )
            numeral = near[-1 if is_change else 0] if near else None
            spans = [hit.span] + ([numeral.span] if numeral else [])
            used.update(spans)
            values = tuple(str(entry.value) for entry in hit.entries)
            if isinstance(held, dict) and not message.has("additions"):
                values = tuple(value for value in values if value in held) or values
            if numeral or hit.complete or len(values) == 1:
                span = min(start for start, _ in spans), max(end for _, end in spans)
                lines.append(Line(span, values, numeral.value if numeral else None))
        return lines

    def _is_entry(self, context: Context, hit: Hit) -> bool:
        message = context.message
        first, end = message.indexes(hit.span)
        word, after = message.words[first], message.word(end)
        if end - first > 1 or not (self.lexicon.is_plain(word) or word.isdecimal()):
            return True
        # The letter of "3 of A", but not the article of "a box".
        is_last = not after.isalpha() or after in ("and", "please", "to", "x", "instead")
        is_proper = message.is_capital(first) and not message.opens_sentence(first) and word != "i"
        return len(word) == 1 and word.isalpha() and (is_last or is_proper)

    def _before(self, context: Context, hit: Hit, ends: dict[int, Numeral]) -> Numeral | None:
        message = context.message
        first = at = message.indexes(hit.span)[0]
        while at not in ends and at > first - 4 and message.word(at - 1) in _MEASURES:
            at -= 1
        if at in ends:
            return ends[at]
        if message.word(at - 1) in _ARTICLES or (message.word(at - 1) == "1" and at < first):
            return Numeral(message.cover(at - 1, at), Decimal(1))
        is_adjective = message.word(at - 1).isalpha() and not self.lexicon.is_plain(
            message.word(at - 1)
        )
        return ends.get(at - 1) if is_adjective and hit.complete else None

    def _after(self, context: Context, hit: Hit, starts: dict[int, Numeral]) -> Numeral | None:
        message = context.message
        end = at = message.indexes(hit.span)[1]
        while at not in starts and at < end + 4 and message.word(at) in _LEADS:
            at += 1
        numeral = starts.get(at)
        if numeral and message.word(end) == "," and message.word_after(numeral.span).isalpha():
            return numeral if message.word_after(numeral.span) in ("please", "units") else None
        return numeral

    def _apply(
        self, context: Context, held: dict[str, int], lines: list[tuple[Line, str]]
    ) -> dict[str, int] | str:
        """The basket after the message, or else the entry that lacks a quantity."""
        message = context.message
        is_replaced = context.setting.asking == self.name and not message.has("additions")
        dropped = [line for line, _ in lines if is_negated(message, line.span, removing=True)]
        swapped = next((held[v] for line, v in lines if line in dropped and v in held), None)
        for line, value in lines:
            # "Change A to B" keeps the quantity.
            if (
                len(lines) == 2
                and value in held
                and line is lines[0][0]
                and message.has("changes")
                and message.between(line.span, lines[1][0].span) in (("to",), ("for",), ("with",))
            ):
                dropped, swapped = [line], held[value]
        basket = {} if is_replaced and not dropped else dict(held)
        is_swap = len(dropped) < len(lines)
        for line, value in sorted(lines, key=lambda pair: pair[0] not in dropped):
            first, end = message.indexes(line.span)
            words = message.clause_before(first, limit=3) + message.words[first:end]
            quantity = None if line.quantity is None else int(line.quantity)
            if line in dropped or {"fewer", "less"} & set(words):
                is_partial = quantity is not None and not (
                    is_swap and line in dropped and self.lexicon["negations"].within(words)
                )
                basket[value] = basket.get(value, 0) - (quantity or 0) if is_partial else 0
            elif quantity is None:
                if {"only", "just"} & set(words) and value in held and len(lines) == 1:
                    return {value: held[value]}
                if (known := swapped or held.get(value)) is None:
                    return value
                basket[value] = known
            elif {"add", "more", "another", "extra", "additional"} & set(words):
                basket[value] = basket.get(value, 0) + quantity
            else:
                basket[value] = quantity
        return {value: quantity for value, quantity in basket.items() if quantity > 0}

    def _new_quantity(self, context: Context, basket: dict[str, int]) -> Iterator[Mention]:
        """ "Make it 30" names no entry, so it can mean any that is in the basket."""
        message = context.message
        numbers = [n for n in free_numerals(context) if n.value > 0 and not n.value % 1][:4]
        numbers = [
            n
            for n in numbers
            if all(message.words[at] in _MEASURES for at in unit_after(message, n.span))
        ]
        old = [n.value for n in numbers if is_negated(message, n.span)]
        entries = [value for value, quantity in basket.items() if quantity in old] or list(basket)
        for numeral in numbers:
            if entries and numeral.value not in old:
                is_more = message.word_after(numeral.span) == "more" or message.word_before(
                    numeral.span
                ) in ("add", "another")
                values: list[Json] = [
                    {**basket, value: int(numeral.value) + (basket[value] if is_more else 0)}
                    for value in entries
                ]
                yield Mention(
                    numeral.span, tuple(values), Fit.LIKELY if old or is_more else Fit.BARE
                )

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, dict) or not value:
            raise ValueError(f"{value!r} is not a mapping of options to quantities.")
        basket: dict[str, Json] = {}
        for name, quantity in value.items():
            number = to_decimal(quantity)
            if number % 1 or number < 1:
                raise ValueError(f"{quantity!r} is not a quantity.")
            basket[str(self.value_of(name, setting))] = int(number)
        return basket

    def problem(self, value: Json, setting: Setting) -> str | None:
        for name, quantity in self.python(value).items():
            item = self.label_of(name, setting)
            if quantity < self._least:
                return self.sentence("invalid_too_few", item=item, min=self._least)
            if quantity > self._most:
                return self.sentence("invalid_too_many", item=item, max=self._most)
        return None

    def python(self, value: Json) -> dict[str, int]:
        return {k: int(str(n)) for k, n in value.items()} if isinstance(value, dict) else {}

    def show(self, value: Json, setting: Setting) -> str:
        lines = self.python(value).items()
        return self.join([f"{count} × {self.label_of(name, setting)}" for name, count in lines])

    def describe(self, setting: Setting) -> str:
        return f"{{item: quantity}} of: {self.listing(setting)}"

    def examples(self, setting: Setting) -> list[str]:
        entries = self.catalogue(setting).entries[:3]
        counts = range(self._least, min(self._least + 2, self._most) + 1)
        return [f"{count} of {entry.label}" for count in counts for entry in entries]
