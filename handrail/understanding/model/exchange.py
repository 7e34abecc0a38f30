"""One question to a model, as callbacks and spans describe it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage
    from langchain_core.messages.ai import UsageMetadata


@dataclass
class Exchange:
    client: str
    about: Mapping[str, Any]
    """LangChain's standard parameters, such as `ls_provider` and `ls_model_name`."""
    replies: "list[AIMessage]" = field(default_factory=list)
    """Several, where the first was cut off."""
    failure: str | None = None
    """The type of the client's error."""

    @classmethod
    def of(cls, chat: "BaseChatModel") -> "Exchange":
        return cls(type(chat).__name__, getattr(chat, "_get_ls_params", dict)())

    @property
    def usage(self) -> "UsageMetadata | None":
        from langchain_core.messages.ai import add_usage

        counted = [reply.usage_metadata for reply in self.replies if reply.usage_metadata]
        return reduce(add_usage, counted) if counted else None

    @property
    def tokens(self) -> dict[str, int]:
        usage: Mapping[str, Any] = self.usage or {}
        return {name: usage.get(name) or 0 for name in ("input_tokens", "output_tokens")}
