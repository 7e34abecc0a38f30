"""Makes tools that know nothing of Handrail look like its own."""

import inspect
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from pydantic import BaseModel

from handrail.tools import background
from handrail.tools.failures import InDoubtError
from handrail.tools.tool import Outcome, Parameter, Tool, event_name


def is_langchain_tool(item: object) -> bool:
    # Whoever made one has imported the module, and importing it only to find none is slow.
    module = sys.modules.get("langchain_core.tools.base")
    return module is not None and isinstance(item, getattr(module, "BaseTool", ()))


def from_langchain(item: Any) -> Tool:
    from langchain_core.messages import ToolMessage
    from langchain_core.tools import BaseTool
    from langsmith import tracing_context

    schema = item.tool_call_schema
    schema = schema if isinstance(schema, dict) else schema.model_json_schema()
    required = schema.get("required", ())
    parameters = {name: Parameter(name, name in required) for name in schema.get("properties", ())}
    # A handled error would come back as an ordinary string, and count as a success.
    handling = {"handle_tool_error": False, "handle_validation_error": False}
    # Its arguments may be secrets, so the call is kept out of every trace and callback.
    quiet = {"callbacks": None, "verbose": False}
    # LangChain raises on a malformed pair after the tool has run, as if the tool had failed.
    strict = item.model_copy(update=handling | quiet | {"response_format": "content"})

    def content(value: Any) -> Any:
        if item.response_format == "content_and_artifact":
            if not (isinstance(value, tuple) and len(value) == 2):
                raise InDoubtError("It returned no pair of content and artifact.")
            value = value[0]
        if isinstance(value, ToolMessage) and value.status == "error":
            raise InDoubtError(value.text)
        return value

    def run(**arguments: Any) -> Any:
        with tracing_context(enabled=False):
            return content(strict.invoke(arguments, {"callbacks": []}))

    async def arun(**arguments: Any) -> Any:
        with tracing_context(enabled=False):
            return content(await strict.ainvoke(arguments, {"callbacks": []}))

    # LangChain would run a sync tool in an executor, where one that hangs blocks the exit.
    is_async = getattr(item, "coroutine", type(item)._arun is not BaseTool._arun)
    description = item.description.partition("\n")[0]
    return Tool(item.name, arun if is_async else run, parameters, description=description)


@contextmanager
def reading_result() -> Iterator[None]:
    """The tool ran to its end, so a result that cannot be read does not mean that it failed."""
    try:
        yield
    except Exception as error:
        raise InDoubtError(f"Its result cannot be read: {type(error).__name__}: {error}") from None


def fields_of(value: Any) -> dict[str, Any]:
    """A mapping, a model or JSON text gives its own fields. Anything else is `result`."""
    if isinstance(value, BaseModel):
        return value.model_dump()
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(value)
        except ValueError:
            return {"result": value}
    if isinstance(value, dict):
        return {str(key): item for key, item in value.items()}
    return {} if value is None else {"result": value}


def with_outcomes(
    function: Callable[..., Any], outcomes: Sequence[str], field: str | None
) -> Callable[..., Any]:
    @reading_result()
    def outcome(value: Any) -> Outcome[str]:
        if isinstance(value, Outcome):
            return value
        fields = fields_of(value)
        if field is None and len(outcomes) == 1:
            return Outcome(outcomes[0], **fields)
        return Outcome(event_name(fields.get(field or "result")), **fields)

    async def awaiting(**arguments: Any) -> Outcome[str]:
        return outcome(await function(**arguments))

    if inspect.iscoroutinefunction(function):
        return awaiting
    return lambda **arguments: outcome(background.finished(function(**arguments)))
