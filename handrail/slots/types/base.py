"""What every slot type provides."""

from abc import ABC, abstractmethod
from typing import ClassVar

from handrail.language import Language, in_words
from handrail.slots.definition import Slot, SlotError
from handrail.slots.readings import Setting
from handrail.slots.values import Json


class SlotType(ABC):
    """One slot's behaviour. The constructor raises `SlotError` for a wrong definition."""

    takes: ClassVar[tuple[str, ...]] = ()  # the options that the type allows
    needs: ClassVar[tuple[str, ...]] = ()
    has_parts: ClassVar[bool] = False  # its only `problem` is that parts are still to come

    def __init__(self, name: str, slot: Slot, language: Language, locale: str) -> None:
        self.name = name
        self.slot = slot
        self.language, self.locale = language, locale
        self.label = slot.label or in_words(name)
        """The words by which a customer may refer to it."""
        self.called = self.label
        """What sentences call it, which is never a name that only its author would know."""

    @abstractmethod
    def canonical(self, value: Json, setting: Setting) -> Json:
        """The canonical form of a value that is nearly in it. Raises `ValueError` otherwise."""

    def problem(self, value: Json, setting: Setting) -> str | None:
        """The sentence that refuses a canonical value, if the slot's options rule it out."""
        return None

    def show(self, value: Json, setting: Setting) -> str:
        return str(value)

    def python(self, value: Json) -> object:
        return value

    def hint(self, setting: Setting) -> str:
        examples = self.examples(setting)
        return self.sentence("hint_example", example=examples[0]) if examples else ""

    def describe(self, setting: Setting) -> str:
        return self.slot.type

    @abstractmethod
    def examples(self, setting: Setting) -> list[str]:
        """Distinct valid answers, as a customer would type them."""

    def sentence(self, name: str, /, **fields: object) -> str:
        return self.language.sentence(name, label=self.called, **fields)

    def not_a_value(self, setting: Setting) -> str:
        return self.sentence("invalid_value")

    def error(self, field: str, message: str) -> SlotError:
        return SlotError(self.name, field, message)


def plain_spaces(text: str) -> str:
    """Babel uses no-break spaces, which terminals and speech engines mishandle."""
    return " ".join(text.split())
