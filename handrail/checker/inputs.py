"""The things that can happen to a conversation. A sequence of them can be replayed."""

from dataclasses import dataclass

from handrail.machine import Machine
from handrail.machine.commands import Command
from handrail.machine.effects import Move
from handrail.machine.snapshot import Phase, Result, Snapshot


@dataclass(frozen=True)
class Message:
    commands: tuple[Command, ...]
    spare: int = 0
    """How many commands at the end only serve to keep the search small."""


@dataclass(frozen=True)
class Returned:
    """What a tool, a predicate or an open state's model gave back."""

    tool: str | None
    result: Result


@dataclass(frozen=True)
class Event:
    name: str


@dataclass(frozen=True)
class Timer:
    pass


@dataclass(frozen=True)
class Lapse:
    """The time of a flow, a state or the question runs out."""

    name: str


@dataclass(frozen=True)
class Settled:
    tool: str
    result: Result


@dataclass(frozen=True)
class OperatorUndo:
    to: str | None


Input = Message | Returned | Event | Timer | Lapse | Settled | OperatorUndo


def apply(machine: Machine, snapshot: Snapshot, given: Input) -> Move:
    match given:
        case Message(commands):
            return machine.hear(snapshot, commands)
        case Returned(_, result):
            return machine.resolve(snapshot, result)
        case Event(name):
            return machine.signal(snapshot, name)
        case Timer():
            return machine.fire_timer(snapshot)
        case Lapse(name):
            return machine.lapse(snapshot, lambda other, _: other == name)
        case Settled(_, result):
            serial = next(run.serial for run in snapshot.runs if run.phase is Phase.UNSETTLED)
            return machine.settle(snapshot, serial, result, undo=False)
        case OperatorUndo(to):
            return machine.undo(snapshot, to)
