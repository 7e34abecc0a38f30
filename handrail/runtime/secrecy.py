"""Keeps secrets out of what is stored and read, and gives them to the turn that needs them."""

from dataclasses import replace

from handrail.errors import InputError
from handrail.language import in_words
from handrail.machine.commands import (
    Act,
    Command,
    DontKnow,
    Question,
    SetSlot,
    Start,
    Talk,
    Unheard,
)
from handrail.machine.effects import View
from handrail.machine.snapshot import Snapshot
from handrail.runtime import ledger, privacy
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.slots import MASK, Cut, Exposure, Invalid
from handrail.understanding import beside_secrets, secret_words, values
from handrail.understanding.situation import Situation

_LAST_MESSAGES, _QUOTED = 4, 600


def cut(turn: Turn, thread: Thread, situation: Situation, raw: str) -> tuple[Cut, Command | None]:
    """The message without its secrets, and what it means where only the raw words can tell."""
    blueprint, setting = situation.blueprint, situation.setting
    asking = thread.snapshot.asking
    is_overtaken = turn.output.follows_secret and asking not in blueprint.secrets
    if is_overtaken:
        # The last question that the customer saw asked for a secret.
        asking = _last_asked(turn)
    turn.private = asking in blueprint.secrets
    if thread.snapshot.handoff is not None and not turn.private:
        # They write to a person now, so nothing is an answer or a correction for the agent.
        asking, setting = None, replace(setting, values={})
    among = [*situation.among, *sorted(blueprint.secrets.difference(situation.among))]
    exposure = _exposure(thread, situation)
    found = blueprint.slots.cut_secrets(raw, among, replace(setting, asking=asking), exposure)
    turn.message, turn.secret_forms = found.legible, list(found.raw)
    command = secret_words.instead(situation, raw, found.readings) if turn.private else None
    if command:
        found = replace(found, readings=tuple(r for r in found.readings if r.slot != asking))
    typed = {reading.slot for reading in found.readings}
    asked = typed | (blueprint.secrets & {asking})
    thread.secrets_asked = sorted(asked.union(thread.secrets_asked))
    # "Oh wait, it's 4321" may follow "I don't know". A name that follows is likelier their own.
    fresh = typed if situation.asks_for_words else asked
    thread.secrets_fresh = sorted(fresh.union(thread.secrets_fresh))
    # It is no answer to the question that stands now.
    return (Cut(MASK, found.legible), None) if is_overtaken else (found, command)


def _last_asked(turn: Turn) -> str | None:
    secrets = turn.scene.blueprint.secrets
    asked = (reply.asking for reply in ledger.only(ledger.Replied, turn.record.steps())[::-1])
    return next((slot for slot in asked if slot in secrets), min(secrets, default=None))


def _exposure(thread: Thread, situation: Situation) -> Exposure:
    if not thread.secrets_asked:
        return Exposure()
    said = [text for speaker, text in thread.history if speaker != "customer"]
    topics = [
        text
        for name, flow in situation.blueprint.definition.flows.items()
        for text in (in_words(name), flow.description or "", *flow.examples)
    ]
    return Exposure(thread.secrets_asked, thread.secrets_fresh, said, topics)


def last_messages(turn: Turn) -> list[str]:
    """For a person. The thread's history goes to models, so it lacks replies to secret prompts."""
    steps = turn.record.steps()
    # This turn's own entries are saved only if it has claimed a write.
    done = max((at for at, step in enumerate(steps) if step.kind == ledger.Replied.kind), default=0)
    texts = [message.text for message in ledger.only(ledger.Received, steps[:done])]
    texts += [turn.message] if turn.message else []
    return [text[:_QUOTED] for text in texts[-_LAST_MESSAGES:]]


def from_operator(turn: Turn, snapshot: Snapshot, text: str) -> str:
    """A person's reply is never altered, as they would not know what the customer had read."""
    setting = turn.scene.setting(View.of(snapshot))
    if secret := turn.scene.blueprint.slots.stated_secret(text, setting):
        raise InputError(
            f"This reply was not sent, because it seems to hold a secret ({secret}), and replies "
            "are stored. Take the value out, or say what else it is."
        )
    return text


def _without_text(command: Command) -> Command:
    """No text of a message that may hold a secret is kept in the snapshot."""
    if isinstance(command, Start):
        return replace(command, request=None)
    return Question(command.text) if isinstance(command, Talk) else command


def with_secrets(
    turn: Turn, thread: Thread, situation: Situation, commands: list[Command], found: Cut
) -> list[Command]:
    """The machine learns that a secret was given, and never what it is."""
    commands = [_without_text(command) if turn.private else command for command in commands]
    if found.notice:
        commands = [command for command in commands if command is not Act.UNCLEAR]
        commands.append(values.command(situation, found.notice))
    elif not found.readings and any(map(_moves_on, commands)):
        thread.secrets_fresh = []
    given = [reading.slot for reading in found.readings if not isinstance(reading, Invalid)]
    is_alone = all(command in (Act.UNCLEAR, Act.AFFIRM, Act.DENY) for command in commands)
    if is_alone and (part := beside_secrets.unexplained(situation, found.legible, given)):
        commands = [Unheard(part[:_QUOTED])]
    for reading in found.readings:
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


def _moves_on(command: Command) -> bool:
    return isinstance(command, SetSlot | Start) or command in (Act.AFFIRM, Act.DENY)


def _takes(situation: Situation, flow: str, slot: str) -> bool:
    return flow in situation.blueprint.startable and slot in situation.blueprint.askable(flow)
