"""The type `list`."""

from collections.abc import Mapping

from handrail.language import Language
from handrail.slots.definition import MAX_ENTRIES, Slot
from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


class Entries(SlotType):
    takes, needs = ("of", "show", "min", "max"), ("of",)
    parts: Mapping[str, SlotType]
    """All of the agent's slots, once they are built."""

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        super().__init__(name, slot, language, locale)
        bounds = [bound for bound in (slot.min, slot.max) if bound is not None]
        is_whole = all(isinstance(bound, int) for bound in bounds)
        if not (is_whole and 0 <= slot.least <= slot.most and 0 < slot.most <= MAX_ENTRIES):
            raise self.error("max", f"`min` and `max` count entries, up to {MAX_ENTRIES}.")
        if slot.secret or slot.default is not None:
            raise self.error("type", "A list can be no secret, and has no default.")

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
            raise ValueError(f"{value!r} is not a list of objects.")
        return [
            {part: entry[part] for part in self.slot.of if part in entry} for entry in _all(value)
        ]

    def show(self, value: Json, setting: Setting) -> str:
        return "; ".join(
            ", ".join(self.parts[p].show(v, setting) for p, v in entry.items() if v is not None)
            for entry in _all(value)
        )

    def python(self, value: Json) -> object:
        return [
            {p: None if v is None else self.parts[p].python(v) for p, v in entry.items()}
            for entry in _all(value)
        ]

    def hint(self, setting: Setting) -> str:
        return self.sentence("hint_boolean")

    def describe(self, setting: Setting) -> str:
        return (
            f"a JSON array of {self.slot.least} to {self.slot.most} objects with the keys "
            f"{', '.join(self.slot.of)}. To add, change or remove entries, set the whole array, "
            "leaving out a key whose value is not known yet. When it asks for another entry, yes "
            "and no answer that"
        )

    def examples(self, setting: Setting) -> list[str]:
        return []


def _all(value: Json) -> list[dict[str, Json]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []
