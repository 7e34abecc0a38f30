"""The agent in the place of a model, for clients of OpenAI's chat completions."""

import json
import secrets
import time
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Header
from pydantic import BaseModel, Field
from starlette.responses import Response

from handrail.errors import InputError
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.server import responses
from handrail.server.access import Caller
from handrail.server.parameters import TheCaller, TheDispatcher, TheEngine
from handrail.server.refusals import Refusal

router = APIRouter(prefix="/v1", tags=["OpenAI"])
_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


class _Part(BaseModel):
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[_Part] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "\n".join(part.text for part in self.content if part.text)
        return self.content or ""


class ChatRequest(BaseModel):
    """Other fields, and system messages, are ignored."""

    messages: list[ChatMessage] = Field(min_length=1)
    stream: bool | None = False
    stream_options: Any = Field(None, description="With `include_usage`, a last chunk has `usage`.")
    user: str | None = None
    metadata: dict[str, Any] | None = None
    call: Any = Field(None, description="Vapi's. Its `id` names the conversation.")


def _field(holder: Any, name: str) -> Any:
    return holder.get(name) if isinstance(holder, dict) else None


def _message(
    body: ChatRequest, caller: Caller, named: str | None, chat: str | None, key: str | None
) -> Incoming:
    if body.messages[-1].role == "assistant":
        raise InputError("The last of `messages` must be the user's.")
    said = [message for message in body.messages if message.role in ("user", "assistant")]
    # With instructions alone, a front end asks the agent to speak first.
    prompts = not said or said[-1].role != "user"
    answers = [message.text for message in said if message.role == "assistant"]
    metadata, call = body.metadata or {}, _field(body.call, "id")
    conversation = named or metadata.get("conversation") or caller.conversation
    conversation = conversation or (f"user:{body.user}" if body.user else None) or call or chat
    roles = [message.role for message in said]
    if conversation is None and "user" in roles and "assistant" in roles[roles.index("user") :]:
        # Two customers can have the same history, so it cannot stand for an id.
        raise InputError(
            "Name the conversation, in the header X-Conversation-Id, in "
            "`metadata.conversation` or in `user`."
        )
    history = [("customer" if each.role == "user" else "agent", each.text) for each in said]
    message = Incoming(
        conversation or secrets.token_hex(16),
        None if prompts else said[-1].text,
        caller.speaking_as(body.user or None),
        message_id=metadata.get("message_id") or key,
        seen=answers[-1] if answers else None,
        language=metadata.get("language"),
        history=() if prompts else history,
        spoken=bool(call) or metadata.get("channel") == "voice",
        prompts=prompts,
    )
    caller.reach(message.conversation)
    return message


def _chore(body: ChatRequest, agent: str) -> str | None:
    """The answer to Open WebUI's request for a title, tags or the like, which no customer wrote.

    Such a request quotes the chat, secrets and all, so nothing of it is read or kept.
    """
    text = body.messages[-1].text.lstrip()
    # With `<context>`, the same heading wraps a customer's message about an attached file.
    if not text.startswith("### Task:") or "<context>" in text:
        return None
    return json.dumps({"title": agent, "tags": [], "follow_ups": [], "queries": [], "text": ""})


async def _only(text: str) -> AsyncIterator[str | Reply | Refusal]:
    yield text


def _where(reply: Reply) -> dict[str, Any]:
    names = ("conversation", "state", "status", "asking")
    return {"handrail": {name: getattr(reply, name) for name in names}}


def _whole(text: str) -> dict[str, Any]:
    said = {"role": "assistant", "content": text}
    choices = [{"index": 0, "message": said, "finish_reason": "stop"}]
    return {"object": "chat.completion", "choices": choices, "usage": _NO_USAGE}


async def _chunks(
    head: dict[str, Any], items: AsyncIterator[str | Reply | Refusal], body: ChatRequest
) -> AsyncIterator[tuple[str, str]]:
    head = head | {"object": "chat.completion.chunk"}

    def chunk(delta: dict[str, str], finish: str | None = None) -> dict[str, Any]:
        return head | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    yield "", json.dumps(chunk({"role": "assistant", "content": ""}))
    last = chunk({}, "stop")
    async for item in items:
        match item:
            case str():
                yield "", json.dumps(chunk({"content": item}))
            case Reply():
                last |= _where(item)
            case Refusal():
                last = item.body("/v1/")
    yield "", json.dumps(last)
    if _field(body.stream_options, "include_usage"):
        yield "", json.dumps(head | {"choices": [], "usage": _NO_USAGE})
    yield "", "[DONE]"


@router.post("/chat/completions", response_model=dict[str, Any])
async def complete_chat(
    body: ChatRequest,
    caller: TheCaller,
    dispatcher: TheDispatcher,
    x_conversation_id: Annotated[str | None, Header()] = None,
    x_openwebui_chat_id: Annotated[str | None, Header()] = None,
    idempotency_key: Annotated[str | None, Header()] = None,
) -> Response:
    """Takes one turn, with all of the user's messages that it has not heard yet."""
    agent = dispatcher.engine.services.blueprint.definition.name
    head = {"id": f"chatcmpl-{secrets.token_hex(12)}", "created": int(time.time()), "model": agent}
    if chore := _chore(body, agent):
        if body.stream:
            return responses.as_events(_chunks(head, _only(chore), body), {})
        return responses.as_json(head | _whole(chore), {})
    message = _message(body, caller, x_conversation_id, x_openwebui_chat_id, idempotency_key)
    headers = {"X-Conversation-Id": quote(message.conversation, safe=" :@/+")}
    if body.stream:
        return responses.as_events(_chunks(head, await dispatcher.stream(message), body), headers)
    reply = await dispatcher.send(message)
    return responses.as_json(head | _whole(reply.text) | _where(reply), headers)


@router.get("/models")
async def list_models(engine: TheEngine) -> dict[str, Any]:
    name = engine.services.blueprint.definition.name
    model = {"id": name, "object": "model", "created": 0, "owned_by": "handrail"}
    return {"object": "list", "data": [model]}
