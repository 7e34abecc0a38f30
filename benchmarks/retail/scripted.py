"""A customer who knows only who they are and what they want written. They read no prose."""

from dataclasses import dataclass, field
from typing import Any

from benchmarks.retail import views
from benchmarks.retail.backend import Shop
from benchmarks.retail.tasks import Action, Task
from handrail import Agent, Reply

MOST_TURNS = 25
"""For one request."""
REQUESTS = {
    "cancel_pending_order": "Please cancel order {order_id}.",
    "exchange_delivered_order_items": "I'd like to exchange some items from order {order_id}.",
    "modify_pending_order_address": "Please change the shipping address of order {order_id}.",
    "modify_pending_order_items": "I'd like to change some items in my pending order {order_id}.",
    "modify_pending_order_payment": "I'd like to pay for order {order_id} another way.",
    "modify_user_address": "Please update my default address.",
    "return_delivered_order_items": "I'd like to return some items from order {order_id}.",
    "transfer_to_human_agents": "I'd like to talk to a person.",
}


@dataclass
class Customer:
    task: Task
    shop: Shop
    """Read only, for who they are and what they ordered."""
    agent: Agent
    transcript: list[tuple[str, str]] = field(default_factory=list)

    def talk(self) -> None:
        for action in self.task.actions:
            if action.name in REQUESTS:
                self._ask_for(action)

    def _ask_for(self, action: Action) -> None:
        reply = self._say(REQUESTS[action.name].format(**action.arguments))
        if action.name == "transfer_to_human_agents":
            return
        answers = self._answers(action)
        for _ in range(MOST_TURNS):
            if reply.state is None or reply.status == "handoff":
                return
            reply = self._answer(reply, answers)

    def _answers(self, action: Action) -> dict[str, list[Any]]:
        """For each slot, what they answer in turn. Each answer is given once."""
        given = action.arguments
        order = self.shop.get_order_details(given["order_id"]) if "order_id" in given else given
        user = self.shop.get_user_details(order["user_id"])
        left, keys = views.lines(order) if "items" in order else {}, []
        for item in given.get("item_ids", ()):
            keys.append(next(key for key in left if left[key]["item_id"] == item))
            del left[keys[-1]]
        knows_email = any(each.name == "find_user_id_by_email" for each in self.task.actions)
        return {
            "email": [user["email"] if knows_email else "I don't know"],
            "first_name": [user["name"]["first_name"]],
            "last_name": [user["name"]["last_name"]],
            "zip": [user["address"]["zip"]],
            "order": [given.get("order_id")],
            "orders": [[given.get("order_id")]],
            "reason": [given.get("reason")],
            "returned": [keys],
            "item": list(keys),
            "variant": list(given.get("new_item_ids", ())),
            "payment": [given.get("payment_method_id")],
            "address": [views.one_line(given)] if "zip" in given else [],
        }

    def _answer(self, reply: Reply, answers: dict[str, list[Any]]) -> Reply:
        if reply.asking == "changes":
            return self._press(reply, bool(answers["variant"]))
        if reply.asking is None:
            return self._press(reply, True)
        if not answers.get(reply.asking):
            return self._say("Never mind.")
        answer = answers[reply.asking].pop(0)
        return self._press(reply, answer) if reply.choices else self._say(answer)

    def _press(self, reply: Reply, answer: Any) -> Reply:
        wanted = answer if isinstance(answer, list) else [answer]
        pressed = [choice for choice in reply.choices if choice["value"] in wanted]
        if len(pressed) != len(wanted):
            return self._say("Never mind.")
        ids = [choice["id"] for choice in pressed]
        reply = self.agent.send(self.task.id, choice=ids if isinstance(answer, list) else ids[0])
        self.transcript.append((" ".join(f"[{choice['label']}]" for choice in pressed), reply.text))
        return reply

    def _say(self, text: str) -> Reply:
        reply = self.agent.send(self.task.id, text)
        self.transcript.append((text, reply.text))
        return reply
