"""What a slot type needs beside its own behaviour, for its values to be found."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import ClassVar

from handrail.english.tokens import words_of
from handrail.english.values.cues import Cues
from handrail.english.values.lexicon import Lexicon, lexicon_of
from handrail.english.values.message import Message
from handrail.slots.readings import Setting, Span
from handrail.slots.types.base import SlotType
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
    instead_of: tuple[Span, ...] = ()  # the slot's other mentions, which the message takes back
    is_relative: bool = False  # it was worked out from another value


@dataclass(frozen=True)
class Context:
    message: Message
    setting: Setting
    among: Sequence["Finder"]
    is_request: bool = False  # the message came before any options were shown
    is_wary: bool = False  # the words around a mention must be accounted for


class Finder(SlotType):
    nouns: ClassVar[str] = ""  # what customers call any slot of the type
    question: ClassVar[str] = ""  # the word that asks for one, such as "when"
    shapeless: ClassVar[bool] = False  # any words could be its value

    @cached_property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self.language, self.locale)

    @cached_property
    def cues(self) -> Cues:
        return Cues(self.name, self.slot, self.lexicon, self.nouns)

    @cached_property
    def is_entity(self) -> bool:
        """Whether the slot holds the name of a place or thing."""
        return False

    @cached_property
    def is_prose(self) -> bool:
        """Whether the slot holds the customer's own account of something."""
        return False

    def deeds(self, setting: Setting) -> set[str]:
        """Of things to part with, what is done to them. "Cancel the lamp" then picks the lamp."""
        told = (*words_of(setting.purpose), *self.cues.prose)
        return {word for word in told if word in self.lexicon["partings"]}

    def all_but(self, context: Context, refused: Sequence[Mention]) -> Mention | None:
        """What is left to ask about, where an answer only rules values out."""
        return None

    @abstractmethod
    def find(self, context: Context) -> Iterable[Mention]:
        """Every possible mention, in order. Which slot gets it is decided elsewhere."""

    def starts_at(self, context: Context, at: int) -> bool:
        """Whether a value of this slot starts at a token, so that another's must end before it."""
        return any(m.fit and context.message.indexes(m.span)[0] == at for m in self.find(context))

    def remainder(self, context: Context, taken: Sequence[Span]) -> Mention | None:
        """For types with no shape of their own: the answer, given what other slots took."""
        return None

    def is_same(self, mention: Mention, value: Json) -> bool:
        """Whether a customer could be referring to a value that the slot holds."""
        return value in mention.values

    def refusal(self, span: Span, sentence: str, fit: float, **fields: object) -> Mention:
        return Mention(span, (), fit, self.sentence(sentence, **fields))
