"""Finds the object in a model's reply, wherever the model has put it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from handrail.understanding.model.clients import REPLY_TOKENS
from handrail.understanding.model.failures import ModelError

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage

Parsed = TypeVar("Parsed", bound=BaseModel)
_OPENING = re.compile(r'(\[\s*)?\{\s*["}]')
_THOUGHT = re.compile(
    # A server's template can supply the opening tag, and a cap can cut off the closing one.
    r"\s*<think(ing)?>.*?(</think(ing)?>|$)|(?!\s*[{`]).*?</think(ing)?>",
    re.DOTALL,
)


def _answer(message: "AIMessage") -> str:
    text = str(message.text)
    return text[thought.end() :] if (thought := _THOUGHT.match(text)) else text


def _is_cut_off(message: "AIMessage") -> bool:
    about = message.response_metadata
    reasons = {
        about.get(name) for name in ("finish_reason", "stop_reason", "done_reason", "status")
    }
    return bool(reasons & {"length", "max_tokens", "MAX_TOKENS", "incomplete"})


def needs_room(message: "AIMessage") -> bool:
    """It reached the cap with too little to show for it, so the tokens went on thinking."""
    return _is_cut_off(message) and len(_answer(message)) < REPLY_TOKENS


def _values(text: str) -> Iterator[Any]:
    """The JSON in a text, with None for any that is broken."""
    position = 0
    while opening := _OPENING.search(text, position):
        try:
            value, position = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
        except json.JSONDecodeError as error:
            value, position = None, max(error.pos, opening.end())
        yield value


def read(message: "AIMessage", schema: type[Parsed]) -> Parsed:
    calls = getattr(message, "tool_calls", ())
    # A client completes the arguments of a call that was cut off.
    values = [call["args"] for call in calls if not _is_cut_off(message)]
    values = values or list(_values(_answer(message)))
    fields = schema.model_fields.keys()
    # A model that writes several has drafted or quoted before it answers.
    fitting = [value for value in values if isinstance(value, dict) and value.keys() & fields]
    # What is left of a broken object is not the reply, though defaults would let it pass.
    if fitting or (values and None not in values):
        with suppress(ValidationError):
            return schema.model_validate((fitting or values)[-1])
    if _is_cut_off(message):
        raise ModelError("The model reached its cap on tokens before it finished its reply.")
    raise ModelError("The model's output does not fit the schema.")
