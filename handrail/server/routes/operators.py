"""Routes for the people and systems that look after conversations."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Query
from starlette.responses import Response

from handrail.errors import InputError, NoConversationError
from handrail.runtime import actions, privacy
from handrail.runtime.inbox import InboxHandoff
from handrail.server import bodies, responses, statistics, views
from handrail.server.dispatch import Dispatcher
from handrail.server.parameters import ConversationId, TheDispatcher, TheEngine, operator
from handrail.store.port import Need
from handrail.store.store import Listing

router = APIRouter(tags=["operators"], dependencies=[Depends(operator)])


async def _act(
    dispatcher: Dispatcher,
    conversation: str,
    action: actions.Action,
    body: bodies.Action | bodies.Claim,
) -> Response:
    """The caller is not the customer, so the customer's next reply says this one too."""
    reply = await dispatcher.start(
        conversation,
        lambda: dispatcher.engine.act(
            conversation, action, delivered=False, message_id=body.message_id
        ),
    )
    return responses.as_json(reply.to_json())


@router.get("/inbox")
async def read_inbox(
    dispatcher: TheDispatcher,
    limit: Annotated[int, Query(ge=1, le=10_000, description="Of each kind.")] = 200,
) -> bodies.Inbox:
    """The unknown writes, handoffs and requests that wait for a person."""
    return await dispatcher.desk.listing(limit)


@router.post("/inbox/next")
async def claim_next(body: bodies.Claimant, dispatcher: TheDispatcher) -> InboxHandoff | None:
    """Claims the longest waiting handoff that nobody has. Null if there is none."""
    claim = bodies.Claim.model_validate({"operator": body.operator})
    for item in await asyncio.to_thread(dispatcher.desk.items):
        if isinstance(item, InboxHandoff) and item.claimed_by is None:
            # A colleague may have claimed it, or handed it back, in the meantime.
            with suppress(InputError):
                await _act(dispatcher, item.conversation, actions.claim(body.operator), claim)
                return item.model_copy(update={"claimed_by": body.operator})
    return None


@router.get("/conversations")
def list_conversations(
    engine: TheEngine,
    need: Need | None = None,
    user: bodies.Name | None = None,
    before: Annotated[datetime | None, Query(description="The last `updated` read.")] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[Listing]:
    """Newest first."""
    before = before and (before if before.tzinfo else before.replace(tzinfo=UTC))
    return engine.store.select(need=need, user=user, before=before, limit=limit)


@router.get("/conversations/{id}/steps", response_model=list[dict[str, Any]])
def read_steps(conversation: ConversationId, engine: TheEngine, personal: bool = False) -> Response:
    """The ledger. Values of personal slots are masked unless `personal` is true."""
    steps = privacy.exported(engine.existing(conversation).steps(), personal=personal)
    return responses.as_json([step.to_json() for step in steps])


@router.post("/conversations/{id}/events", response_model=bodies.Reply)
async def send_event(
    conversation: ConversationId, body: bodies.Event, dispatcher: TheDispatcher
) -> Response:
    """An outside event, such as an approval. `resume` hands the conversation back."""
    action = actions.signal(body.event, body.operator, body.request)
    return await _act(dispatcher, conversation, action, body)


@router.post("/conversations/{id}/takeover", response_model=bodies.Reply)
async def take_over(
    conversation: ConversationId, dispatcher: TheDispatcher, body: bodies.Action | None = None
) -> Response:
    body = body or bodies.Action.model_validate({})
    return await _act(dispatcher, conversation, actions.take_over(body.operator), body)


@router.post("/conversations/{id}/claim", response_model=bodies.Reply)
async def claim_handoff(
    conversation: ConversationId, body: bodies.Claim, dispatcher: TheDispatcher
) -> Response:
    """Until it is released or handed back, other operators get 409 for replying."""
    action = actions.claim(body.operator, force=body.force)
    return await _act(dispatcher, conversation, action, body)


@router.post("/conversations/{id}/release", response_model=bodies.Reply)
async def release_handoff(
    conversation: ConversationId, body: bodies.Claim, dispatcher: TheDispatcher
) -> Response:
    action = actions.claim(body.operator, force=body.force, release=True)
    return await _act(dispatcher, conversation, action, body)


@router.post("/conversations/{id}/replies", response_model=bodies.Reply)
async def reply_as_a_person(
    conversation: ConversationId, body: bodies.PersonsReply, dispatcher: TheDispatcher
) -> Response:
    action = actions.reply(body.text, body.operator)
    return await _act(dispatcher, conversation, action, body)


@router.post("/conversations/{id}/settlements", response_model=bodies.Reply)
async def settle(
    conversation: ConversationId, body: bodies.Settlement, dispatcher: TheDispatcher
) -> Response:
    """Says how an unknown write ended."""
    action = actions.settle(body.outcome, body.fields, body.key, body.operator, body.hand_back)
    return await _act(dispatcher, conversation, action, body)


@router.delete("/conversations/{id}")
async def erase_conversation(
    conversation: ConversationId, dispatcher: TheDispatcher
) -> bodies.Erased:
    erased = await dispatcher.start(conversation, lambda: dispatcher.engine.erase(conversation))
    if not erased:
        raise NoConversationError(conversation)
    return bodies.Erased(erased=erased)


@router.delete("/users/{id}")
async def erase_user(id: str, engine: TheEngine) -> bodies.Erased:
    """All of one user's conversations, and their long-term memory."""
    user = unquote(id, errors="surrogateescape")
    return bodies.Erased(erased=await asyncio.to_thread(engine.erase, user=user))


# These two serve the console, and change with it.


@router.get("/internal/agent", include_in_schema=False)
def read_agent(engine: TheEngine) -> dict[str, Any]:
    return views.outline(engine.services.blueprint)


@router.get("/internal/statistics", include_in_schema=False)
def read_statistics(
    engine: TheEngine, days: Annotated[int, Query(ge=1, le=3650)] = 30
) -> dict[str, Any]:
    return statistics.statistics(engine, days)
