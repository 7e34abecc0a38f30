"""The type `choice`."""

from handrail.slots.readings import Setting
from handrail.slots.types.catalogue import Listed
from handrail.slots.values import Json


class Choice(Listed):
    takes = ("options", "many", "take_sole")

    def canonical(self, value: Json, setting: Setting) -> Json:
        if not self.slot.many:
            return self.value_of(value, setting)
        values = value if isinstance(value, list) else [value]
        return list(dict.fromkeys(self.value_of(one, setting) for one in values))

    def show(self, value: Json, setting: Setting) -> str:
        values = value if isinstance(value, list) else [value]
        return self.join([self.label_of(one, setting) for one in values])

    def describe(self, setting: Setting) -> str:
        return "a JSON array of all the wanted options' values" if self.slot.many else "one option"

    def examples(self, setting: Setting) -> list[str]:
        return [entry.label for entry in self.catalogue(setting).entries]
