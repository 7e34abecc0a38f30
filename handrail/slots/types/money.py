"""The type `money`."""

from decimal import Decimal
from functools import cache

from handrail.errors import suggest
from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import Setting
from handrail.slots.types.base import plain_spaces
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
    form = "an amount such as 20 or 19.99"

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        if slot.currency is not None:
            from babel.core import get_global

            if slot.currency not in (known := get_global("all_currencies")):
                self.name = name
                message = f"{slot.currency!r} is no currency code. {suggest(slot.currency, known)}"
                raise self.error("currency", message)
        super().__init__(name, slot, language, locale)

    def _currency(self, setting: Setting) -> str:
        return self.slot.currency or _local_currency(setting.home or setting.locale)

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
