"""From a customer's raw message to commands. Secrets are cut out before anything else reads it."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from handrail.english.dialogue import shortcut
from handrail.english.dialogue.reader import EmbeddedReader
from handrail.machine.commands import Act, Start, describe
from handrail.runtime import ledger, personal, secrecy
from handrail.runtime.choices import Pressed
from handrail.runtime.services import Services
from handrail.runtime.thread import EARLIER, Thread
from handrail.runtime.turn import Turn
from handrail.understanding import consent, focus
from handrail.understanding.model import ModelError
from handrail.understanding.model_reader import ModelReader
from handrail.understanding.reader import Reader, Understanding
from handrail.understanding.situation import Situation


def listen(services: Services, turn: Turn, thread: Thread, raw: str) -> Understanding:
    situation = services.situation(turn, thread)
    cut, instead = secrecy.cut(turn, thread, situation, raw)
    turn.log(ledger.Received(turn.state, str(turn.message), turn.trigger.message_id))
    personal.note_typed(turn, situation, cut.text)
    if thread.snapshot.handoff is not None:
        return Understanding([])
    if meant := focus.named(situation, cut.text):
        turn.heard = thread.snapshot = turn.machine.focus(thread.snapshot, meant.id)
        situation = services.situation(turn, thread)
    read = Understanding([instead]) if instead else _read(services, turn, situation, cut.text)
    if read.language:
        turn.speak(thread, read.language)
        situation = services.situation(turn, thread)
    commands = consent.enforced(situation, cut.text, read.commands)
    commands = secrecy.with_secrets(turn, thread, situation, commands, cut) or [Act.UNCLEAR]
    if any(isinstance(command, Start) for command in commands):
        thread.earlier = []
    elif read.stated.strip():
        said = (turn.scene.now.isoformat(), read.stated[:1000])
        thread.earlier = [*thread.earlier, said][-EARLIER:]
    described = [describe(command, turn.private) for command in commands]
    turn.log(ledger.Understood(turn.state, described, reason=None))
    return replace(read, commands=commands)


def note_press(turn: Turn, pressed: Pressed) -> Understanding:
    turn.message, trigger = pressed.text, turn.trigger
    turn.log(ledger.Received(turn.state, pressed.text, trigger.message_id, trigger.pressed))
    turn.log(ledger.Understood(turn.state, [describe(pressed.command)], reason=None))
    return Understanding([pressed.command])


def _read(services: Services, turn: Turn, situation: Situation, text: str) -> Understanding:
    has_model = services.may_consult(turn)
    if (commands := shortcut.read(situation, text, has_model)) is not None:
        return Understanding(commands)
    turn.memorable = not turn.private
    readers: list[Reader] = [EmbeddedReader(services.intents)]
    if has_model:
        consult = partial(services.consult, turn)
        readers.insert(0, ModelReader(consult, services.intents))
    for reader in readers:
        with suppress(ModelError):
            if (understanding := reader.read(situation, text)).commands:
                return understanding
    return Understanding([])
