"""The type `money`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from handrail.errors import suggest
from handrail.slots.definition import Slot
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.scan.numbers import Numeral, runs, sums
from handrail.slots.types.base import Context, Fit, Mention, plain_spaces
from handrail.slots.types.counting import fit_of, free_numerals
from handrail.slots.types.number import to_decimal
from handrail.slots.types.ranged import Ranged
from handrail.slots.values import Json


@cache
def _local_currency(locale: str) -> str:
    from babel import Locale
    from babel.numbers import get_territory_currencies

    return str(next(iter(get_territory_currencies(Locale.parse(locale).territory or "US")), "USD"))


@cache
def _smallest_coin(currency: str) -> Decimal:
    from babel.numbers import get_currency_precision

    return Decimal(1).scaleb(-get_currency_precision(currency))


class Money(Ranged):
    takes = ("min", "max", "currency")
    nouns = "amount"
    question = "much"
    form = "an amount such as 20 or 19.99"

    def __init__(self, name: str, slot: Slot, lexicon: Lexicon) -> None:
        if slot.currency is not None:
            from babel.core import get_global

            if slot.currency not in (known := get_global("all_currencies")):
                self.name = name
                message = f"{slot.currency!r} is no currency code. {suggest(slot.currency, known)}"
                raise self.error("currency", message)
        super().__init__(name, slot, lexicon)

    def _currency(self, setting: Setting) -> str:
        return self.slot.currency or _local_currency(setting.home or setting.locale)

    def find(self, context: Context) -> Iterator[Mention]:
        message, setting = context.message, context.setting
        currency, found = self._currency(setting), []
        for amount in message.scan(sums, setting.locale):
            if amount.currencies and currency not in amount.currencies:
                found.append(
                    self.refusal(amount.span, "invalid_currency", Fit.CLEAR, currency=currency)
                )
            else:
                found.append(self._mention(amount.span, [amount.value], Fit.CLEAR, setting))
        for numeral in free_numerals(context):
            if (fit := fit_of(self, context, numeral.span)) is not None:
                fit = max(fit, Fit.LIKELY) if self._is_paid(message, numeral) else fit
                found.append(self._mention(numeral.span, [numeral.value], fit, setting))
        for run in message.scan(runs):
            # "Twelve fifty" is 12.50 or 1,250.
            if re.fullmatch(
                r"\d\d? \d\d", " ".join(message.words[slice(*message.indexes(run.span))])
            ):
                both = [Decimal(run.digits) / 100, Decimal(run.digits)]
                tail = next((m for m in found if m.span[0] < run.span[1] <= m.span[1]), None)
                if message.is_only((run.span[0], (tail or run).span[1])):
                    span = run.span[0], (tail or run).span[1]
                    found = [self._mention(span, both, tail.fit if tail else Fit.BARE, setting)]
        yield from sorted(found, key=lambda mention: mention.span)

    def _is_paid(self, message: Message, numeral: Numeral) -> bool:
        """Whether a number is the object of a verb of paying: "send Bob 20"."""
        clause = message.clause_before(message.indexes(numeral.span)[0], limit=4)
        if not self.lexicon["paying"].within(clause) or numeral.value >= 10**6:
            return False
        return clause[-1] not in ("to", "from", "on", "in", "by") and not {
            "account",
            "card",
            "number",
        } & set(clause)

    def _mention(self, span: Span, amounts: list[Decimal], fit: float, setting: Setting) -> Mention:
        try:
            return Mention(span, tuple(self.canonical(str(a), setting) for a in amounts), fit)
        except ValueError:
            return self.refusal(span, "invalid_amount", fit)

    def canonical(self, value: Json, setting: Setting) -> Json:
        # Arithmetic on floats in a tool leaves dust far below any coin.
        amount = to_decimal(round(value, 8) if isinstance(value, float) else value)
        rounded = amount.quantize(_smallest_coin(self._currency(setting)))
        if rounded != amount:
            raise ValueError(f"{value!r} has too many decimal places.")
        return str(rounded)

    def problem(self, value: Json, setting: Setting) -> str | None:
        if self.slot.min is None and self.python(value) < 0:
            return self.sentence("invalid_amount")
        return super().problem(value, setting)

    def python(self, value: Json) -> Decimal:
        return Decimal(str(value))

    def show(self, value: Json, setting: Setting) -> str:
        from babel.numbers import format_currency

        currency = self._currency(setting)
        return plain_spaces(format_currency(self.python(value), currency, locale=setting.locale))

    def describe(self, setting: Setting) -> str:
        return f"amount in {self._currency(setting)}, as 20.50{self.limits(setting)}"

    def examples(self, setting: Setting) -> list[str]:
        low, currency = int(to_decimal(self.slot.min or 0)), self._currency(setting)
        amounts = [self.canonical(n, setting) for n in (20, 35, 50, low + 1, low + 2)]
        form = "${}" if currency == "USD" else f"{{}} {currency}"
        return [form.format(amount) for amount in self.valid(amounts, setting)]
