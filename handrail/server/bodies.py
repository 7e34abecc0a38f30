"""What the routes take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from handrail.definition.results import Shape
from handrail.machine.snapshot import Status
from handrail.runtime.inbox import Item
from handrail.runtime.incoming import MAX_ID_CHARACTERS

Name = Annotated[str, Field(min_length=1, max_length=MAX_ID_CHARACTERS)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class CustomerMessage(_Request):
    text: str | None = None
    choice: Name | list[Name] | None = Field(None, description="In place of `text`: an id, or ids.")
    user: Name | None = None
    message_id: Name | None = Field(None, description="A repeated id gets the stored reply.")
    language: Name | None = Field(None, description="One of the agent's. It holds from now on.")
    seen: str | None = Field(None, description="The last text that the customer was shown.")


class Nothing(_Request):
    pass


class TokenRequest(_Request):
    user: Name | None = None
    seconds: int = Field(3600, ge=1, le=30 * 86400)


class Action(_Request):
    operator: Name | None = Field(None, description="Who acts, for the ledger.")
    message_id: Name | None = Field(None, description="A repeated id gets the stored reply.")


class Event(Action):
    event: Name
    request: Name | None = Field(None, description="Of `waiting`. Without it, the oldest.")


class PersonsReply(Action):
    text: str


class Settlement(Action):
    outcome: Name
    fields: dict[str, Any] = Field({}, description="What the tool would have returned.")
    key: Name | None = Field(None, description="Of the unknown write. Without it, the oldest.")
    hand_back: bool = Field(True, description="It never does while a person is wanted.")


class Claimant(_Request):
    operator: Name


class Claim(Claimant):
    force: bool = Field(False, description="Even if another operator has claimed it.")
    message_id: Name | None = Field(None, description="A repeated id gets the stored reply.")


class Choice(BaseModel):
    id: str
    label: str
    value: Any


class WaitingRequest(BaseModel):
    request: str
    state: str
    events: list[str]
    slots: dict[str, Any]


class DescribedRequest(WaitingRequest):
    title: str
    values: dict[str, str] = Field(description="By label, as a person reads them.")
    timer: datetime | None


class Reply(BaseModel):
    text: str
    state: str | None
    status: Status
    asking: str | None
    slots: dict[str, Any]
    sources: list[dict[str, Any]]
    steps: list[dict[str, Any]]
    model_calls: int
    conversation: str
    summary: str | None
    language: str
    choices: list[Choice]
    waiting: list[WaitingRequest] = Field(description="Empty for a customer's token.")


class Utterance(BaseModel):
    number: int
    at: datetime
    speaker: Literal["customer", "agent", "person"]
    text: str


class UnknownWrite(BaseModel):
    key: str
    tool: str
    input: dict[str, Any]
    error: str | None
    outcomes: list[str]
    fields: dict[str, dict[str, Shape]] = Field(description="What each outcome must come with.")


class Conversation(BaseModel):
    conversation: str
    user: str | None
    state: str | None
    status: Status
    asking: str | None
    slots: dict[str, Any]
    events: list[str] = Field(description="The outside events that it takes now.")
    waiting: list[DescribedRequest]
    timer: datetime | None
    summary: str | None = Field(description="While a person has it. Only operators see it.")
    claimed_by: str | None = Field(description="Only operators see it.")
    unknown: list[UnknownWrite] = Field(description="Only operators see them.")
    turns: int
    updated: datetime


class Inbox(BaseModel):
    items: list[Item] = Field(description="The longest waiting first.")
    counts: dict[str, int] = Field(description="Of each kind, beyond the limit too.")
    complete: bool = Field(description="False while older conversations are still being read.")
    undelivered: int = Field(description="Conversations with a notice that the webhook refused.")


class Token(BaseModel):
    token: str
    expires: datetime


class Erased(BaseModel):
    erased: int


class Error(BaseModel):
    error: str
