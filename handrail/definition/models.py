"""The shape of an agent. How its names fit together is checked in `validation`."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from handrail.definition.conditions import condition
from handrail.language.packs import ENGLISH
from handrail.language.translated import Text
from handrail.slots import Slot

FORMAT = 1
_ACTIONS = ("confirm", "call", "branch", "run", "open", "wait", "handoff", "end")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_DURATION_PART = re.compile(r"\s*(\d{1,9}(?:\.\d+)?)\s*([smhdw])")


def seconds(duration: str) -> float:
    """Reads a duration such as `90s`, `24h` or `1h30m`."""
    parts = _DURATION_PART.findall(duration)
    if not parts or _DURATION_PART.sub("", duration).strip():
        raise ValueError(f"{duration!r} is no duration. Write one such as 90s, 15m, 24h or 7d.")
    return sum(float(count) * _SECONDS[unit] for count, unit in parts)


Names = Annotated[
    list[str], BeforeValidator(lambda v: [v] if isinstance(v, str) else v, list[str] | str)
]


def _lasting(duration: str) -> str:
    if not seconds(duration):
        raise ValueError("Nothing can be used in no time. Write a duration such as 15m.")
    return duration


def _conditional(text: str) -> str:
    condition(text)
    return text


def _spelled_keys(ways: object) -> object:
    if not isinstance(ways, dict):
        return ways
    return {str(key).lower() if isinstance(key, bool) else key: way for key, way in ways.items()}


ConditionText = Annotated[str, AfterValidator(_conditional)]
Duration = Annotated[str, AfterValidator(_lasting)]


class _Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        validate_by_name=True,
        serialize_by_alias=True,
    )


class Limit(_Model):
    times: int = Field(ge=0)
    """How often the state may be entered."""
    then: str
    """The state that the next entry goes to instead."""


class Exit(_Model):
    when: Text
    """What the customer says or wants, in words."""
    examples: list[str] = []
    """Messages that take this exit."""
    next: str


class State(_Model):
    label: Text | None = None
    """What built-in sentences call it, as in "at the payment step"."""
    limit: Limit | None = None
    say: Text | None = None
    """Said verbatim on entry."""
    clear: Names = []
    """Slots emptied on entry."""
    set: dict[str, Any] = {}
    """Slots filled on entry, with constants or templates."""
    note: Text | None = None
    """Written to the ledger on entry, such as why a step is skipped."""
    collect: Names | dict[str, Names] | None = None
    """Slots to ask for, or named alternatives of which one must be complete."""
    confirm: Text | None = None
    """Asked verbatim, for an explicit yes or no."""
    call: str | None = None
    """The tool to run."""
    branch: str | None = None
    """A slot, a `{tool.field}`, a condition or a Python predicate that picks the event."""
    run: str | None = None
    """The flow to run and return from."""
    each: str | None = None
    """Runs the flow once for each entry of this list."""
    as_: str | None = Field(default=None, alias="as")
    """The slot that holds the entry. A `list` slot fills its `of` slots instead."""
    open: Text | None = None
    """The goal that a model converses toward."""
    tools: Names = []
    """Read-only tools that an open state may use."""
    wait: str | None = None
    """How long to pause for an outside event: a duration such as `24h`, or `forever`."""
    inbox: bool | None = None
    """Whether its `wait` is for a person, and so shows in the Inbox and goes to the webhook."""
    handoff: Text | Literal[True] | None = None
    """Passes the conversation to a person, for this reason."""
    end: str | None = None
    """Ends the flow under this name."""
    expires: Duration | None = None
    """How long its facts last, such as `15m`. A rule that needs one then has it earned again."""
    next: str | None = None
    on: Annotated[dict[str, str | Exit], BeforeValidator(_spelled_keys)] = {}
    """The state that each event leads to."""
    knowledge: Names | None = None
    """Files, folders or `file#heading` that questions are answered from first."""

    @field_validator("wait")
    @classmethod
    def _is_duration(cls, wait: str | None) -> str | None:
        if wait not in (None, "forever"):
            seconds(str(wait))
        return wait

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        actions: list[str] = [name for name in _ACTIONS if getattr(self, name) is not None]
        if self.collect is not None and actions and actions != ["call"]:
            actions.insert(0, "collect")
        if (self.each and not self.run) or (self.as_ and not self.each):
            raise ValueError("`each` goes with `run`, and `as` with `each`.")
        if self.inbox is not None and self.wait is None:
            raise ValueError("`inbox` goes with `wait`.")
        if len(actions) > 1:
            raise ValueError(
                f"A state does one thing, but this one has {' and '.join(actions)}. Split it."
            )
        return self

    @property
    def kind(self) -> str:
        for name in _ACTIONS:
            if getattr(self, name) is not None:
                return name
        return "say" if self.collect is None else "collect"


class Holds(_Model):
    holds: ConditionText
    """A condition on the values, such as `order.status == 'delivered'`."""


class AnyOf(_Model):
    any: list[str | Holds] = Field(min_length=1)
    """Facts or conditions of which at least one must hold."""


class Rule(_Model):
    before: str
    """A state, in a flow's rules; a tool, in the agent's."""
    when: ConditionText | None = None
    """The rule applies only where this holds, such as `amount > 1000`."""
    require: Annotated[
        list[str | AnyOf | Holds],
        BeforeValidator(
            lambda v: [v] if isinstance(v, str | dict | AnyOf | Holds) else v,
            list[str | AnyOf | Holds] | str | AnyOf | Holds,
        ),
        Field(min_length=1),
    ]
    """Facts: `STATE.event`, `flow.STATE.event` or `flow.end`. Or `{holds: CONDITION}`."""
    source: str | None = None
    """Where in the manuals it comes from: `file#heading`, a file, or a heading."""


class Flow(_Model):
    description: Text | None = None
    """What the flow does for the customer, as an imperative: "Send money to a saved payee"."""
    examples: list[str] = []
    """Messages that start it. With none, only other flows do."""
    keep: Names = []
    """Ends that last for the whole conversation, or until they expire."""
    expires: Duration | None = None
    """How long its ends last, such as `15m`."""
    knowledge: Names = []
    """The scope of states that name none."""
    states: dict[str, State] = Field(min_length=1)
    """The first state is the start."""
    rules: list[Rule] = []


class Server(_Model):
    command: list[str] | None = Field(default=None, min_length=1)
    """Starts an MCP server on stdio, in the agent's folder. `python` is this interpreter."""
    env: dict[str, str] = {}
    """Its environment. `${NAME}` is read from ours."""
    url: str | None = None
    """An MCP server on streamable HTTP. `${NAME}` is read from the environment."""
    headers: dict[str, str] = {}

    @model_validator(mode="after")
    def _has_one_transport(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("A server needs either `command` or `url`.")
        return self


class ToolOptions(_Model):
    server: str | None = None
    """The MCP server that has it. With none, it is a function or LangChain tool in tools.py."""
    name: str | None = None
    """Its name on the server or in tools.py, where that differs."""
    description: str | None = None
    parameters: Names | dict[str, str] | None = None
    """The slots that it takes, or a slot for each parameter."""
    outcomes: Annotated[Names, Field(min_length=1)] | None = None
    outcome_field: str | None = None
    """The field of its result that names the outcome."""
    read_only: bool | None = None
    idempotent: bool | None = None
    unchanged: Names | None = None
    """Outcomes by which it wrote nothing."""
    undo: str | None = None
    fallback: str | None = None
    timeout: float | None = Field(default=None, gt=0)
    """Seconds."""
    retries: int | None = Field(default=None, ge=0, le=10)


class Phrases(_Model):
    add: Names = []
    """Phrases that also count."""
    remove: Names = []
    """Built-in phrases that do not."""


class Definition(_Model):
    format: int = FORMAT
    name: str = Field(min_length=1)
    """Conversations are stored under this name."""
    knowledge: Path | None = None
    """The folder of manuals."""
    disclosure: Text | None = None
    """Said first, once."""
    test_data: Text | None = None
    """Shown by `handrail chat` and the console to someone trying the agent."""
    languages: list[str] = []
    """Those that it speaks, such as `[en, es]`. The first is the default. With none, English."""
    locale: str = "en_US"
    timezone: str | None = None
    """An IANA name. With none, the clock's own zone."""
    memory: bool | None = None
    """Whether to remember what a `user` says. With none, yes, unless the store is encrypted."""
    slots: dict[str, Slot] = {}
    flows: dict[str, Flow] = {}
    rules: list[Rule] = []
    """Rules about a tool, wherever it is called."""
    handoff: str | None = None
    """The flow that runs wherever the agent would pass to a person by itself."""
    servers: dict[str, Server] = {}
    tools: dict[str, ToolOptions] = {}
    sentences: dict[str, Text] = {}
    """Replacements for the built-in sentences."""
    words: dict[str, Phrases] = {}
    """Changes to the built-in phrases for a yes, a repair or small talk."""

    @property
    def spoken(self) -> list[str]:
        return list(dict.fromkeys(self.languages)) or [ENGLISH]

    @field_validator("format")
    @classmethod
    def _is_known(cls, value: int) -> int:
        if value != FORMAT:
            raise ValueError(f"This Handrail reads format {FORMAT}, not {value}. Upgrade Handrail.")
        return value
