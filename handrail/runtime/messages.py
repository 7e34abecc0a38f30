"""Tells the customer's words from all others in a graph's `messages`, and what they had seen."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages
from langgraph.constants import START

from handrail.errors import InputError
from handrail.runtime import incoming
from handrail.runtime.incoming import Incoming
from handrail.slots import MASK

CUSTOMER_NAMES = (None, "user", "customer", "human")
"""Graphs of several agents pass one model's words to the next as a HumanMessage with its name."""
HEARD = {"handrail": "heard"}
"""The `response_metadata` of a customer's message that has lost its secrets."""
_NOT_KEPT, _REPLY = "…", "handrail:"


def listed(value: Any) -> list[BaseMessage]:
    try:
        return convert_to_messages(value if isinstance(value, list) else [value])
    except (ValueError, NotImplementedError):
        # LangChain's own words would quote it.
        raise InputError("`messages` holds something that is no message.") from None


def speaker(agent: str) -> str:
    """The agent's name, in characters that providers take for a message's."""
    return re.sub(r"[^\w-]", "_", agent)


def reply_id(agent: str, turn: str) -> str:
    return f"{_REPLY}{speaker(agent)}:{turn}"


def is_reply(message: BaseMessage, agent: str) -> bool:
    return isinstance(message, AIMessage) and (message.id or "").startswith(reply_id(agent, ""))


def is_heard(message: BaseMessage) -> bool:
    return HEARD.items() <= message.response_metadata.items()


def is_customers(message: BaseMessage, names: Collection[str | None]) -> bool:
    return isinstance(message, HumanMessage) and message.name in names


def _unstyled(text: str) -> str:
    return re.sub(r'[\s*_"]+', "", text).casefold()


def _as_heard(message: BaseMessage, text: str) -> BaseMessage:
    marked = message.response_metadata | HEARD
    return message.model_copy(update={"content": text, "response_metadata": marked})


@dataclass(frozen=True, repr=False)
class Burst:
    """What the customer wrote last, as one message, so that no yes outruns a correction."""

    messages: Sequence[BaseMessage]
    before: BaseMessage | None
    """The last thing that anyone said before it."""

    def incoming(
        self, conversation: str, user: str | None, message_id: str | None, seen: str | None
    ) -> Incoming:
        extras = self.messages[-1].additional_kwargs
        choice = extras.get("choice")
        text = "\n".join(each.text for each in self.messages) if choice is None else None
        return Incoming(
            conversation,
            text,
            user,
            message_id=message_id,
            seen=seen,
            choice=choice,
            language=extras.get("language"),
        )

    def seen(self, agent: str, question: Callable[[], str]) -> str | None:
        """Empty where a yes may be someone else's or for someone else. None if nothing tells."""
        if len(self.messages) > 1:
            return ""  # a node may have added its own reading to what the customer wrote
        if self.before is None:
            return None
        text = str(self.before.text)
        if is_reply(self.before, agent):
            return text
        # Another agent's question can read the same as this one's.
        if is_heard(self.before) or (self.before.id or "").startswith(_REPLY):
            return ""
        return text if _unstyled(text).endswith(_unstyled(question())) else ""

    def cut(self, legible: str) -> list[BaseMessage]:
        """Its messages, given their joined text without its secrets."""
        *earlier, last = self.messages
        lines, texts = legible.split("\n"), [str(each.text) for each in self.messages]
        if len(lines) != sum(text.count("\n") + 1 for text in texts):
            return [*(_as_heard(each, MASK) for each in earlier), _as_heard(last, legible)]
        rest = iter(lines)
        parts = ("\n".join(next(rest) for _ in text.split("\n")) for text in texts)
        return [_as_heard(each, part) for each, part in zip(self.messages, parts, strict=True)]


def latest(
    messages: Sequence[BaseMessage],
    names: Collection[str | None],
    was_heard: Callable[[BaseMessage], bool],
) -> Burst:
    """`messages` end in one of the customer's."""
    *earlier, last = messages
    burst, room = [last], incoming.MAX_MESSAGE_CHARACTERS - len(last.text)
    for message in reversed(earlier):
        if not is_customers(message, names):
            if message.type not in ("system", "tool") and message.text.strip():
                return Burst(burst, message)
        elif was_heard(message):
            # No reply follows it, so whatever the agent asked then was not shown.
            return Burst(burst, _as_heard(message, ""))
        elif "choice" not in last.additional_kwargs and _fits(message, room):
            burst, room = [message, *burst], room - len(message.text) - 1
    return Burst(burst, None)


def _fits(message: BaseMessage, room: int) -> bool:
    """One that was refused stays in a graph's state, and must not spoil the next."""
    try:
        return len(incoming.checked(str(message.text))) < room
    except InputError:
        return False


def conceal(channel: str, value: Any, stored: Mapping[str, Any]) -> Any:
    """What the store may keep of a graph's input, whose secrets have not been cut out yet."""
    if channel == START and isinstance(value, dict):
        return {"messages": conceal("messages", value.get("messages", []), stored)}
    if channel == START:
        return {}
    if channel != "messages":
        return value
    try:
        given = listed(value)
    except InputError:
        return []
    known = stored.get("messages", ())
    return [
        HumanMessage(_NOT_KEPT, id=message.id, response_metadata=HEARD)
        if isinstance(message, HumanMessage) and not is_heard(message) and message not in known
        else message
        for message in given
    ]
