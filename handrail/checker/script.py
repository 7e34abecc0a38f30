"""Turns a path of the search into a conversation with real values, and plays it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from handrail.checker import inputs
from handrail.checker.analysis import Analysis
from handrail.checker.inputs import Input, Message, Returned, Settled
from handrail.checker.symbols import UNLISTED, Meanings, equalities, is_symbol, origin
from handrail.definition.template import references, template
from handrail.errors import InputError
from handrail.machine import Machine
from handrail.machine.commands import Command, SetSlot, Start
from handrail.machine.effects import Effect, Move, View
from handrail.machine.snapshot import Snapshot
from handrail.slots import Found, Setting
from handrail.tools.tool import event_name
from handrail.understanding.scene import Scene

_OPTIONS = ["Red", "Green", "Blue"]
_EXAMPLES = 6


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
        self._blueprint = analysis.blueprint
        self._machine = Machine(self._blueprint, scene)
        self._uses: dict[str, Iterator[int]] = {}
        self._values: dict[str, Any] = {}

    def play(self, history: Sequence[Input]) -> list[Beat] | None:
        """None where the inputs do not fit what the machine asks for."""
        snapshot, beats, needy = self._machine.begin(), [], False
        for symbolic in history:
            if needy != isinstance(symbolic, Returned):
                return None
            beat = Beat(symbolic, snapshot, snapshot)
            beat.given = self._concrete(symbolic, View.of(snapshot), beat.said)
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

    def _concrete(self, given: Input, view: View, said: dict[str, str]) -> Input:
        if isinstance(given, Returned | Settled):
            fields = self._field(given.result.fields, view)
            return replace(given, result=replace(given.result, fields=fields))
        if isinstance(given, Message):
            commands = tuple(self._command(command, view, said) for command in given.commands)
            return replace(given, commands=commands)
        return given

    def _command(self, command: Command, view: View, said: dict[str, str]) -> Command:
        if isinstance(command, SetSlot) and is_symbol(command.value):
            said[command.slot], value = self._value(command.slot, command.value, view)
            return SetSlot(command.slot, value)
        if isinstance(command, Start):
            given = [self._command(SetSlot(s, v), view, said) for s, v in command.values.items()]
            return replace(
                command, values={c.slot: c.value for c in given if isinstance(c, SetSlot)}
            )
        return command

    def _value(self, slot: str, symbol: str, view: View) -> tuple[str, Any]:
        """The symbol's value, and how a customer would type it."""
        setting = replace(self._scene.setting(view, slot), values={})
        twins = [v for pair in equalities(self._meanings) if symbol in pair for v in pair]
        known = [self._values.get(twin) if is_symbol(twin) else twin for twin in twins]
        if (value := next((v for v in known if v is not None), None)) is not None:
            said = self._blueprint.slots.show(slot, value, setting)
        else:
            said, value = self._choose(slot, symbol, view, setting)
        self._values[symbol] = value
        return said, value

    def _choose(self, slot: str, symbol: str, view: View, setting: Setting) -> tuple[str, Any]:
        """A valid value that is new, and means what a branch took it to."""
        slots, meaning = self._blueprint.slots, self._meanings.get(symbol)
        if meaning not in (None, UNLISTED):
            spelled = {"true": "yes", "false": "no"}.get(meaning, meaning)
            reading = slots.parse(slot, spelled, setting)
            value = reading.value if isinstance(reading, Found) else meaning
            return (slots.show(slot, value, setting) if isinstance(reading, Found) else ""), value
        listed = {key.casefold() for key in self._analysis.branch_keys.get(slot, ())}
        # Two symbols stand for different values, and for no constant of the definition.
        nodes = self._blueprint.nodes.values()
        taken = [*view.slots.values(), *(v for n in nodes for v in n.state.set.values())]
        taken += [v for s, v in self._values.items() if origin(s) != slot]
        first = next(self._uses.setdefault(slot, itertools.count()))
        tries = range(first, first + _EXAMPLES)
        for number, avoided in (
            *((n, taken) for n in tries),
            *((n, [view.slots.get(slot)]) for n in tries),
        ):
            text = slots.example(slot, setting, number)
            reading = slots.parse(slot, text, setting) if text else None
            is_new = isinstance(reading, Found) and reading.value not in avoided
            value = getattr(reading, "value", None)
            if is_new and (meaning is None or event_name(value).casefold() not in listed):
                return text, value
        return "", f"{slots.label(slot)} {first + 1}"

    def _field(self, value: Any, view: View) -> Any:
        if isinstance(value, dict):
            return {key: self._field(item, view) for key, item in value.items()}
        if not is_symbol(value):
            return value
        source, definition = origin(value), self._blueprint.definition
        if any(source == str(r) for s in definition.slots.values() for r in references(s.options)):
            return list(_OPTIONS)
        for node in self._blueprint.nodes.values():
            for slot, text in node.state.set.items():
                free = definition.slots[slot].type == "text" and value not in self._meanings
                if (
                    isinstance(text, str)
                    and str(template(text).sole_reference) == source
                    and not free
                ):
                    return self._value(slot, value, view)[1]
        meaning = self._meanings.get(value, UNLISTED)
        return f"‹{source}›" if meaning == UNLISTED else meaning
