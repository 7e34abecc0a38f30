"""From a customer's raw message to commands. Secrets are cut out before anything else reads it."""

import re
from dataclasses import replace
from functools import partial

from handrail.machine.commands import Act, Command, DontKnow, Question, SetSlot, Start, Talk
from handrail.runtime import privacy
from handrail.runtime.services import Services
from handrail.runtime.thread import EARLIER, Thread
from handrail.runtime.turn import Turn
from handrail.slots import MASK, Found, Invalid, Unplaced
from handrail.understanding import clauses, embedded, modelled, secret_words, values
from handrail.understanding.embedded import Understanding
from handrail.understanding.model import ModelError
from handrail.understanding.situation import Situation


def listen(services: Services, turn: Turn, thread: Thread, raw: str) -> list[Command]:
    situation = services.situation(turn, thread)
    blueprint = situation.blueprint
    turn.private = thread.snapshot.asking in blueprint.secrets
    among = [*situation.among, *sorted(blueprint.secrets.difference(situation.among))]
    cut = blueprint.slots.cut_secrets(raw, among, situation.setting)
    turn.message = MASK if turn.private else cut.text
    turn.secret_forms = list(cut.raw)
    turn.log("message", turn.state, text=turn.message, message_id=turn.message_id)
    _note_personal(turn, situation, cut.text)
    if thread.snapshot.handoff is not None:
        return []
    if turn.private and (command := secret_words.instead(situation, raw, cut.readings)):
        others = tuple(r for r in cut.readings if r.slot != thread.snapshot.asking)
        understanding, cut = Understanding([command]), replace(cut, readings=others)
    else:
        understanding = _understand(services, turn, situation, cut.text)
    commands = understanding.commands
    if turn.private:
        commands = [_without_text(command) for command in commands]
    commands = _with_secrets(turn, situation, commands, cut.readings) or [Act.UNCLEAR]
    if any(isinstance(command, Start) for command in commands):
        thread.earlier = []
    elif understanding.stated.strip():
        said = (turn.scene.now.isoformat(), understanding.stated[:1000])
        thread.earlier = [*thread.earlier, said][-EARLIER:]
    described = [_describe(command, turn.private) for command in commands]
    turn.log("understood", turn.state, commands=described, reason=understanding.reason)
    return commands


def _understand(services: Services, turn: Turn, situation: Situation, text: str) -> Understanding:
    if not clauses.words(text.replace(MASK, "")) and MASK in text:
        return Understanding([])
    if bare := embedded.bare(situation, text):
        return bare
    turn.memorable = not turn.private
    local = embedded.read(situation, services.intents, text)
    if not services.may_consult(turn):
        return local
    try:
        consult = partial(services.consult, turn)
        return modelled.understand(situation, services.intents, consult, text, local)
    except ModelError:
        return local


def _without_text(command: Command) -> Command:
    """No text of a message that may hold a secret is kept in the snapshot."""
    if isinstance(command, Start):
        return replace(command, request=None)
    return Question(command.text) if isinstance(command, Talk) else command


def _with_secrets(
    turn: Turn,
    situation: Situation,
    commands: list[Command],
    readings: tuple[Found | Invalid, ...],
) -> list[Command]:
    """The machine learns that a secret was given, and never what it is."""
    commands = list(commands)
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


def _note_personal(turn: Turn, situation: Situation, text: str) -> None:
    """Lists how personal values were typed, valid or not, so that exports can mask them."""
    if situation.blueprint.personal and not turn.private and (forms := _personal(situation, text)):
        turn.log("personal", turn.state, forms=forms)


def _personal(situation: Situation, text: str) -> list[str]:
    if embedded.abridged(text) != text:
        return [text]  # too long to search, so all of it counts
    blueprint, personal = situation.blueprint, situation.blueprint.personal
    among = list(dict.fromkeys([*situation.among, *personal]))
    forms = [
        text[slice(*reading.span)]
        for reading in blueprint.slots.read(text, among, situation.setting)
        if set(reading.slots if isinstance(reading, Unplaced) else [reading.slot]) & {*personal}
    ]
    # What was not understood as the value may still be the value.
    is_attempt = len(text) < 100 and any(c.isdigit() or c == "@" for c in text)
    return forms or ([text] if is_attempt and situation.snapshot.asking in personal else [])


def _describe(command: Command, private: bool) -> dict[str, object]:
    if isinstance(command, Act):
        return {"do": command.value}
    name = re.sub("(?<=.)(?=[A-Z])", "_", type(command).__name__).lower()
    hidden = ("request", "choices", "text") if private else ("request", "choices")
    return {"do": name, **{k: v for k, v in vars(command).items() if k not in hidden}}
