"""What routes ask of a request: the parts of the server, and a caller who may."""

from typing import Annotated
from urllib.parse import unquote

from fastapi import Depends, Request

from handrail.runtime.engine import Engine
from handrail.runtime.incoming import identifier
from handrail.server.access import Caller
from handrail.server.dispatch import Dispatcher
from handrail.server.refusals import Refusal

# Each is async so that FastAPI does not take a thread to run it.


async def _dispatcher(request: Request) -> Dispatcher:
    dispatcher: Dispatcher = request.app.state.dispatcher
    return dispatcher


async def _engine(request: Request) -> Engine:
    return (await _dispatcher(request)).engine


async def _caller(request: Request) -> Caller:
    caller: Caller = request.scope["caller"]
    return caller


TheDispatcher = Annotated[Dispatcher, Depends(_dispatcher)]
TheEngine = Annotated[Engine, Depends(_engine)]
TheCaller = Annotated[Caller, Depends(_caller)]


async def _conversation(id: str, caller: TheCaller) -> str:
    conversation = identifier("conversation", unquote(id, errors="surrogateescape"))
    caller.reach(conversation)
    return conversation


ConversationId = Annotated[str, Depends(_conversation)]


async def reader(caller: TheCaller) -> None:
    caller.read()


async def key_holder(caller: TheCaller) -> None:
    if caller.conversation is not None:
        raise Refusal(403, "A token can only send and read its conversation's messages.")


async def operator(caller: TheCaller) -> None:
    await key_holder(caller)
    if not caller.operator:
        raise Refusal(403, "This needs HANDRAIL_OPERATOR_KEY as the bearer key.")
