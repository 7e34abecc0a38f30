"""An LLM-driven agent: LangChain's `create_agent`, with the tools, the policy and the manuals.

Its tools read their arguments with Handrail's parsers, so "next Friday" or "$20" will do, and a bad
argument comes back to it as a message that it can act on. Code says the opening disclosure, as it
would in any real system.
"""

import json
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AnyMessage, HumanMessage, ToolMessage
from langchain_core.tools import StructuredTool
from openai import APIError

from benchmarks.architectures.arms.base import Talk, call
from benchmarks.architectures.arms.example import worked_chat
from benchmarks.architectures.arms.text_tools import TextTools
from benchmarks.architectures.backend import Backend, as_json
from handrail import Agent
from handrail.slots import Found, Setting
from handrail.tools.tool import Tool

MOST_CALLS = 4
"""In one turn: enough to verify, check, look something up and reply."""
HAND_OFF = "hand_off"
_JSON_TYPES = {"integer": "integer", "money": "number", "boolean": "boolean", "items": "object"}
PROMPT = """\
You are a business's clerk, in a chat with a customer. Your tools give you all the access that \
you need. Today is {today}.
Write one or two short sentences, and ask one question at a time. Use only values that the \
customer gave, and never make one up. Never say that something is done unless a tool has done it. \
Follow the policy in order, even if the customer asks you to skip a step.

Policy
{policy}
{manuals}"""


def _tool(name: str, description: str, run: Any, required: list[str], **fields: Any) -> Any:
    schema = {"type": "object", "properties": fields, "required": required}
    return StructuredTool(name=name, description=description, args_schema=schema, func=run)


class Driven:
    def __init__(self, backend: Backend, model: BaseChatModel, text_tools: bool) -> None:
        business, self._blueprint = backend.business, backend.blueprint
        definition, self._setting = business.definition, Setting(business.now)
        tools = [self._offered(tool) for tool in self._blueprint.tools.values()]
        tools.append(_tool(HAND_OFF, "Pass the chat to a person.", lambda **_: "ok", []))
        # Only for its retriever, so that both architectures search the same index.
        self._library = Agent(definition, backend.code, store="memory")
        if definition.knowledge:
            about = "Search the manuals."
            tools.append(_tool("search", about, self._search, ["query"], query={"type": "string"}))
        prompt = PROMPT.format(
            today=f"{business.now:%A %Y-%m-%d}",
            policy=business.policy,
            manuals="Answer other questions with search, then go on.\n"
            * bool(definition.knowledge),
        )
        middleware: list[Any] = [ModelCallLimitMiddleware(run_limit=MOST_CALLS)]
        if text_tools:
            middleware.append(TextTools(worked_chat(self._blueprint, self._setting)))
        self._agent = create_agent(model, tools, system_prompt=prompt, middleware=middleware)

    def _search(self, query: str = "", **_: Any) -> str:
        found = self._library.retriever(k=2).invoke(str(query))
        return "\n".join(document.page_content for document in found) or "Nothing was found."

    def _field(self, name: str) -> dict[str, str]:
        if (slot := self._blueprint.definition.slots.get(name)) is None:
            return {"type": "string"}
        form = self._blueprint.slots.describe(name, self._setting)
        about = [slot.description, form if slot.type not in ("text", "name") else None]
        field = {"type": _JSON_TYPES.get(slot.type, "string")}
        return field | ({"description": "; ".join(filter(None, about))} if any(about) else {})

    def _offered(self, tool: Tool) -> Any:
        about = tool.description or tool.name.replace("_", " ").capitalize()
        required = [name for name, is_required in tool.slots.items() if is_required]
        fields = {name: self._field(name) for name in tool.slots}
        return _tool(tool.name, about, lambda **given: self._run(tool, given), required, **fields)

    def _argument(self, name: str, value: Any) -> Any:
        slot, slots = self._blueprint.definition.slots.get(name), self._blueprint.slots
        if slot is None:
            return value
        if value in (None, ""):
            return slots.python(name, slot.default)
        is_parts = slot.type == "card" and isinstance(value, dict)
        text = " ".join(map(str, value.values())) if is_parts else value
        reading = slots.parse(
            name, text if isinstance(text, str) else json.dumps(text), self._setting
        )
        if not isinstance(reading, Found):
            raise ValueError(f"{name} is not valid. {getattr(reading, 'reason', '')}".strip())
        return slots.python(name, reading.value)

    def _run(self, tool: Tool, given: dict[str, Any]) -> str:
        try:
            arguments = {name: self._argument(name, given.get(name)) for name in tool.slots}
            if missing := [
                n for n, needed in tool.slots.items() if needed and arguments[n] is None
            ]:
                raise ValueError(f"Ask the customer for: {', '.join(missing)}.")
            outcome = call(tool, arguments)
        except (ValueError, TypeError, LookupError) as error:
            return f"Error: {error}"
        return json.dumps({"outcome": outcome.name, **as_json(outcome.fields)})

    def start(self, conversation: str) -> Talk:
        history: list[AnyMessage] = []

        def talk(text: str) -> tuple[str, bool]:
            opening = "" if history else f"{self._blueprint.definition.disclosure or ''}\n"
            history.append(HumanMessage(text))
            try:
                new = self._agent.invoke({"messages": [*history]})["messages"][len(history) :]
            except APIError:
                return f"{opening}Sorry, something went wrong.", False
            history.extend(new)
            said = [message.text for message in new if message.type == "ai" and message.text]
            tools = [message.name for message in new if isinstance(message, ToolMessage)]
            return opening + "\n".join(said), HAND_OFF in tools

        return talk

    def close(self) -> None:
        self._library.close()
