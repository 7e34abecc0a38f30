"""The type `items`: quantities of catalogue entries."""

from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import Setting
from handrail.slots.types.catalogue import Listed
from handrail.slots.types.number import to_decimal
from handrail.slots.values import Json


class Items(Listed):
    takes = ("options", "min", "max")

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        super().__init__(name, slot, language, locale)
        for field, bound in (("min", slot.min), ("max", slot.max)):
            if bound is not None and (not isinstance(bound, int) or bound < 1):
                raise self.error(
                    field, f"`{field}` must be a quantity of 1 or more, not {bound!r}."
                )
        self._least, self._most = int(slot.min or 1), int(slot.max or 10**9)
        if self._least > self._most:
            raise self.error("min", f"`min` ({slot.min}) is above `max` ({slot.max}).")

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
        return 'the whole basket, as a JSON object {"option value": quantity}'

    def examples(self, setting: Setting) -> list[str]:
        entries = self.catalogue(setting).entries[:3]
        counts = range(self._least, min(self._least + 2, self._most) + 1)
        return [f"{count} of {entry.label}" for count in counts for entry in entries]
