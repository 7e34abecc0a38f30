"""What a model replies. Anything of about the right shape is understood."""

import json
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field, model_validator

from handrail.machine.repairs import REPAIRS
from handrail.understanding.model import Prompt
from handrail.understanding.model.replies import Parsed

Consult = Callable[[str, Prompt, type[Parsed]], Parsed]
"""Calls the model for a purpose, and records that. Raises ModelError."""

DOINGS = (
    *("set", "start", "change", "yes", "no", "question", "clarify", "exit"),
    *(repair.name for repair in REPAIRS),
    *("chat", "other", "unclear"),
)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _bounded(**bounds: Any) -> Any:
    """For a server's grammar, so that a small model cannot ramble. It is not validated."""
    return Field(json_schema_extra=bounds)


Short = Annotated[str, BeforeValidator(_as_text), _bounded(maxLength=80)]
Long = Annotated[str, BeforeValidator(_as_text), _bounded(maxLength=600)]


class Lenient(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data


class Proposed(Lenient):
    do: Annotated[str, _bounded(enum=list(DOINGS))]
    name: Short = ""
    value: Long = ""
    quote: Long = ""
    options: Annotated[list[Short], _bounded(maxItems=6)] = []


class Commands(Lenient):
    commands: Annotated[list[Proposed], _bounded(maxItems=12)]
    language: Short = ""


class Worded(Lenient):
    answer: Long = ""
    excerpts: Annotated[list[int], _bounded(maxItems=6)] = []
    sums: Annotated[list[Short], _bounded(maxItems=6)] = []
