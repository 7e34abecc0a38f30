"""A slot as an agent declares it."""

from collections.abc import Mapping
from datetime import date
from difflib import get_close_matches
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, field_validator, model_validator

from handrail.errors import DefinitionError
from handrail.language.translated import Text

MAX_ENTRIES = 100
About = Literal[
    "start", "end", "past", "future", "birth", "people", "children", "given_name", "family_name",
    "person", "place", "thing", "prose", "consent",
]  # fmt: skip


class SlotError(DefinitionError):
    """A slot's definition is wrong. `field` is the key at fault, where there is one."""

    def __init__(self, slot: str, field: str | None, message: str) -> None:
        super().__init__(f"Slot {slot!r}: {message}")
        self.slot = slot
        self.field = field
        self.message = message


class Option(BaseModel):
    """One entry of a `choice` or of a catalogue. Any further keys are its record's fields."""

    model_config = ConfigDict(frozen=True, extra="allow")

    value: str | int | float = Field(description="What the slot holds and tools receive.")
    label: Text | None = Field(default=None, description="What the customer sees.")
    aliases: list[str] = Field(default=[], description="Other things that customers call it.")

    @model_validator(mode="after")
    def _has_no_slip(self) -> Self:
        for key in self.model_extra or ():
            if near := get_close_matches(key, ("label", "aliases"), n=1, cutoff=0.8):
                raise ValueError(f"An option has no key {key!r}. Did you mean {near[0]!r}?")
        return self


class Slot(BaseModel):
    """A typed value that a flow collects."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", validate_by_name=True, serialize_by_alias=True
    )

    type: str = Field(description="A built-in type, or the name of a function in tools.py.")
    ask: Text | None = Field(
        default=None, description="The question. Without it, only `set` fills."
    )
    rephrase: Text | None = Field(default=None, description="The question in other words.")
    why: Text | None = Field(default=None, description="The answer to 'why do you need that?'.")
    description: Text | None = Field(default=None, description="What the value means.")
    label: Text | None = Field(default=None, description="What to call the slot in sentences.")
    cues: list[str] = Field(default=[], description="Extra words that announce the value.")
    about: list[About] | About = Field(
        default=[], description="What the value is, where the slot's name does not show it."
    )
    secret: bool = Field(default=False, description="Lives for one turn and is never stored.")
    personal: bool = Field(default=False, description="Masked in exports and logs.")
    optional: bool = Field(default=False, description="The customer may leave it empty.")
    default: JsonValue = Field(default=None, description="The value where none is given.")
    validator: str | None = Field(
        default=None, alias="validate", description="A function in tools.py that checks the value."
    )
    min: int | float | str | None = Field(
        default=None, description="The lowest number, quantity, date ('today', '+1d') or time."
    )
    max: int | float | str | None = Field(
        default=None, description="The highest number, quantity, date ('+90d') or time."
    )
    currency: str | None = Field(
        default=None, description="For `money`: an ISO 4217 code. The locale's where absent."
    )
    pattern: str | None = Field(
        default=None, description="For `pattern`: a regular expression for the whole value."
    )
    options: list[str | int | float | Option] | str | None = Field(
        default=None,
        description="For `choice` and `items`: the entries, or a template that yields them.",
    )
    suggest: str | None = Field(
        default=None, description="For `time`: a {tool.field} with times to offer, once it has any."
    )
    many: bool = Field(default=False, description="For `choice`: several may be chosen.")
    take_sole: bool = Field(
        default=False, description="For `choice`: a sole option is taken and said, not asked for."
    )
    of: list[str] = Field(default=[], description="For `list`: the slots of one entry.")
    show: Text | None = Field(default=None, description="For `list`: the template of one entry.")

    @property
    def least(self) -> int:
        """For `list`: the fewest entries."""
        return 1 if self.min is None else int(self.min)

    @property
    def most(self) -> int:
        return MAX_ENTRIES if self.max is None else int(self.max)

    @model_validator(mode="before")
    @classmethod
    def _cards_are_secret(cls, data: Any) -> Any:
        if isinstance(data, Mapping) and data.get("type") == "card":
            return {**data, "secret": True}
        return data

    @field_validator("min", "max", "default", mode="before")
    @classmethod
    def _dates_as_text(cls, value: Any) -> Any:
        # YAML loaders turn an unquoted 2026-03-01 into a date.
        return value.isoformat() if isinstance(value, date) else value
