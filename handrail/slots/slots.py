"""An agent's slots: validating their values, and showing them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from typing import Generic

from handrail.language import Language
from handrail.slots import naming
from handrail.slots.definition import Slot, SlotError
from handrail.slots.readings import MASK, Setting
from handrail.slots.types import Kind, build
from handrail.slots.types.base import SlotType
from handrail.slots.types.catalogue import Entry, Listed
from handrail.slots.types.custom import Custom, guarded, to_json
from handrail.slots.types.entries import Entries
from handrail.slots.values import Json


class Slots(Generic[Kind]):
    def __init__(
        self,
        slots: Mapping[str, Slot],
        language: Language,
        functions: Mapping[str, Callable[..., object]],
        locale: str,
        classes: Mapping[type[SlotType], Callable[..., Kind]],
    ) -> None:
        self._locale = locale
        self._functions = functions = {name: guarded(name, f) for name, f in functions.items()}
        self._kinds = {
            name: build(name, slot, language, locale, functions, classes)
            for name, slot in slots.items()
        }
        for name, kind in self._kinds.items():
            kind.called = naming.called(name, slots, language)
            if isinstance(kind, Entries):
                kind.parts = self._kinds
        for kind in self._kinds.values():
            self._check_default(kind)

    def today(self) -> Setting:
        """For judging a definition, where there is no conversation."""
        return Setting(datetime.now(UTC), self._locale)

    def _check_default(self, kind: Kind) -> None:
        if kind.slot.default is None:
            return
        if kind.slot.secret:
            raise SlotError(kind.name, "default", "A secret slot cannot have a default.")
        setting = self.today()
        try:
            # Whether a date is in range depends on the day on which it is used.
            if kind.slot.type == "date":
                self._canonical(kind, kind.slot.default, setting)
            else:
                self.accept(kind.name, kind.slot.default, setting)
        except ValueError as error:
            raise SlotError(kind.name, "default", f"The default is not valid: {error}") from None

    def accept(self, slot: str, value: Json, setting: Setting) -> Json:
        """The canonical form of a value from `set`, `default` or a tool. Raises `ValueError`."""
        kind = self._kinds[slot]
        # Only a customer's parts are merged into what a slot holds.
        alone = replace(setting, values={}, begun={}) if kind.has_parts else setting
        value = self._canonical(kind, value, alone)
        if problem := kind.problem(value, setting):
            raise ValueError(problem)
        return value

    def _canonical(self, kind: Kind, value: Json, setting: Setting) -> Json:
        return kind.canonical(value, setting)

    def _checked(self, kind: SlotType, value: Json, setting: Setting) -> Json:
        if problem := kind.problem(value, setting):
            raise ValueError(problem)
        if kind.slot.validator is None:
            return value
        result = self._functions[kind.slot.validator](kind.python(value))
        if result is False:
            raise ValueError(kind.sentence("invalid_value"))
        if result is None or result is True:
            return value
        normalised = to_json(result)
        # A validator may rewrite a code into a form that the pattern would not match.
        is_free = isinstance(kind, Custom) or kind.slot.type == "pattern"
        return normalised if is_free else kind.canonical(normalised, setting)

    def show(self, slot: str, value: Json, setting: Setting) -> str:
        """A value as a person would write it. A secret is never shown."""
        kind = self._kinds[slot]
        return MASK if kind.slot.secret else kind.show(value, setting)

    def python(self, slot: str, value: Json) -> object:
        """A value as tools receive it."""
        return None if value is None else self._kinds[slot].python(value)

    def hint(self, slot: str, setting: Setting) -> str:
        """A sentence that helps after a miss, or an empty one."""
        return self._kinds[slot].hint(setting)

    def listing(self, slot: str, setting: Setting) -> str:
        """Options that fit no sentence: one a line, or a question that narrows them."""
        kind = self._kinds[slot]
        return kind.listing(setting) if isinstance(kind, Listed) else ""

    def is_custom(self, slot: str) -> bool:
        """Whether its type is a function of the agent's own."""
        return isinstance(self._kinds[slot], Custom)

    def has_records(self, slot: str, setting: Setting) -> bool:
        """Whether a slot's options have fields beside their values and labels."""
        kind = self._kinds[slot]
        return isinstance(kind, Listed) and kind.catalogue(setting).has_records

    def describe(self, slot: str, setting: Setting) -> str:
        """The type in a few words, for a model's prompt."""
        return self._kinds[slot].describe(setting)

    def options(self, slot: str, setting: Setting) -> dict[str, Json]:
        """The values of a `choice` or `items` slot by label, for matching by meaning."""
        return {entry.label: entry.value for entry in self.entries(slot, setting)}

    def entries(self, slot: str, setting: Setting) -> list[Entry]:
        kind = self._kinds[slot]
        return kind.catalogue(setting).entries if isinstance(kind, Listed) else []

    def is_option(self, slot: str, value: Json, setting: Setting) -> bool:
        kind = self._kinds[slot]
        return isinstance(kind, Listed) and kind.catalogue(setting).get(value) is not None

    def label(self, slot: str) -> str:
        return self._kinds[slot].label

    def called(self, slot: str) -> str:
        """What sentences call a slot."""
        return self._kinds[slot].called
