"""Understands a message with a chat model."""

import json
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, Field

from handrail.machine.commands import (
    Clarify,
    ClearSlot,
    Command,
    DontKnow,
    InvalidValue,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
)
from handrail.machine.effects import View
from handrail.understanding import prompts
from handrail.understanding.embedded import Understanding
from handrail.understanding.intents import Intents
from handrail.understanding.model import Prompt
from handrail.understanding.proposals import ACTS, Check, Proposed
from handrail.understanding.situation import Situation

Output = TypeVar("Output", bound=BaseModel)
Consult = Callable[[str, Prompt, type[Output]], Output]
"""Calls the model for a purpose, and records that. Raises ModelError."""

MAX_FLOWS = 8
MAX_COMMANDS = 12


class Commands(BaseModel):
    # The bounds are for a server's grammar, so that a small model cannot ramble. They are not
    # validated, since a model that only goes over them has still understood.
    commands: list[Proposed] = Field(json_schema_extra={"maxItems": 8})
    reason: str = Field(json_schema_extra={"maxLength": 80})


def _flows(situation: Situation, intents: Intents, text: str) -> list[str]:
    """All of a few flows, so that the prompt's start is constant; of many, the likeliest."""
    startable = situation.blueprint.startable
    if len(startable) > MAX_FLOWS:
        likely = {match.flow for match in intents.rank(text, MAX_FLOWS)} | {situation.flow}
        return [flow for flow in startable if flow in likely]
    return list(startable)


def _as_proposals(command: Command) -> list[tuple[str, str, object]]:
    match command:
        case SetSlot(slot, value):
            return [("set", slot, value)]
        case Start(flow, given):
            return [("start", flow, ""), *(("set", slot, value) for slot, value in given.items())]
        case ClearSlot(slot):
            return [("change", slot, "")]
        case InvalidValue(slot) | Clarify(_, str(slot)):
            return [("set", slot, "?")]
        case Question(text) | Talk(text):
            return [("question", "", text[:200])]
        case TakeExit(event):
            return [("exit", event, "")]
        case SmallTalk():
            return [("chat", "", "")]
        case DontKnow(slot):
            return [("dont_know", slot or "", "")]
    return [(name, "", "") for name, act in ACTS.items() if act == command]


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def understand(
    situation: Situation,
    intents: Intents,
    consult: Consult[Commands],
    text: str,
    local: Understanding,
) -> Understanding:
    """`local` is the embedded reading, which the model is shown and may overrule."""
    guess = [
        {"do": do, "name": name, "value": _text(value)[:200]}
        for command in local.commands
        for do, name, value in _as_proposals(command)
    ]
    flows = _flows(situation, intents, text)
    shown = json.dumps(guess, ensure_ascii=False, separators=(",", ":"))
    prompt = prompts.understand(situation, View.of(situation.snapshot), flows, text, shown)
    output = consult("understand", prompt, Commands)
    proposed = output.commands[:MAX_COMMANDS]
    if [p.model_dump() for p in proposed] == guess:
        return Understanding(local.commands, local.stated, output.reason)
    commands = Check(situation, text, local.commands).commands(proposed)
    return Understanding(commands or local.commands, local.stated, output.reason)
