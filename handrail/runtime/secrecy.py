"""Keeps secrets out of what is stored and read, and gives them to the turn that needs them."""

from dataclasses import replace

from handrail.machine.commands import Command, DontKnow, Question, SetSlot, Start, Talk
from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot
from handrail.runtime import privacy
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.slots import MASK, Cut, Found, Invalid
from handrail.understanding import secret_words, values
from handrail.understanding.situation import Situation


def cut(turn: Turn, thread: Thread, situation: Situation, raw: str) -> tuple[Cut, Command | None]:
    """The message without its secrets, and what it means where only the raw words can tell."""
    blueprint, asking = situation.blueprint, thread.snapshot.asking
    turn.private = asking in blueprint.secrets
    if turn.output.follows_secret and not turn.private:
        # The last question that the customer saw asked for a secret, and nothing would
        # recognise the answer as one now.
        raw = MASK
    among = [*situation.among, *sorted(blueprint.secrets.difference(situation.among))]
    found = blueprint.slots.cut_secrets(raw, among, situation.setting)
    turn.message = MASK if turn.private else found.text
    turn.secret_forms = list(found.raw)
    if turn.private and (command := secret_words.instead(situation, raw, found.readings)):
        others = tuple(reading for reading in found.readings if reading.slot != asking)
        return replace(found, readings=others), command
    return found, None


def from_operator(turn: Turn, snapshot: Snapshot, text: str) -> str:
    """What the customer gets of a person's reply."""
    blueprint, setting = turn.scene.blueprint, turn.scene.setting(View.of(snapshot))
    return blueprint.slots.cut_secrets(text, sorted(blueprint.secrets), setting).text


def _without_text(command: Command) -> Command:
    """No text of a message that may hold a secret is kept in the snapshot."""
    if isinstance(command, Start):
        return replace(command, request=None)
    return Question(command.text) if isinstance(command, Talk) else command


def with_secrets(
    turn: Turn,
    situation: Situation,
    commands: list[Command],
    readings: tuple[Found | Invalid, ...],
) -> list[Command]:
    """The machine learns that a secret was given, and never what it is."""
    commands = [_without_text(command) if turn.private else command for command in commands]
    for reading in readings:
        if isinstance(reading, Invalid):
            if not any(isinstance(c, Question | DontKnow | Start | SetSlot) for c in commands):
                commands.append(values.command(situation, reading))
            continue
        turn.secrets[reading.slot] = reading.value
        turn.secret_forms += privacy.strings_in(reading.value)
        if reading.slot in situation.among and situation.active:
            commands.append(SetSlot(reading.slot, MASK))
            continue
        for index, start in enumerate(commands):
            if isinstance(start, Start) and _takes(situation, start.flow, reading.slot):
                commands[index] = replace(start, values={**start.values, reading.slot: MASK})
    return commands


def _takes(situation: Situation, flow: str, slot: str) -> bool:
    return flow in situation.blueprint.startable and slot in situation.blueprint.askable(flow)
