"""The `min` and `max` of ordered types."""

from abc import abstractmethod
from datetime import UTC, datetime
from typing import Any, ClassVar

from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


class Ranged(SlotType):
    takes: ClassVar[tuple[str, ...]] = ("min", "max")
    form: ClassVar[str]  # how to write a bound, for error messages
    too_low: ClassVar[str] = "invalid_too_low"
    too_high: ClassVar[str] = "invalid_too_high"

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        super().__init__(name, slot, language, locale)
        setting = Setting(datetime.now(UTC), locale)
        for field, bound in (("min", slot.min), ("max", slot.max)):
            try:
                if bound is not None:
                    self.canonical(bound, setting)
            except ValueError:
                raise self.error(field, f"`{field}` must be {self.form}, not {bound!r}.") from None
        if self.is_reversed(setting):
            raise self.error("min", f"`min` ({slot.min}) is above `max` ({slot.max}).")

    @abstractmethod
    def python(self, value: Json) -> Any: ...

    def bounds(self, setting: Setting) -> tuple[Json, Json]:
        low, high = self.slot.min, self.slot.max
        return (
            None if low is None else self.canonical(low, setting),
            None if high is None else self.canonical(high, setting),
        )

    def is_reversed(self, setting: Setting) -> bool:
        low, high = self.bounds(setting)
        return low is not None and high is not None and self.python(low) > self.python(high)

    def problem(self, value: Json, setting: Setting) -> str | None:
        low, high = self.bounds(setting)
        if low is not None and self.python(value) < self.python(low):
            return self.sentence(self.too_low, min=self.show(low, setting))
        if high is not None and self.python(value) > self.python(high):
            return self.sentence(self.too_high, max=self.show(high, setting))
        return None

    def hint(self, setting: Setting) -> str:
        return self.range_sentence("hint_range", setting) or super().hint(setting)

    def range_sentence(self, name: str, setting: Setting) -> str | None:
        low, high = self.bounds(setting)
        if low is None or high is None:
            return None
        return self.sentence(name, min=self.show(low, setting), max=self.show(high, setting))

    def limits(self, setting: Setting) -> str:
        """The range, for a prompt."""
        named = zip(("min", "max"), self.bounds(setting), strict=True)
        return "".join(f", {field} {bound}" for field, bound in named if bound is not None)

    def valid(self, values: list[Json], setting: Setting) -> list[Json]:
        """The values that are in range, then the bounds, which always are."""
        bounds = [bound for bound in self.bounds(setting) if bound is not None]
        fitting = [value for value in values + bounds if not self.problem(value, setting)]
        return list(dict.fromkeys(fitting))
