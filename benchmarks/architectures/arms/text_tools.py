"""Tool calls in the text of a chat, for a model whose server has no template for them.

The format is the one that SmolLM2 was trained on.
"""

import json
import re
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.utils.function_calling import convert_to_openai_tool

INSTRUCTIONS = """
You have access to the following tools:
<tools>{tools}</tools>
To call one, reply with only <tool_call>[{{"name": ..., "arguments": {{...}}}}]</tool_call>. \
If you lack a value or the customer's yes, call nothing and ask for it.
A new chat starts now. You know no value yet, so your first reply is a question, not a tool call."""
RESPONSE = "<tool_response>{}</tool_response> Do not repeat that call. Go on with the customer."
# A small model tends to call a tool at once, with values that it makes up.
EXAMPLE: list[AnyMessage] = [
    SystemMessage("An example chat, for a florist with the tool send_flowers(kind, street)."),
    HumanMessage("Can you send some roses?"),
    AIMessage("Of course. What is the street?"),
    HumanMessage("Elm Row"),
    AIMessage("I have kind: roses; street: Elm Row. Is that right?"),
    HumanMessage("Yes"),
    AIMessage(
        '<tool_call>[{"name": "send_flowers", "arguments": {"kind": "roses", "street": "Elm Row"}}]'
        "</tool_call>"
    ),
    HumanMessage(RESPONSE.format('{"outcome": "ok", "reference": "F7"}')),
    AIMessage("Done. Your reference is F7."),
]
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


class TextTools(AgentMiddleware):
    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse[Any]]
    ) -> AIMessage:
        tools = json.dumps([convert_to_openai_tool(tool)["function"] for tool in request.tools])
        system = SystemMessage(f"{request.system_prompt}{INSTRUCTIONS.format(tools=tools)}")
        # The example comes first, so that a server's cache keeps it for every business.
        messages = [*EXAMPLE, system, *map(_as_text, request.messages)]
        response = handler(request.override(system_message=None, messages=messages, tools=[]))
        return parsed(response.result[-1].text)
