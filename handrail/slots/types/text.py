"""The type `text`."""

from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


class Text(SlotType):
    def canonical(self, value: Json, setting: Setting) -> Json:
        if value is None or isinstance(value, list | dict) or not str(value).strip():
            raise ValueError(f"{value!r} is not a text.")
        return str(value).strip()

    def hint(self, setting: Setting) -> str:
        return ""

    def examples(self, setting: Setting) -> list[str]:
        return ["Maple Grove", "Blue Harbor", "Silver Lake"]
