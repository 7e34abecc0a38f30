"""From a customer's raw message to commands. Secrets are cut out before anything else reads it."""

import re
from functools import partial

from handrail.machine.commands import Act, Command, Start
from handrail.runtime import secrecy
from handrail.runtime.choices import Pressed
from handrail.runtime.services import Services
from handrail.runtime.thread import EARLIER, Thread
from handrail.runtime.turn import Turn
from handrail.slots import MASK, Unplaced
from handrail.understanding import clauses, consent, embedded, modelled
from handrail.understanding.embedded import Understanding
from handrail.understanding.model import ModelError
from handrail.understanding.situation import Situation


def listen(services: Services, turn: Turn, thread: Thread, raw: str) -> list[Command]:
    situation = services.situation(turn, thread)
    cut, instead = secrecy.cut(turn, thread, situation, raw)
    turn.log("message", turn.state, text=turn.message, message_id=turn.message_id)
    _note_personal(turn, situation, cut.text)
    if thread.snapshot.handoff is not None:
        return []
    if instead:
        understanding = Understanding([instead])
    else:
        understanding = _understand(services, turn, situation, cut.text)
        understanding.commands = consent.enforced(situation, cut.text, understanding.commands)
    commands = secrecy.with_secrets(turn, thread, situation, understanding.commands, cut)
    commands = commands or [Act.UNCLEAR]
    if any(isinstance(command, Start) for command in commands):
        thread.earlier = []
    elif understanding.stated.strip():
        said = (turn.scene.now.isoformat(), understanding.stated[:1000])
        thread.earlier = [*thread.earlier, said][-EARLIER:]
    described = [_describe(command, turn.private) for command in commands]
    turn.log("understood", turn.state, commands=described, reason=understanding.reason)
    return commands


def note_press(turn: Turn, pressed: Pressed) -> list[Command]:
    turn.message = pressed.text
    turn.log(
        "message", turn.state, text=pressed.text, message_id=turn.message_id, choice=turn.pressed
    )
    turn.log("understood", turn.state, commands=[_describe(pressed.command, False)], reason=None)
    return [pressed.command]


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


def _note_personal(turn: Turn, situation: Situation, text: str) -> None:
    """Lists how personal values were typed, valid or not, so that exports can mask them."""
    if situation.blueprint.personal and (forms := _personal(situation, text)):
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
