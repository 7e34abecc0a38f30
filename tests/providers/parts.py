"""A schema with all that some provider refuses: defaults, bounds, references and open objects."""

from typing import Literal

from pydantic import BaseModel, Field, field_validator

from tests.providers.standins import REPLY

PROMPT = [("system", "Reply in JSON."), ("user", "a table for 4")]


class Command(BaseModel):
    do: Literal["set", "start"]
    name: str = ""
    value: str = Field("", max_length=200)
    quote: str | None = None

    @field_validator("value", mode="before")
    @classmethod
    def as_text(cls, value):
        return str(value)


class Reading(BaseModel):
    commands: list[Command] = Field(default=[], max_length=8)
    language: str = "en"


RIGHT = Reading.model_validate(REPLY)


def read(model):
    return model.ask(PROMPT, Reading)[0]
