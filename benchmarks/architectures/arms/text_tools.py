"""Tool calls in the text of a chat, for a small model whose server has no template for them.

The calls have the form that SmolLM2 was trained on. The rest was chosen on SGD's train split. With
its job in a system message, the model says that it has no access to accounts. Shown a JSON schema,
it calls at once with values that it makes up. Without a worked chat, it reports calls unmade.
"""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any
from uuid import uuid4

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool

INSTRUCTIONS = """
Tools:
{tools}
To call one, reply with only <tool_call>[{{"name": ..., "arguments": {{...}}}}]</tool_call>."""
ROLE = SystemMessage("You fill in forms and call tools.")
NEXT = HumanMessage(
    "That chat is over. A new customer comes, with other values. You know none yet."
)
RESPONSE = "The tool returned {}. Do not repeat that call. Go on with the customer."
GREETING = AIMessage("Hello. What can I do for you?")
_CALLS = re.compile(r'(?:<tool_call>\s*)?(?=\[?\s*\{\s*"name")')


def _as_text(message: AnyMessage) -> AnyMessage:
    if isinstance(message, ToolMessage):
        return HumanMessage(RESPONSE.format(message.text))
    raw = message.response_metadata.get("raw")
    return AIMessage(raw) if raw else message


def parsed(text: str) -> AIMessage:
    """Forgives missing tags, and a call that is not in a list."""
    if start := _CALLS.search(text):
        try:
            found, _ = json.JSONDecoder().raw_decode(text[start.end() :].lstrip())
            calls = [
                {"name": call["name"], "args": dict(call.get("arguments") or {}), "id": uuid4().hex}
                for call in (found if isinstance(found, list) else [found])
            ]
            said = text[: start.start()].strip()
            return AIMessage(said, tool_calls=calls, response_metadata={"raw": text})
        except (ValueError, TypeError, LookupError, AttributeError):
            return AIMessage(text)
    return AIMessage(re.sub(r"<tool_call>\s*\[\]\s*</tool_call>", "", text).strip())


def _signature(tool: Any) -> str:
    function = convert_to_openai_tool(tool)["function"]
    fields = function["parameters"]["properties"]
    about = (f"\n  {name}: {f['description']}" for name, f in fields.items() if "description" in f)
    return f"{function['name']}({', '.join(fields)}): {function['description']}{''.join(about)}"


class TextTools(AgentMiddleware):
    def __init__(self, example: Iterable[AnyMessage]) -> None:
        self._example = [*map(_as_text, example)]

    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse[Any]]
    ) -> AIMessage:
        tools = "\n".join(map(_signature, request.tools))
        job = HumanMessage(f"{request.system_prompt}{INSTRUCTIONS.format(tools=tools)}")
        messages = [ROLE, job, GREETING, *self._example, NEXT, GREETING]
        messages += map(_as_text, request.messages)
        response = handler(request.override(system_message=None, messages=messages, tools=[]))
        return parsed(response.result[-1].text)
