"""The type `pattern`: codes and reference numbers."""

import re
from functools import cached_property
from itertools import takewhile

from handrail.language import Language
from handrail.slots.definition import Slot
from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.types.matching import LONGEST, Expression
from handrail.slots.types.shapes import samples
from handrail.slots.values import Json


class Pattern(SlotType):
    takes = needs = ("pattern",)

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        super().__init__(name, slot, language, locale)
        try:
            self._pattern = Expression(slot.pattern or "")
        except (re.error, OverflowError) as error:
            raise self.error("pattern", f"`pattern` is no regular expression: {error}.") from None

    @cached_property
    def _samples(self) -> list[str]:
        return samples(self._pattern, 12)

    @cached_property
    def _prefix(self) -> str:
        columns = zip(*self._samples, strict=False) if len(self._samples) > 5 else iter(())
        shared = takewhile(lambda column: len(set(column)) == 1, columns)
        return "".join(column[0] for column in shared if column[0].isalpha())

    @cached_property
    def has_letters(self) -> bool:
        return not self._samples or any(map(str.isalpha, "".join(self._samples)))

    def _fitted(self, text: str) -> str | None:
        """The text in a form that matches: as typed, or with its case and separators put right."""
        if len(text) > LONGEST:
            return None
        bare = "".join(filter(str.isalnum, text))
        forms = [text, bare]
        # Customers leave out a prefix that every code shares, such as "ORD-".
        for filling in (bare, self._prefix + bare):
            for sample in self._samples:
                if sum(map(str.isalnum, sample)) == len(filling):
                    characters = iter(filling)
                    forms.append("".join(next(characters) if c.isalnum() else c for c in sample))
        cased = (one for form in dict.fromkeys(forms) for one in (form, form.upper(), form.lower()))
        return next((one for one in cased if one and self._pattern.fullmatch(one)), None)

    def _digit_count(self) -> str | None:
        match = re.fullmatch(r"\^?(?:\\d|\[0-9\])\{(\d+)\}\$?", self._pattern.pattern)
        return match[1] if match else None

    def _reason(self) -> str:
        if count := self._digit_count():
            return self.sentence("invalid_digits", count=count)
        return self.sentence("invalid_format")

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, str | int) or not (fitted := self._fitted(str(value).strip())):
            raise ValueError(self._reason())
        return fitted

    def hint(self, setting: Setting) -> str:
        if count := self._digit_count():
            return self.sentence("hint_digits", count=count)
        # A made-up example shows the shape of a code of one length, and of any other just noise.
        is_code = len({len(sample) for sample in self._samples}) == 1
        is_code = is_code and not re.search(r"[+*]|,\}", self._pattern.pattern)
        return super().hint(setting) if is_code else ""

    def describe(self, setting: Setting) -> str:
        count = self._digit_count()
        return f"{count} digits" if count else f"matching {self._pattern.pattern}"

    def examples(self, setting: Setting) -> list[str]:
        return samples(self._pattern, 200 if self.slot.validator else 3)
