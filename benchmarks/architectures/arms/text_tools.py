"""Tool calls in the text of a chat, for a small model whose server has no template for them.

The calls have the form that SmolLM2 was trained on. The rest was chosen on SGD's train split. With
its job in a system message, the model says that it has no access to accounts. Shown a JSON schema,
it calls at once with values that it makes up. Without the example, it reports a call unmade.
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
Tools:
{tools}
To call one, reply with only <tool_call>[{{"name": ..., "arguments": {{...}}}}]</tool_call>.
A new chat starts now. You know no value yet."""
RESPONSE = "The tool returned {}. Do not repeat that call. Go on with the customer."
GREETING = AIMessage("Hello. What can I do for you?")
EXAMPLE: list[AnyMessage] = [
    SystemMessage("You fill in forms and call tools."),
    HumanMessage(
        "Your job: pay a bill.\n1. Ask for whichever of these you lack: company, sum, due day.\n"
        "2. Read every value back and ask whether it is right.\n"
        "3. Only after their yes, call pay_bill, once."
        + INSTRUCTIONS.format(tools="pay_bill(company, sum, due_day): Pay a bill")
    ),
    GREETING,
    HumanMessage("Can you take money from my account to pay Northern Gas?"),
    AIMessage("I have company: Northern Gas. What is the sum?"),
    HumanMessage("Forty dollars. How much have I got left?"),
    AIMessage("I have company: Northern Gas; sum: $40. What is the due day?"),
    HumanMessage("Tomorrow, please."),
    AIMessage("I have company: Northern Gas; sum: $40; due day: tomorrow. Is that right?"),
    HumanMessage("No, make it 45."),
    AIMessage("I have company: Northern Gas; sum: $45; due day: tomorrow. Is that right?"),
    HumanMessage("Yes, that sounds good."),
    AIMessage(
        '<tool_call>[{"name": "pay_bill", "arguments": '
        '{"company": "Northern Gas", "sum": 45, "due_day": "tomorrow"}}]</tool_call>'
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


def _signature(tool: Any) -> str:
    function = convert_to_openai_tool(tool)["function"]
    fields = function["parameters"]["properties"]
    about = (f"\n  {name}: {f['description']}" for name, f in fields.items() if "description" in f)
    return f"{function['name']}({', '.join(fields)}): {function['description']}{''.join(about)}"


class TextTools(AgentMiddleware):
    def wrap_model_call(
        self, request: ModelRequest, handler: Callable[[ModelRequest], ModelResponse[Any]]
    ) -> AIMessage:
        tools = "\n".join(map(_signature, request.tools))
        job = HumanMessage(f"{request.system_prompt}{INSTRUCTIONS.format(tools=tools)}")
        # The example comes first, so that a server's cache keeps it for every business.
        messages = [*EXAMPLE, job, GREETING, *map(_as_text, request.messages)]
        response = handler(request.override(system_message=None, messages=messages, tools=[]))
        return parsed(response.result[-1].text)
