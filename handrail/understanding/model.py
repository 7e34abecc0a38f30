"""Calls a chat model for a validated object, within a time limit."""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from handrail.errors import HandrailError, InputError
from handrail.tools import background

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

Output = TypeVar("Output", bound=BaseModel)
Prompt = Sequence[tuple[str, str]]
DEFAULT_TIMEOUT = 30.0
MAX_TOKENS = 400
_REFUSED_FORMAT = (400, 422, 500, 501)


class ModelError(HandrailError):
    """The model gave nothing usable. The turn goes on in embedded mode."""


def _connect(name: str, timeout: float) -> "BaseChatModel":
    from langchain.chat_models import init_chat_model

    options: dict[str, Any] = {"timeout": timeout, "max_retries": 0}
    if name.startswith("openai:"):
        # Some names would switch to the Responses API, which compatible servers lack.
        options["use_responses_api"] = False
    if not re.search(r"(^|:)(o\d|gpt-[5-9])", name):
        # Reasoning models refuse a temperature, and spend tokens on thinking.
        options |= {"temperature": 0, "max_tokens": MAX_TOKENS}
    try:
        chat: BaseChatModel = init_chat_model(name, **options)
    except Exception as error:
        raise InputError(
            f"The model {name!r} cannot be set up: {str(error).splitlines()[0]} Name it as "
            "provider:model, such as openai:gpt-4.1-mini, and set that provider's key."
        ) from None
    return chat


class Model:
    def __init__(self, chat: "BaseChatModel | str", timeout: float = DEFAULT_TIMEOUT) -> None:
        self._chat = _connect(chat, timeout) if isinstance(chat, str) else chat
        self._timeout = timeout
        self._bound: dict[type[BaseModel], Any] = {}
        # Servers differ in how they take a schema. The first way that works is kept.
        self._ways: list[Callable[[Prompt, type[BaseModel]], Any]] = [self._structured, self._plain]
        if hasattr(self._chat, "openai_api_base"):
            self._ways.insert(1, self._json_object)

    def _structured(self, prompt: Prompt, schema: type[BaseModel]) -> Any:
        if schema not in self._bound:
            self._bound[schema] = self._chat.with_structured_output(schema, include_raw=True)
        answer = self._bound[schema].invoke(prompt)
        return answer["raw"], answer["parsed"]

    def _json_object(self, prompt: Prompt, schema: type[BaseModel]) -> Any:
        wanted = {"type": "json_object", "schema": schema.model_json_schema()}
        return self._chat.invoke(prompt, extra_body={"response_format": wanted}), None

    def _plain(self, prompt: Prompt, schema: type[BaseModel]) -> Any:
        return self._chat.invoke(prompt), None

    def _call(self, prompt: Prompt, schema: type[BaseModel]) -> Any:
        for way in (ways := list(self._ways)):
            try:
                answer = way(prompt, schema)
            except Exception as error:
                unsupported = isinstance(error, NotImplementedError)
                if way == ways[-1] or not (
                    unsupported or getattr(error, "status_code", None) in _REFUSED_FORMAT
                ):
                    raise
                if not unsupported and not re.search("format|schema|tool|function", str(error)):
                    raise
            else:
                self._ways = ways[ways.index(way) :]
                return answer
        raise AssertionError("the last way returns or raises")

    def ask(self, prompt: Prompt, schema: type[Output]) -> tuple[Output, dict[str, int]]:
        """The object, and the tokens that it took. Raises ModelError."""
        future = background.start(self._call, {"prompt": prompt, "schema": schema})
        if not wait([future], self._timeout).done:
            raise ModelError(f"The model gave no answer in {self._timeout:g} s.")
        try:
            message, parsed = future.result()
            if not isinstance(parsed, schema):
                text = message.text
                parsed = schema.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
        except ValidationError:
            raise ModelError("The model's output does not fit the schema.") from None
        except Exception as error:
            cause = str(error).splitlines()[0][:200] if str(error) else ""
            raise ModelError(f"The model failed: {type(error).__name__}: {cause}") from None
        usage = message.usage_metadata or {}
        return parsed, {name: usage.get(name, 0) for name in ("input_tokens", "output_tokens")}
