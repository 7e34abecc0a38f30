"""Tells LangChain's callbacks of model, retriever and tool runs, as the ledger would record them.

The runs are reported from here, and the callbacks are never handed to the model or the tool. So no
handler sees a secret, and none changes a call, as one that streams would.
"""

import json
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from langchain_core.callbacks import BaseCallbackManager, CallbackManager
from langchain_core.messages import convert_to_messages
from langchain_core.outputs import ChatGeneration, LLMResult
from langchain_core.runnables.config import (
    RunnableConfig,
    get_callback_manager_for_config,
    var_child_runnable_config,
)
from langgraph.constants import TAG_NOSTREAM
from langsmith import tracing_context

from handrail.errors import HandrailError, InputError
from handrail.runtime import ledger, privacy
from handrail.runtime.turn import Turn
from handrail.slots import MASK
from handrail.tools.tool import Tool
from handrail.understanding.manuals import Lookup
from handrail.understanding.model import Exchange, ModelError, Prompt, public_cause

_TAKEN = ("callbacks", "tags", "metadata", "run_name", "run_id")


def _relays_messages(handler: object) -> bool:
    """LangGraph's `messages` stream would show a reply twice, and before it is saved."""
    return type(handler).__name__.startswith("StreamMessagesHandler")


@contextmanager
def given(config: RunnableConfig | None) -> Iterator[None]:
    """Turns in this block report to `config`, or else to the run that they are part of."""
    if config is not None and not isinstance(config, dict):
        raise InputError(f"`config` is a RunnableConfig, a dict, not {type(config).__name__}.")
    whole: dict[str, Any] = {**(var_child_runnable_config.get() or {}), **(config or {})}
    taken: Any = {name: whole[name] for name in _TAKEN if whole.get(name) is not None}
    if isinstance(manager := taken.get("callbacks"), BaseCallbackManager):
        taken["callbacks"] = manager = manager.copy()
        for handler in filter(_relays_messages, [*manager.handlers]):
            manager.remove_handler(handler)
    token = var_child_runnable_config.set(taken)
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


def spend_run_id() -> None:
    """One call can run the graph several times, and an id names one run."""
    if config := var_child_runnable_config.get():
        config.pop("run_id", None)


def are_listening() -> bool:
    """Within a node, where LangGraph has gathered the handlers from wherever they were set."""
    config = var_child_runnable_config.get()
    return bool(config and getattr(config.get("callbacks"), "handlers", None))


def _manager() -> CallbackManager:
    return get_callback_manager_for_config(var_child_runnable_config.get() or {})


@contextmanager
def model_run(purpose: str, prompt: Prompt, exchange: Exchange) -> Iterator[None]:
    if not are_listening():
        yield
        return
    manager, about = _manager(), exchange.about
    # Its JSON is not for a customer's eyes.
    manager.add_tags([TAG_NOSTREAM], inherit=False)
    manager.add_metadata({**about, "handrail_purpose": purpose}, inherit=False)
    (run,) = manager.on_chat_model_start(
        {"name": exchange.client, "id": [exchange.client]},
        [convert_to_messages(prompt)],
        name=exchange.client,
        invocation_params={"model": about.get("ls_model_name"), "_type": about.get("ls_provider")},
    )
    try:
        yield
    except ModelError as error:
        run.on_llm_error(ModelError(public_cause(error)))
        raise
    message = exchange.replies[-1].model_copy(update={"usage_metadata": exchange.usage})
    run.on_llm_end(LLMResult(generations=[[ChatGeneration(message=message)]]))


def retriever_run(
    turn: Turn, question: str, scope: Sequence[str], look_up: Callable[[], Lookup]
) -> Lookup:
    if not are_listening():
        return look_up()
    manager = _manager()
    manager.add_metadata({"handrail_scope": list(scope)}, inherit=False)
    query = MASK if turn.private else privacy.masker(turn.secret_forms, MASK)(question)
    run = manager.on_retriever_start({"name": "manuals"}, query, name="manuals")
    # LangSmith would show the user's own retriever a second time.
    with tracing_context(enabled=False):
        lookup = look_up()
    if lookup.failure:
        run.on_retriever_error(HandrailError(lookup.failure))
    else:
        run.on_retriever_end([excerpt.to_document() for excerpt in lookup.excerpts])
    return lookup


def tool_run(tool: Tool, claim: ledger.Claimed) -> Callable[[ledger.Ended], None]:
    """Reports the start. Call what it returns once the result is on record."""
    if not are_listening():
        return lambda ended: None
    run = _manager().on_tool_start(
        {"name": tool.name, "description": tool.description},
        json.dumps(claim.input, ensure_ascii=False),
        run_id=uuid.uuid4(),
        name=tool.name,
        inputs=json.loads(json.dumps(claim.input)),
    )

    def end(ended: ledger.Ended) -> None:
        if ended.status == "ok":
            # A copy, because the flow goes on with these fields.
            output = json.loads(json.dumps(ended.output))
            run.on_tool_end({"outcome": ended.outcome, "output": output}, name=tool.name)
        else:
            cause = getattr(ended, "error", None) or "The tool said so."
            run.on_tool_error(HandrailError(f"{tool.name} ended as {ended.status}. {cause}"))

    return end
