"""Understands a message with a chat model. Nothing that it says is taken on trust."""

import json
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from pydantic import BaseModel
from rapidfuzz import fuzz

from handrail.machine.commands import (
    Act,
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
from handrail.slots import Reading
from handrail.understanding import clauses, consent, prompts, values
from handrail.understanding.clauses import Mood, blank
from handrail.understanding.embedded import Understanding
from handrail.understanding.intents import Intents
from handrail.understanding.model import Prompt
from handrail.understanding.scene import view_of
from handrail.understanding.situation import Situation

Output = TypeVar("Output", bound=BaseModel)
Consult = Callable[[str, Prompt, type[Output]], Output]
"""Calls the model for a purpose, and records that. Raises ModelError."""

MAX_FLOWS = 8
MAX_COMMANDS = 12
_SAID = 80
_ACTS: dict[str, Command] = {
    "yes": Act.AFFIRM,
    "no": Act.DENY,
    "dont_know": DontKnow(),
    "other": Act.OUT_OF_SCOPE,
    **{act.value: act for act in (Act.CANCEL, Act.RESTART, Act.BACK, Act.UNDO, Act.REDO)},
    **{act.value: act for act in (Act.REPEAT, Act.WHY, Act.PERSON)},
}


class Proposed(BaseModel):
    do: Literal[
        "set", "start", "change", "yes", "no", "question", "exit", "cancel", "restart", "back",
        "undo", "redo", "repeat", "why", "dont_know", "person", "chat", "other",
    ]  # fmt: skip
    name: str
    value: str


class Commands(BaseModel):
    commands: list[Proposed]
    reason: str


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
    return [(name, "", "") for name, act in _ACTS.items() if act == command]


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
    prompt = prompts.understand(situation, view_of(situation.snapshot), flows, text, shown)
    output = consult("understand", prompt, Commands)
    proposed = output.commands[:MAX_COMMANDS]
    if [p.model_dump() for p in proposed] == guess:
        return Understanding(local.commands, local.stated, output.reason)
    commands = _Checked(situation, text, local.commands).commands(proposed)
    return Understanding(commands or local.commands, local.stated, output.reason)


class _Checked:
    def __init__(self, situation: Situation, text: str, local: Sequence[Command]) -> None:
        self.situation, self.text, self.local = situation, text, local
        self.clauses = clauses.split(situation.language, text)
        self.in_open_state = situation.node is not None and situation.node.kind == "open"

    def commands(self, proposed: Sequence[Proposed]) -> list[Command]:
        situation = self.situation
        starts = [p for p in proposed if p.do == "start"]
        found: list[Command] = []
        # A set belongs to the start before it. With no flow to answer, it belongs to the first.
        owner = starts[0] if starts and not situation.active else None
        readings: dict[int, list[Reading]] = {id(start): [] for start in starts}
        for proposal in proposed:
            if proposal.do == "start":
                owner = proposal
            elif proposal.do != "set":
                found += self._other(proposal)
            elif owner and (reading := self._value(proposal, owner.name)):
                readings[id(owner)].append(reading)
            elif not owner and (reading := self._value(proposal, None)):
                found.append(values.command(situation, reading))
        for index, start in enumerate(starts):
            another = start.name in (earlier.name for earlier in starts[:index])
            if start.name not in situation.blueprint.startable:
                found.append(Start(start.name[:100]))
            elif not another or readings[id(start)]:
                found += values.start(
                    situation, start.name, readings[id(start)], self.text, another
                )
        return [command for index, command in enumerate(found) if command not in found[:index]]

    def _value(self, proposal: Proposed, flow: str | None) -> Reading | None:
        """A value counts only if the message holds it, in words or as our own parser read it."""
        situation, blueprint, slot = self.situation, self.situation.blueprint, proposal.name
        if slot not in blueprint.definition.slots or slot in blueprint.secrets:
            return None
        is_new = flow is not None and not (situation.active and flow == situation.flow)
        setting = values.opening_setting(situation) if is_new else situation.setting
        asked = [clause.span for clause in self.clauses if clause.mood is Mood.QUESTION]
        stated = self.text if is_new else blank(self.text, asked)
        reading = blueprint.slots.parse(slot, proposal.value[:4000], setting)
        among = blueprint.askable(flow) if flow in blueprint.startable else situation.among
        own = [
            found
            for slots in (among, [slot])
            for found in blueprint.slots.read(stated, slots, setting)
            if getattr(found, "slot", None) == slot
        ]
        said = fuzz.partial_ratio(proposal.value.casefold(), stated.casefold()) >= _SAID
        digits = set(filter(str.isdigit, clauses.words(proposal.value)))
        if reading and said and digits <= set(clauses.words(stated)):
            same = [found for found in own if stated[slice(*found.span)] != proposal.value]
            # The words around a value can settle it: "7" in "7 in the morning".
            around = [
                f for f in same if proposal.value.casefold() in stated[slice(*f.span)].casefold()
            ]
            kind = blueprint.definition.slots[slot].type
            return around[0] if around and kind not in ("text", "name") else reading
        agreeing = [f for f in own if getattr(f, "value", f) == getattr(reading, "value", None)]
        if own:
            return (agreeing or own)[0]
        # No parser can check a value that was paraphrased or translated, so only an answer may be.
        unread = not any(
            isinstance(c, SetSlot | Start | Question | Act)
            for c in self.local
            if c is not Act.UNCLEAR
        )
        return reading if unread and slot == situation.snapshot.asking and stated.strip() else None

    def _other(self, proposal: Proposed) -> list[Command]:
        situation = self.situation
        match proposal.do:
            case "change":
                return [ClearSlot(proposal.name[:100])]
            case "exit":
                return [TakeExit(proposal.name[:100], self.text)]
            case "question" | "other" | "chat" if self.in_open_state:
                return [Talk(self.text)]
            case "question":
                own = [command for command in self.local if isinstance(command, Question)]
                return [*own] or [Question(self.text)]
            case "chat":
                own_talk = [command for command in self.local if isinstance(command, SmallTalk)]
                return [*own_talk] or [SmallTalk("chat" if situation.active else "noted")]
            case "yes" if consent.has_reservation(situation.language, self.clauses):
                return [Act.UNCLEAR]
            case "yes":
                # A change that our own parser saw is enough to withhold the yes.
                changes = (SetSlot, ClearSlot, InvalidValue, Clarify)
                return [Act.AFFIRM, *(c for c in self.local if isinstance(c, changes))]
        return [_ACTS[proposal.do]]
