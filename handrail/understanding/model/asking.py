"""Asks a model, adapts to what its server refuses, and keeps count of how it fares."""

import threading
import time
from collections.abc import Mapping
from concurrent.futures import wait
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

from handrail.tools import background
from handrail.understanding.model import failures, replies
from handrail.understanding.model.clients import Clients, Tuning, profile
from handrail.understanding.model.exchange import Exchange
from handrail.understanding.model.failures import ModelError
from handrail.understanding.model.formats import REFUSED, Prompt, formats
from handrail.understanding.model.replies import Parsed

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

DEFAULT_TIMEOUT = 30.0
DEFAULT_CONTEXT = 8_000
TRUSTED_AFTER = 3
"""A stricter format is skipped once this many calls in a row have had to do without it."""
RECHECK_EVERY = 50


@dataclass(frozen=True)
class Health:
    status: Literal["untried", "ok", "failing"] = "untried"
    """By the latest call."""
    calls: int = 0
    fallbacks: int = 0
    cause: str | None = None
    """Of the latest failure, in words that anyone may read."""


class Trial(BaseModel):
    answer: str = ""


class Model:
    def __init__(
        self,
        chat: "BaseChatModel | str",
        timeout: float = DEFAULT_TIMEOUT,
        context: int = DEFAULT_CONTEXT,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.context = context
        """A prompt's budget in tokens."""
        self.health = Health()
        self._timeout, self._counting = timeout, threading.Lock()
        # The user's own client is used as it was set up.
        self._clients, self._tuning = None, Tuning()
        if isinstance(chat, str):
            self._clients = Clients(chat, options or {}, timeout, context)
            self._tuning = self._clients.first_tuning()
            chat = self._clients.tuned(self._tuning)
        self._chat, self._formats = chat, formats(chat)
        self._worked: dict[type[BaseModel], tuple[int, int]] = {}
        """For a schema, the format that worked last, and in how many calls in a row."""

    @property
    def deprecated(self) -> bool:
        return profile(self._chat).get("status") == "deprecated"

    def exchange(self) -> Exchange:
        """For one `ask` to fill in."""
        return Exchange.of(self._clients.tuned(self._tuning) if self._clients else self._chat)

    def ask(
        self, prompt: Prompt, schema: type[Parsed], exchange: Exchange | None = None
    ) -> tuple[Parsed, dict[str, int]]:
        """The object, and the tokens that it took. Raises ModelError."""
        return self._recorded(prompt, schema, exchange or self.exchange(), counts=True)

    def probe(self) -> None:
        """Makes one small call that is no turn's. Raises ModelError."""
        prompt = [("system", "Reply in JSON."), ("user", 'Reply with {"answer":"ok"}.')]
        self._recorded(prompt, Trial, self.exchange(), counts=False)

    def _recorded(
        self, prompt: Prompt, schema: type[Parsed], exchange: Exchange, *, counts: bool
    ) -> tuple[Parsed, dict[str, int]]:
        from langsmith import tracing_context

        deadline = time.monotonic() + self._timeout

        def call() -> Parsed:
            # The turn reports this call, and LangSmith would count it a second time.
            with tracing_context(enabled=False):
                return self._call(prompt, schema, exchange, deadline)

        future = background.start(call, {})
        error: BaseException | None = ModelError(
            f"The model gave no answer in {self._timeout:g} s."
        )
        if wait([future], self._timeout).done:
            error = future.exception()
        if error and not isinstance(error, Exception):
            raise error
        if error and not isinstance(error, ModelError):
            exchange.failure = type(error).__name__
            error = failures.described(error)
        with self._counting:
            health = replace(self.health, status="ok", calls=self.health.calls + counts)
            if error:
                fallbacks, cause = health.fallbacks + counts, failures.public_cause(error)
                health = replace(health, status="failing", fallbacks=fallbacks, cause=cause)
            self.health = health
        if error:
            raise error
        output: Parsed = future.result()
        return output, exchange.tokens

    def _call(
        self, prompt: Prompt, schema: type[Parsed], exchange: Exchange, deadline: float
    ) -> Parsed:
        last, streak = self._worked.get(schema, (0, 0))
        way = last if streak >= TRUSTED_AFTER and streak % RECHECK_EVERY else 0
        tuning = known = self._tuning
        retries = 0
        while time.monotonic() < deadline:
            chat = self._clients.tuned(tuning) if self._clients else self._chat
            try:
                message = self._formats[way](chat, prompt, schema)
            except Exception as error:
                if changed := self._adapted(error, tuning, way):
                    tuning, way = changed
                    continue
                pause = failures.pause(error, retries)
                if pause is None or time.monotonic() + pause >= deadline:
                    raise
                time.sleep(pause)
                retries += 1
                continue
            # The server has taken this request, whatever the model made of it.
            if tuning != known:
                self._tuning = tuning
            self._worked[schema] = way, streak + 1 if way == last else 1
            exchange.replies.append(message)
            try:
                return replies.read(message, schema)
            except ModelError:
                if not replies.needs_room(message) or tuning == tuning.with_room():
                    raise
                self._tuning = tuning = tuning.with_room()
        raise ModelError(f"The model gave no answer in {self._timeout:g} s.")

    def _adapted(self, error: Exception, tuning: Tuning, way: int) -> tuple[Tuning, int] | None:
        """The request to try next, where this one was refused for what can be left out."""
        tunings = tuning.remedies() if self._clients else {}
        remedies = {pattern: (other, way) for pattern, other in tunings.items()}
        if way + 1 < len(self._formats):
            if isinstance(error, NotImplementedError):
                return tuning, way + 1
            remedies[REFUSED] = tuning, way + 1
        return failures.remedy(error, remedies)
