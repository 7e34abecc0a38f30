"""The ways to ask for an object, from the strictest down, and a schema that all providers take."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from handrail.understanding.model.clients import is_llama_cpp, profile, provider

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage

Prompt = Sequence[tuple[str, str]]
Format = Callable[["BaseChatModel", Prompt, type[BaseModel]], "AIMessage"]
REFUSED = "(?<!in)format|schema|tool|function|json|grammar|structured|output_config"
"""What a server mentions when it refuses one of these."""
_PORTABLE = ("type", "description", "enum")
# llama.cpp makes a grammar of these, which keeps a small model from rambling. Azure refuses them.
_BOUNDS = ("maxItems", "maxLength")


@cache
def strict(schema: type[BaseModel], bounded: bool = False) -> dict[str, Any]:
    """Closed objects with every field required, and no keyword that some provider refuses."""
    from langchain_core.utils.json_schema import dereference_refs

    whole = dereference_refs(schema.model_json_schema())
    return {"title": schema.__name__, **_closed(whole, _PORTABLE + (_BOUNDS if bounded else ()))}


def _closed(node: dict[str, Any], keywords: tuple[str, ...]) -> dict[str, Any]:
    kept = {name: value for name, value in node.items() if name in keywords}
    if "const" in node:
        kept["enum"] = [node["const"]]
    if "items" in node:
        kept["items"] = _closed(node["items"], keywords)
    if choices := node.get("anyOf") or node.get("oneOf"):
        kept["anyOf"] = [_closed(choice, keywords) for choice in choices]
    if node.get("type") == "object":
        fields = {
            name: _closed(field, keywords) for name, field in node.get("properties", {}).items()
        }
        kept |= {"properties": fields, "required": list(fields), "additionalProperties": False}
    return kept


def _openai(chat: "BaseChatModel", prompt: Prompt, **wanted: Any) -> "AIMessage":
    from langchain_core.messages import AIMessage
    from openai import LengthFinishReasonError

    try:
        return chat.invoke(prompt, response_format=wanted)
    except LengthFinishReasonError as error:
        # Other clients return a reply that was cut off, and what it holds decides what comes next.
        reply = error.completion
        message = AIMessage(
            reply.choices[0].message.content or "", response_metadata={"finish_reason": "length"}
        )
        if usage := reply.usage:
            message.usage_metadata = {
                "input_tokens": usage.prompt_tokens,
                "output_tokens": usage.completion_tokens,
                "total_tokens": usage.total_tokens,
            }
        return message


def _json_schema(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    # Given the class, the SDK would parse the reply itself, and raise on a code fence.
    wanted = {"name": schema.__name__, "strict": True, "schema": strict(schema, is_llama_cpp(chat))}
    return _openai(chat, prompt, type="json_schema", json_schema=wanted)


def _json_grammar(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    """llama-cpp-python takes a schema only in this way."""
    return _openai(chat, prompt, type="json_object", schema=strict(schema, bounded=True))


def _json_object(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    return _openai(chat, prompt, type="json_object")


def _native(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    bound = chat.with_structured_output(strict(schema), method="json_schema", include_raw=True)
    answer: Any = bound.invoke(prompt)
    message: AIMessage = answer["raw"]
    return message


def _tool(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    name = schema.__name__
    tool = {"name": name, "description": "Gives your reply.", "parameters": strict(schema)}
    return chat.bind_tools([tool], tool_choice=name).invoke(prompt)


def _its_own(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    """A client that is not known here picks its own method, and may expect the class."""
    answer: Any = chat.with_structured_output(schema, include_raw=True).invoke(prompt)
    message: AIMessage = answer["raw"]
    if isinstance(parsed := answer["parsed"], schema):
        content = parsed.model_dump_json(by_alias=True)
        return message.model_copy(update={"content": content, "tool_calls": []})
    return message


def _plain(chat: "BaseChatModel", prompt: Prompt, schema: type[BaseModel]) -> "AIMessage":
    return chat.invoke(prompt)


def formats(chat: "BaseChatModel") -> list[Format]:
    able = profile(chat)
    ladders: dict[str | None, list[Format]] = {
        "openai": [_json_schema, _json_grammar, _json_object],
        "anthropic": [_native, _tool],
        "google_genai": [_native, _tool],
        "ollama": [_native],
        None: [_its_own],
    }
    lacking: list[Format] = []
    if able.get("structured_output") is False:
        lacking += [_json_schema, _json_grammar, _native]
    if able.get("tool_choice") is False or able.get("tool_calling") is False:
        lacking += [_tool]
    return [*(way for way in ladders[provider(chat)] if way not in lacking), _plain]
