"""Sets up a provider's LangChain client from a model's name, by what its profile allows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from handrail.errors import InputError

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

RECOMMENDED = "openai:gpt-5.4-mini"
REPLY_TOKENS = 1_500
THINKING_TOKENS = 16_000
"""Providers count thinking against the same cap as the reply."""
_CAPS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
_LISTING_SECONDS = 2.0
_llama_cpp_at: dict[str, bool] = {}


def provider(chat: "BaseChatModel") -> str | None:
    """Whose protocol it speaks. Many vendors' clients derive from OpenAI's."""
    packages = {kind.__module__.partition(".")[0] for kind in type(chat).__mro__}
    known = ("openai", "anthropic", "google_genai", "ollama")
    return next((name for name in known if f"langchain_{name}" in packages), None)


def profile(chat: "BaseChatModel") -> Mapping[str, Any]:
    return getattr(chat, "profile", None) or {}


def _is_compatible_server(chat: Any) -> bool:
    """It has OpenAI's API, and is neither OpenAI nor known to serve one of its models."""
    return (
        type(chat).__name__ == "ChatOpenAI"
        and not profile(chat)
        and chat.root_client is not None
        and chat.root_client.base_url.host != "api.openai.com"
    )


def is_llama_cpp(chat: Any) -> bool:
    """Its list of models says so. A server is asked until it has answered once."""
    import openai

    if not _is_compatible_server(chat):
        return False
    address = str(chat.root_client.base_url)
    if address not in _llama_cpp_at:
        brief = chat.root_client.with_options(timeout=_LISTING_SECONDS, max_retries=0)
        with suppress(openai.APIConnectionError):
            try:
                _llama_cpp_at[address] = '"llamacpp"' in brief.models.with_raw_response.list().text
            except openai.APIStatusError as error:
                # llama.cpp answers 503 while it loads the model.
                if error.status_code != 503:
                    _llama_cpp_at[address] = False
    return _llama_cpp_at.get(address, False)


@dataclass(frozen=True)
class Tuning:
    """What Handrail adds to a request. With no profile, it is learned from the server's replies."""

    temperature: float | None = None
    cap: int | None = None
    cap_names: tuple[str, ...] = ("max_tokens",)
    """The names still to try for the cap."""
    responses_api: bool = False

    def remedies(self) -> dict[str, "Tuning"]:
        """For what a refusal may name, the tuning to try next."""
        found = {}
        if self.temperature is not None:
            found["temperature"] = replace(self, temperature=None)
        if self.cap:
            names = self.cap_names[1:]
            pattern = "max_?(completion_|output_?|new_)?tokens|in the completion"
            found[pattern] = replace(self, cap=self.cap if names else None, cap_names=names)
        if not self.responses_api:
            found["v1/responses"] = replace(self, responses_api=True)
        return found

    def with_room(self) -> "Tuning":
        return replace(self, cap=self.cap and max(self.cap, THINKING_TOKENS))


class Clients:
    """One model's clients, one for each tuning. The user's options override every tuning."""

    def __init__(self, name: str, options: Mapping[str, Any], timeout: float, context: int) -> None:
        self._name, self._options, self._timeout, self._context = name, options, timeout, context
        self._built: dict[Tuning, BaseChatModel] = {}
        # Only a client knows its provider and profile.
        self._bare = self._build({})

    def first_tuning(self) -> Tuning:
        able = profile(self._bare)
        thinks = able.get("reasoning_output", False)
        # A model whose thinking can be set to "none" takes a temperature only then.
        takes_temperature = able.get("temperature", not thinks) and "none" not in able.get(
            "reasoning_effort_levels", ()
        )
        cap = THINKING_TOKENS if thinks else REPLY_TOKENS
        names: tuple[str, ...] = ("max_tokens",)
        if provider(self._bare) == "openai":
            names = ("max_completion_tokens", "max_tokens")
            if _is_compatible_server(self._bare):
                # Many of these ignore the newer name, and would have no cap at all.
                names = names[::-1]
        return Tuning(
            0 if takes_temperature and "temperature" not in self._options else None,
            None if self._is_capped_by_user() else min(cap, able.get("max_output_tokens") or cap),
            names,
        )

    def _is_capped_by_user(self) -> bool:
        return any(name in self._options for name in _CAPS)

    def tuned(self, tuning: Tuning) -> "BaseChatModel":
        if tuning not in self._built:
            self._built[tuning] = self._build(self._settings(tuning))
        return self._built[tuning]

    def _settings(self, tuning: Tuning) -> dict[str, Any]:
        settings: dict[str, Any] = {"temperature": tuning.temperature}
        if provider(self._bare) == "ollama":
            # Its client drops the usual names, and its server cuts a long prompt in silence.
            window = self._context + (tuning.cap or THINKING_TOKENS)
            limits = {"num_predict": tuning.cap, "num_ctx": window}
            return settings | limits | {"client_kwargs": {"timeout": self._timeout}}
        # Retries are made above the client, where the time that is left is known.
        settings |= {"max_tokens": tuning.cap, "timeout": self._timeout, "max_retries": 0}
        if provider(self._bare) == "google_genai":
            # It counts attempts. Over gRPC, version 3 tries an unreachable server for ten minutes.
            has_grpc = "transport" in type(self._bare).model_fields
            settings |= {"max_retries": 1, "transport": "rest" if has_grpc else None}
        if type(self._bare).__name__ == "ChatOpenAI":
            # Some names would switch to the Responses API, which compatible servers lack.
            settings["use_responses_api"] = tuning.responses_api
        responses_api = tuning.responses_api or self._options.get("use_responses_api")
        old_name = tuning.cap and tuning.cap_names[0] == "max_tokens" and not responses_api
        if provider(self._bare) == "openai" and old_name:
            # The client would rename it.
            settings |= {"max_tokens": None, "extra_body": {"max_tokens": tuning.cap}}
        return settings

    def _build(self, settings: dict[str, Any]) -> "BaseChatModel":
        from langchain.chat_models import init_chat_model

        for name, value in self._options.items():
            both = isinstance(value, dict) and name in settings
            settings[name] = (settings[name] or {}) | value if both else value
        given = {name: value for name, value in settings.items() if value is not None}
        try:
            chat: BaseChatModel = init_chat_model(self._name, **given)
        except Exception as error:
            raise InputError(f"The model {self._name!r} cannot be set up. {_fix(error)}") from None
        return chat


def _fix(error: Exception) -> str:
    cause = str(error).partition("\n")[0]
    if isinstance(error, ImportError):
        # LangChain's own words name the command that installs the client.
        return f"{cause.rstrip('.')}."
    if isinstance(error, ValidationError):
        # Its text would quote the options, and a key can be among them.
        problem = error.errors()[0]
        cause = ": ".join([*map(str, problem["loc"][:1]), problem["msg"]])
    return (
        f"{cause.rstrip('.')}. Name it as provider:model, such as {RECOMMENDED}, set that "
        "provider's key, and check HANDRAIL_MODEL_OPTIONS if you set it."
    )
