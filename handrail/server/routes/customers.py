"""Routes for whatever carries a customer's messages."""

import json
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request
from starlette.responses import Response

from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.server import bodies, responses, views
from handrail.server.access import Caller
from handrail.server.parameters import (
    ConversationId,
    TheCaller,
    TheDispatcher,
    TheEngine,
    key_holder,
    reader,
)
from handrail.server.refusals import Refusal

router = APIRouter(prefix="/conversations/{id}", tags=["customers"])


def _shown(reply: Reply, caller: Caller) -> dict[str, Any]:
    """Tools' results and slots that only `set` fills are not for the customer's browser."""
    if caller.conversation is not None:
        reply = replace(reply, slots={}, steps=(), summary=None, waiting=[])
    return reply.to_json()


@router.post(
    "/messages", response_model=bodies.Reply, responses={200: {"content": {responses.EVENTS: {}}}}
)
async def send_message(
    conversation: ConversationId,
    body: bodies.CustomerMessage,
    request: Request,
    caller: TheCaller,
    dispatcher: TheDispatcher,
) -> Response:
    """Takes a turn. With `Accept: text/event-stream`, `text` events come before the `reply`."""
    user = caller.speaking_as(body.user)
    message = Incoming(
        conversation,
        body.text,
        user,
        message_id=body.message_id,
        seen=body.seen,
        choice=body.choice,
        language=body.language,
    )
    if responses.EVENTS not in request.headers.get("accept", ""):
        return responses.as_json(_shown(await dispatcher.send(message), caller))
    items = await dispatcher.stream(message)

    async def events() -> AsyncIterator[tuple[str, str]]:
        async for item in items:
            match item:
                case str():
                    yield "text", json.dumps({"text": item})
                case Reply():
                    yield "reply", json.dumps(_shown(item, caller))
                case Refusal():
                    yield "error", json.dumps(item.body(request.url.path))

    return responses.as_events(events())


@router.get("/messages", dependencies=[Depends(reader)])
def read_messages(
    conversation: ConversationId,
    engine: TheEngine,
    after: Annotated[int, Query(ge=0, lt=2**31, description="The last `number` read.")] = 0,
) -> list[bodies.Utterance]:
    """All that was said, also by timers, events and people. Poll it to deliver those."""
    return list(views.transcript(engine.existing(conversation).steps(after)))


@router.get("", dependencies=[Depends(key_holder), Depends(reader)])
def read_conversation(
    conversation: ConversationId, caller: TheCaller, engine: TheEngine
) -> bodies.Conversation:
    return views.conversation(engine, conversation, for_operator=caller.operator)


@router.post("/token", dependencies=[Depends(key_holder)])
async def make_token(
    conversation: ConversationId,
    request: Request,
    engine: TheEngine,
    body: bodies.TokenRequest | None = None,
) -> bodies.Token:
    """A bearer token for a browser, good for this conversation's messages only."""
    body = body or bodies.TokenRequest.model_validate({})
    expires = datetime.now(UTC) + timedelta(seconds=body.seconds)
    agent = engine.services.blueprint.definition.name
    token = request.app.state.keys.token(agent, conversation, body.user, expires.timestamp())
    return bodies.Token(token=token, expires=expires)
