"""Counts the calls and tokens of both arms that use a model, at the client."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.outputs import LLMResult
from openai import APIConnectionError, APIStatusError

_NOT_THE_MODELS_FAULT = (401, 403, 404, 429, 502, 503, 504)


class EndpointError(Exception):
    """The endpoint is at fault, so the conversation must not be scored."""


class Meter(BaseCallbackHandler):
    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        self.calls = self.input_tokens = self.output_tokens = 0
        self._fault: BaseException | None = None

    def on_llm_end(self, response: LLMResult, **kwargs: Any) -> None:
        usage = (response.llm_output or {}).get("token_usage") or {}
        self.calls += 1
        self.input_tokens += usage.get("prompt_tokens", 0)
        self.output_tokens += usage.get("completion_tokens", 0)

    def on_llm_error(self, error: BaseException, **kwargs: Any) -> None:
        self.calls += 1
        is_refused = (
            isinstance(error, APIStatusError) and error.status_code in _NOT_THE_MODELS_FAULT
        )
        if is_refused or isinstance(error, APIConnectionError):
            self._fault = error

    def check(self) -> None:
        """Handrail goes on without a model that fails, which must not pass for a run with one."""
        if self._fault:
            raise EndpointError(f"The model's endpoint failed: {self._fault}")
