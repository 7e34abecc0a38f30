"""The types `number` and `integer`."""

from decimal import Decimal, InvalidOperation
from typing import Any

from handrail.slots.readings import Setting
from handrail.slots.types.base import plain_spaces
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
