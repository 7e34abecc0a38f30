"""The type `boolean`."""

from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json

_SPELLINGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


class Boolean(SlotType):
    def canonical(self, value: Json, setting: Setting) -> Json:
        if (spelling := str(value).strip().lower()) not in _SPELLINGS:
            raise ValueError(f"{value!r} is neither true nor false.")
        return _SPELLINGS[spelling]

    def show(self, value: Json, setting: Setting) -> str:
        return self.sentence("shown_yes" if value else "shown_no")

    def hint(self, setting: Setting) -> str:
        return self.sentence("hint_boolean")

    def describe(self, setting: Setting) -> str:
        return "true or false"

    def examples(self, setting: Setting) -> list[str]:
        return ["yes", "no"]
