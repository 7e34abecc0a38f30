"""Writes a played script as a conversation that a person can read."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from handrail.checker.inputs import Event, Lapse, Message, OperatorUndo, Returned, Settled, Timer
from handrail.checker.script import Beat
from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    Command,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
)
from handrail.machine.effects import Ask, Decision, Remark, Say, Transition, View
from handrail.machine.lapsing import QUESTION
from handrail.machine.repairs import REPAIRS
from handrail.understanding.wording import Wording

PHRASES: dict[Command, str] = {
    **{repair.command: repair.phrase for repair in REPAIRS},
    Act.AFFIRM: "yes",
    Act.DENY: "no",
    Act.OUT_OF_SCOPE: "who won the chess olympiad on Mars?",
    Act.UNCLEAR: "???",
}
_MAX_STATES = 12


def _phrase(wording: Wording, beat: Beat, command: Command, alone: bool) -> str:
    slots = wording.scene.blueprint.slots
    match command:
        case Start(_, values, request):
            given = (_phrase(wording, beat, SetSlot(s, v), False) for s, v in values.items())
            return ", ".join([request or "", *given])
        case SetSlot(slot, value):
            said, run = (
                beat.said.get(slot) or wording.scene.show(slot, value, View.of(beat.before)),
                beat.before.run,
            )
            if alone and slot == beat.before.asking:
                return said
            if run and slot in run.slots:
                return f"change the {slots.label(slot)} to {said}"
            return f"the {slots.label(slot)} is {said}"
        case ClearSlot(slot):
            return f"I want to change the {slots.label(slot)}"
        case Question(text) | Talk(text):
            return text
        case TakeExit(event, text):
            return text or event
        case SmallTalk():
            return "how are you?"
        case Clarify():
            return "(something ambiguous)"
    return PHRASES[command]


def message(wording: Wording, beat: Beat) -> str:
    assert isinstance(beat.given, Message)
    commands = beat.given.commands
    return ", ".join(_phrase(wording, beat, c, len(commands) == 1) for c in commands)


def _decisive(fields: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """What a condition could read of the records that a tool gave, as "Red.status"."""
    lists = (value for value in fields.values() if isinstance(value, list))
    for record in (each for value in lists for each in value if isinstance(each, dict)):
        for name, value in record.items():
            is_made_up = isinstance(value, list) or str(value).startswith("‹")
            if name not in ("value", "label") and not is_made_up:
                yield f"{record.get('label')}.{name}", value


def _opening(wording: Wording, beat: Beat) -> tuple[str, str]:
    match beat.given:
        case Message():
            return "customer", message(wording, beat)
        case Returned(None, result):
            return "model", f"takes the exit {result.outcome}" if result.outcome else "answers"
        case Returned(tool, result):
            fields = ", ".join(f"{name} = {value}" for name, value in _decisive(result.fields))
            line = f"{result.fallback or tool} → {result.outcome}"
            return "tool", f"{line} ({fields})" if fields else line
        case Event(name):
            return "event", name
        case Timer():
            return "event", "timeout"
        case Lapse(name):
            return "time", "half an hour passes" if name == QUESTION else f"{name} expires"
        case Settled(tool, result):
            return "operator", f"settles {tool} as {result.outcome}"
        case OperatorUndo(to):
            return "operator", f"undoes back to {to}"
    raise AssertionError(beat.given)


def lines(wording: Wording, beats: Sequence[Beat], fault: str) -> Iterator[tuple[str, str]]:
    """Each line with who it is from, up to the first decision with the code `fault`."""
    for beat in beats:
        yield _opening(wording, beat)
        passed = 0
        for effect in beat.effects:
            match effect:
                case Say(text, view):
                    yield "agent", wording.scene.fill(text, view)
                case Ask():
                    yield "agent", wording.ask(effect)
                case Remark() if not effect.filler:
                    yield "agent", wording.remark(effect)
                case Transition(state, event, target):
                    yield "", f"{state} —{event}→ {target or 'end'}"
                    if (passed := passed + 1) == _MAX_STATES and fault == "no-pause":
                        return
                case Decision(code, reason) if code == fault and beat is beats[-1]:
                    yield "FAULT", reason
                    return
                case Decision("went-back" | "stale" | "expired" | "late-yes" | "ask-again", reason):
                    yield "", reason
