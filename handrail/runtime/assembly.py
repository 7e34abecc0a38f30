"""Puts an engine together from a blueprint, the caller's parts and the environment."""

from collections.abc import Callable
from datetime import datetime
from os import PathLike
from typing import TYPE_CHECKING, Any

from handrail import settings
from handrail.definition.blueprint import Blueprint
from handrail.runtime.engine import Engine
from handrail.runtime.services import Services
from handrail.store import databases
from handrail.store.store import Store
from handrail.understanding.model import DEFAULT_CONTEXT, DEFAULT_TIMEOUT, Model

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.retrievers import BaseRetriever
    from langgraph.checkpoint.base import BaseCheckpointSaver


def _model(chat: "BaseChatModel | str") -> Model:
    return Model(
        chat,
        settings.model_timeout() or DEFAULT_TIMEOUT,
        settings.model_context() or DEFAULT_CONTEXT,
        settings.model_options(),
    )


def assemble(
    blueprint: Blueprint,
    model: "BaseChatModel | str | None" = None,
    store: str | PathLike[str] | None = None,
    checkpointer: "BaseCheckpointSaver[Any] | None" = None,
    retriever: "BaseRetriever | None" = None,
    clock: Callable[[], datetime] | None = None,
) -> Engine:
    home, chat = settings.home(), settings.model() if model is None else model
    place = settings.store_url() if store is None else store
    definition, key = blueprint.definition, settings.key()
    services = Services(
        blueprint,
        Store(databases.connect(place, home), definition.name, key),
        home,
        _model(chat) if chat else None,
        retriever,
        clock or (lambda: datetime.now().astimezone()),
        # Long-term memory is not encrypted, so beside a key it has to be asked for.
        remembers=not key if definition.memory is None else definition.memory,
    )
    if url := settings.webhook_url():
        from handrail.runtime.webhook import Webhook

        services.webhook = Webhook(services.store, url, settings.webhook_secret())
    return Engine(services, checkpointer)
