"""Turns a path of the search into a conversation with real values, and plays it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from handrail.checker import inputs
from handrail.checker.analysis import Analysis
from handrail.checker.inputs import Input, Message, Returned, Settled
from handrail.checker.instances import Instances
from handrail.checker.symbols import Meanings, is_symbol
from handrail.errors import InputError
from handrail.machine import Machine
from handrail.machine.commands import Command, SetSlot, Start
from handrail.machine.effects import Effect, Move, View
from handrail.machine.snapshot import Snapshot
from handrail.understanding.scene import Scene


@dataclass
class Beat:
    """One input, and all that the machine did before it needed the next."""

    given: Input
    before: Snapshot
    after: Snapshot
    effects: list[Effect] = field(default_factory=list)
    said: dict[str, str] = field(default_factory=dict)
    """How a customer would type each value that it gives. Empty where no example is known."""


class Script:
    def __init__(self, analysis: Analysis, scene: Scene, meanings: Meanings) -> None:
        self._analysis, self._scene, self._meanings = analysis, scene, meanings
        self._machine = Machine(analysis.blueprint, scene)

    def play(self, history: Sequence[Input]) -> list[Beat] | None:
        """None where the inputs do not fit what the machine asks for."""
        snapshot, beats, needy = self._machine.begin(), [], False
        values = Instances(self._analysis, self._scene, self._meanings, _symbols(history))
        for symbolic in history:
            if needy != isinstance(symbolic, Returned):
                return None
            beat = Beat(symbolic, snapshot, snapshot)
            values.view = View.of(snapshot)
            beat.given = _concrete(values, symbolic, beat.said)
            try:
                move: Move = inputs.apply(self._machine, snapshot, beat.given)
            except (InputError, StopIteration):
                return None
            beat.effects += move.effects
            while move.need is None and not move.snapshot.at_rest:
                move = self._machine.advance(move.snapshot)
                beat.effects += move.effects
            snapshot = beat.after = move.snapshot
            needy = move.need is not None
            beats.append(beat)
        return beats


def _symbols(history: Sequence[Input]) -> Iterator[str]:
    for command in (c for given in history if isinstance(given, Message) for c in given.commands):
        values = command.values.values() if isinstance(command, Start) else ()
        yield from filter(is_symbol, [command.value] if isinstance(command, SetSlot) else values)


def _concrete(values: Instances, given: Input, said: dict[str, str]) -> Input:
    if isinstance(given, Returned | Settled):
        return replace(given, result=replace(given.result, fields=values.of(given.result.fields)))
    if isinstance(given, Message):
        return replace(given, commands=tuple(_command(values, c, said) for c in given.commands))
    return given


def _command(values: Instances, command: Command, said: dict[str, str]) -> Command:
    if isinstance(command, SetSlot) and is_symbol(command.value):
        said[command.slot] = values.said(command.value)
        return SetSlot(command.slot, values.of(command.value))
    if isinstance(command, Start):
        said |= {slot: values.said(symbol) for slot, symbol in command.values.items()}
        return replace(command, values=values.of(command.values))
    return command
