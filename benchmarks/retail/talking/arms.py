"""The two agents. Each takes a customer's message, and gives an `Answer`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import (
    AIMessage,
    BaseMessage,
    HumanMessage,
    SystemMessage,
    ToolCall,
    ToolMessage,
)
from langchain_core.tools import StructuredTool

from benchmarks.architectures.arms.text_tools import parsed
from benchmarks.relay import Waiting
from benchmarks.retail.backend import REASONS, Shop
from benchmarks.retail.talking.watching import ACTIONS
from handrail import Agent

MOST_CALLS = 15
"""Of the model in one turn, to end a loop."""
JOB = """\
You are a customer service agent, in a chat with a customer whom you have greeted. Follow the \
policy below, with one exception: you may make several tool calls in one reply.

{policy}"""
IN_TEXT = """

# Tools
{tools}

Reply either with your message to the customer in plain text, or with only a JSON list of calls:
[{{"name": "…", "arguments": {{…}}}}]"""
_ADDRESS = "state is like 'CA', country like 'USA', and address2 may be ''."
_SWAP = (
    "item_ids and new_item_ids are lists that match by position, and may hold duplicates. "
    "payment_method_id pays or receives the difference. Only once for an order."
)
ABOUT = {
    "find_user_id_by_email": "Finds a user's id.",
    "find_user_id_by_name_zip": "Finds a user's id, where the email is not known or not found.",
    "get_user_details": "A user's profile, payment methods and order ids.",
    "get_order_details": "An order's status and details. Order ids are like '#W0000000'.",
    "get_product_details": "A product's variants, with their item ids, prices and availability.",
    "get_item_details": "One variant's options, price and availability.",
    "list_all_product_types": "Every product's name and id.",
    "calculate": "Works out numbers, brackets and + - * /.",
    "cancel_pending_order": f"Cancels a whole order. reason is one of {REASONS}.",
    "exchange_delivered_order_items": f"Exchanges items for other variants. {_SWAP}",
    "modify_pending_order_address": f"Changes an order's shipping address. {_ADDRESS}",
    "modify_pending_order_items": f"Changes items to other variants. {_SWAP}",
    "modify_pending_order_payment": "Changes how an order is paid.",
    "modify_user_address": f"Changes a user's default address. {_ADDRESS}",
    "return_delivered_order_items": (
        "Returns the list item_ids, which may hold duplicates, with a refund to payment_method_id. "
        "An order can be returned or exchanged only once."
    ),
    "transfer_to_human_agents": "Passes the customer to a person, with a summary of the issue.",
}


@dataclass(frozen=True)
class Answer:
    text: str
    model_calls: int
    failed_calls: int = 0
    """Handrail reads the message itself after one, so the run is then not purely the model's."""
    is_handed_off: bool = False


class Railed:
    def __init__(self, agent: Agent) -> None:
        self._agent, self._failed = agent, 0

    def answer(self, text: str) -> Answer:
        reply = self._agent.send("chat", text)
        before, self._failed = self._failed, self._failures()
        failed = self._failed - before
        return Answer(reply.text, reply.model_calls, failed, reply.status == "handed_off")

    def _failures(self) -> int:
        steps = self._agent.steps("chat")
        return sum(step.kind == "model" and step.status == "error" for step in steps)


class Driven:
    def __init__(self, shop: Shop, data: Path, model: BaseChatModel) -> None:
        self._shop, self._model = shop, model
        self._tools = {
            name: StructuredTool.from_function(getattr(shop, name), description=ABOUT[name])
            for name in ACTIONS
        }
        job = JOB.format(policy=(data / "policy.md").read_text(encoding="utf-8").strip())
        if isinstance(model, Waiting):
            lines = (f"{n}({', '.join(t.args)}): {t.description}" for n, t in self._tools.items())
            job += IN_TEXT.format(tools="\n".join(lines))
        self._history: list[BaseMessage] = [SystemMessage(job)]

    def answer(self, text: str) -> Answer:
        self._history.append(HumanMessage(text))
        for calls in range(1, MOST_CALLS + 1):
            reply = self._reply()
            self._history += [reply, *map(self._run, reply.tool_calls)]
            if not reply.tool_calls:
                return Answer(str(reply.text), calls, is_handed_off=self._shop.transferred)
        return Answer("Sorry, something went wrong.", MOST_CALLS, 0, self._shop.transferred)

    def _reply(self) -> AIMessage:
        if isinstance(self._model, Waiting):
            return parsed(self._model.invoke(_in_text(self._history)).text)
        return self._model.bind_tools(list(self._tools.values())).invoke(self._history)

    def _run(self, call: ToolCall) -> ToolMessage:
        result: Any = "Error: There is no such tool."
        if tool := self._tools.get(call["name"]):
            try:
                result = tool.invoke(call["args"])
            except (ValueError, TypeError) as error:
                result = f"Error: {error}"
        text = result if isinstance(result, str) else json.dumps(result, separators=(",", ":"))
        return ToolMessage(text, name=call["name"], tool_call_id=call["id"])


def _in_text(history: Sequence[BaseMessage]) -> list[BaseMessage]:
    """Without the calls' ids, which are random."""
    system, *others = history
    messages = [system]
    for message in others:
        if isinstance(message, AIMessage):
            messages.append(AIMessage(message.response_metadata.get("raw") or message.text))
        else:
            messages.append(HumanMessage(f"[{message.name or 'customer'}] {message.text}"))
    return messages
