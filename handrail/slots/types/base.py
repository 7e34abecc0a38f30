"""What every slot type provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import ClassVar

from handrail.language import in_words
from handrail.slots.cues import Cues
from handrail.slots.definition import Slot, SlotError
from handrail.slots.lexicon import Lexicon
from handrail.slots.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.values import Json


class Fit(IntEnum):
    """How much a mention says about its slot by itself."""

    BARE = 0  # "4": it counts only where the slot was asked for, named or being corrected
    LIKELY = 1  # "for 4"
    CLEAR = 2  # "tomorrow", "$20"
    NAMED = 5  # "4 people"


@dataclass(frozen=True)
class Mention:
    """A stretch of a message that could be a slot's value. With no `values`, `problem` says why."""

    span: Span
    values: tuple[Json, ...]
    fit: float = Fit.CLEAR
    problem: str | None = None
    whole: bool = False  # it already takes account of any "not" and "instead of"
    unsure: bool = False  # even a single value is to be asked about


@dataclass(frozen=True)
class Context:
    message: Message
    setting: Setting
    among: Sequence["SlotType"]
    is_request: bool = False  # the message came before any options were shown


class SlotType(ABC):
    """One slot's behaviour. The constructor raises `SlotError` for a wrong definition."""

    takes: ClassVar[tuple[str, ...]] = ()  # the options that the type allows
    needs: ClassVar[tuple[str, ...]] = ()
    nouns: ClassVar[str] = ""  # what customers call any slot of the type
    question: ClassVar[str] = ""  # the word that asks for one, such as "when"
    shapeless: ClassVar[bool] = False  # any words could be its value
    has_parts: ClassVar[bool] = False  # its only `problem` is that parts are still to come

    def __init__(self, name: str, slot: Slot, lexicon: Lexicon) -> None:
        self.name = name
        self.slot = slot
        self.lexicon = lexicon
        self.label = slot.label or in_words(name)
        """The words by which a customer may refer to it."""
        self.called = self.label
        """What sentences call it, which is never a name that only its author would know."""

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.name, self.slot, self.lexicon, self.nouns)

    @abstractmethod
    def find(self, context: Context) -> Iterable[Mention]:
        """Every possible mention, in order. Which slot gets it is decided elsewhere."""

    def starts_at(self, context: Context, at: int) -> bool:
        """Whether a value of this slot starts at a token, so that another's must end before it."""
        return any(m.fit and context.message.indexes(m.span)[0] == at for m in self.find(context))

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        """For types with no shape of their own: the answer, given what other slots took."""
        return None

    @abstractmethod
    def canonical(self, value: Json, setting: Setting) -> Json:
        """The canonical form of a value that is nearly in it. Raises `ValueError` otherwise."""

    def problem(self, value: Json, setting: Setting) -> str | None:
        """The sentence that refuses a canonical value, if the slot's options rule it out."""
        return None

    def is_same(self, mention: Mention, value: Json) -> bool:
        """Whether a customer could be referring to a value that the slot holds."""
        return value in mention.values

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
        return self.lexicon.language.sentence(name, label=self.called, **fields)

    def not_a_value(self, setting: Setting) -> str:
        return self.sentence("invalid_value")

    def refusal(self, span: Span, sentence: str, fit: float, **fields: object) -> Mention:
        return Mention(span, (), fit, self.sentence(sentence, **fields))

    def error(self, field: str, message: str) -> SlotError:
        return SlotError(self.name, field, message)


def plain_spaces(text: str) -> str:
    """Babel uses no-break spaces, which terminals and speech engines mishandle."""
    return " ".join(text.split())
