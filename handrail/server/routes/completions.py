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
    user: str | None = None
    metadata: dict[str, Any] | None = None


def _message(body: ChatRequest, caller: Caller, named: str | None, key: str | None) -> Incoming:
    spoken = [message for message in body.messages if message.role in ("user", "assistant")]
    if not spoken or spoken[-1].role != "user":
        raise InputError("The last of `messages` must be the user's.")
    answers = [message.text for message in spoken if message.role == "assistant"]
    metadata = body.metadata or {}
    conversation = named or metadata.get("conversation") or caller.conversation
    conversation = conversation or (f"user:{body.user}" if body.user else None)
    roles = [message.role for message in spoken]
    if conversation is None and "assistant" in roles[roles.index("user") :]:
        # Two customers can have the same history, so it cannot stand for an id.
        raise InputError(
            "Name the conversation, in the header X-Conversation-Id, in "
            "`metadata.conversation` or in `user`."
        )
    message = Incoming(
        conversation or secrets.token_hex(16),
        spoken[-1].text,
        caller.speaking_as(body.user or None),
        metadata.get("message_id") or key,
        answers[-1] if answers else None,
        language=metadata.get("language"),
        history=[("customer" if each.role == "user" else "agent", each.text) for each in spoken],
    )
    caller.reach(message.conversation)
    return message


def _where(reply: Reply) -> dict[str, Any]:
    names = ("conversation", "state", "status", "asking")
    return {"handrail": {name: getattr(reply, name) for name in names}}


@router.post("/chat/completions", response_model=dict[str, Any])
async def complete_chat(
    body: ChatRequest,
    caller: TheCaller,
    dispatcher: TheDispatcher,
    x_conversation_id: Annotated[str | None, Header()] = None,
    idempotency_key: Annotated[str | None, Header()] = None,
) -> Response:
    """Takes one turn, with all of the user's messages that it has not heard yet."""
    message = _message(body, caller, x_conversation_id, idempotency_key)
    headers = {"X-Conversation-Id": quote(message.conversation, safe=" :@/+")}
    head = {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "created": int(time.time()),
        "model": dispatcher.engine.services.blueprint.definition.name,
    }
    if not body.stream:
        reply = await dispatcher.send(message)
        said = {"role": "assistant", "content": reply.text}
        choices = [{"index": 0, "message": said, "finish_reason": "stop"}]
        whole = {"object": "chat.completion", "choices": choices, "usage": _NO_USAGE}
        return responses.as_json(head | whole | _where(reply), headers)
    items = await dispatcher.stream(message)

    def chunk(delta: dict[str, str], reply: Reply | None = None) -> tuple[str, str]:
        choices = [{"index": 0, "delta": delta, "finish_reason": "stop" if reply else None}]
        part = {"object": "chat.completion.chunk", "choices": choices}
        return "", json.dumps(head | part | (_where(reply) if reply else {}))

    async def events() -> AsyncIterator[tuple[str, str]]:
        yield chunk({"role": "assistant", "content": ""})
        async for item in items:
            match item:
                case str():
                    yield chunk({"content": item})
                case Reply():
                    yield chunk({}, item)
                case Refusal():
                    yield "", json.dumps(item.body("/v1/"))
        yield "", "[DONE]"

    return responses.as_events(events(), headers)


@router.get("/models")
async def list_models(engine: TheEngine) -> dict[str, Any]:
    name = engine.services.blueprint.definition.name
    model = {"id": name, "object": "model", "created": 0, "owned_by": "handrail"}
    return {"object": "list", "data": [model]}
