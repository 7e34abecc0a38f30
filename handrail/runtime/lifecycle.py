"""The beginning and the end of a turn. What lies between is the graph's to run."""

from dataclasses import replace

from handrail.english.dialogue import entries
from handrail.machine.commands import Act, SetSlot
from handrail.machine.effects import View
from handrail.machine.snapshot import Phase
from handrail.runtime import (
    bursts,
    calls,
    choices,
    inbox,
    ledger,
    listening,
    missed,
    notices,
    replicas,
    requests,
    saying_back,
)
from handrail.runtime import thread as threads
from handrail.runtime.effects import carry_out
from handrail.runtime.output import Asked, Disclosure, Filler, Statement
from handrail.runtime.reply import Reply, shown_slots
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger, Turn
from handrail.slots import MASK


def load(turn: Turn, saved: str | None) -> Thread:
    thread = threads.load(saved) if saved else Thread(turn.machine.begin())
    if thread.format < threads.FORMAT:
        _migrate(turn, thread)
    if thread.turns > turn.record.turns:
        replicas.warn_of_gap()
    if not turn.hosted and thread.turns != turn.record.turns:
        # A checkpointer of the caller's is ahead of the ledger, so its last reply was never sent.
        thread.snapshot = turn.machine.unask(thread.snapshot)
        asked = [reply.asking for reply in ledger.only(ledger.Replied, turn.record.steps())]
        turn.output.follows_secret |= bool(asked) and asked[-1] in turn.scene.blueprint.secrets
    return thread


def _migrate(turn: Turn, thread: Thread) -> None:
    record, secrets = turn.record, turn.scene.blueprint.secrets
    thread.snapshot = turn.machine.date(thread.snapshot, record.updated)
    asked = {reply.asking for reply in ledger.only(ledger.Replied, record.steps())}
    thread.secrets_asked, thread.format = sorted(secrets & asked), threads.FORMAT


def prepare(services: Services, turn: Turn, thread: Thread) -> None:
    turn.speak(thread, turn.trigger.language or thread.language)
    if thread.snapshot.version != services.blueprint.version:
        carry_out(services, turn, thread, turn.machine.upgrade(thread.snapshot))
    turn.state = thread.snapshot.run.state if thread.snapshot.run else None
    if turn.trigger.language:
        thread.is_language_given = True
    may_change = services.model and len(services.blueprint.translations) > 1
    if thread.is_language_given or not may_change or not turn.unread:
        _disclose(turn, thread)


def _disclose(turn: Turn, thread: Thread) -> None:
    """As soon as the language is settled."""
    disclosure = turn.scene.blueprint.definition.disclosure
    if disclosure and not thread.disclosed:
        turn.output.parts.insert(0, Disclosure(disclosure))
        thread.disclosed = True
    turn.stream()


def recover(services: Services, turn: Turn) -> Thread:
    """Goes on with a turn that stopped after it claimed a write."""
    thread = turn.restore_progress()
    if thread.format < threads.FORMAT:
        _migrate(turn, thread)
    # It may come back to the very question that the interrupted message answered.
    turn.output.asks_something_new = turn.has_moved = True
    thread.snapshot = turn.machine.forget_secrets(thread.snapshot)
    turn.log(ledger.Decided(turn.state, "recovered", "An interrupted turn is finished."))
    prepare(services, turn, thread)
    if thread.snapshot.at_rest:
        calls.abandon(turn)
    return thread


def begin(services: Services, turn: Turn, thread: Thread) -> None:
    trigger, secrets = turn.trigger, services.blueprint.secrets
    turn.output.follows_secret |= thread.snapshot.asking in secrets
    lost = missed.take_up(turn, thread)
    prepare(services, turn, thread)
    carry_out(services, turn, thread, turn.machine.lapse(thread.snapshot))
    situation = services.situation(turn, thread)
    pressed = choices.press(situation, thread, trigger.pressed) if trigger.pressed else None
    # Whoever has the id of a choice has been given its question. A caller's keypad has no ids.
    if pressed is not None and pressed.command is not Act.STALE and not trigger.spoken:
        lost, voided = missed.Missed(), False
    else:
        voided = turn.output.asks_something_new or missed.voids_question(lost, situation)
    if voided and not trigger.prompts:
        thread.snapshot = turn.machine.unask(thread.snapshot)
        if pressed and trigger.spoken:
            pressed = replace(pressed, command=missed.NOT_FINISHED)
    turn.heard = thread.snapshot
    if trigger.act:
        move = trigger.act(turn, thread)
    else:
        raw, turn.unread = str(trigger.text), None
        if pressed:
            understanding = listening.note_press(turn, pressed)
        else:
            raw = bursts.unheard(trigger.history, thread.history) if trigger.history else raw
            understanding = listening.listen(services, turn, thread, raw)
        _disclose(turn, thread)
        commands = missed.held_back(turn, thread, lost, understanding.commands, voided)
        move = turn.machine.hear(thread.snapshot, commands)
        saying_back.note_taken(turn, thread.snapshot, move.snapshot, understanding.inferred)
    carry_out(services, turn, thread, move)


def begin_after_recovery(services: Services, turn: Turn, thread: Thread, message: Trigger) -> None:
    """A host has one run for both an interrupted turn and the message that found it."""
    finish(services, turn, thread)
    turn.record.save(turn.clock(), with_checkpoint=False)
    turn.trigger, turn.output = message, turn.output.carried()
    begin(services, turn, thread)


def has_more_to_read(turn: Turn, thread: Thread) -> bool:
    return turn.unread is not None or thread.snapshot.asking in turn.scene.blueprint.dynamic_slots


def reread_request(services: Services, turn: Turn, thread: Thread) -> None:
    """A choice whose options have only now arrived may have been made in the opening request."""
    run, slot = thread.snapshot.run, thread.snapshot.asking
    if not (run and run.phase is Phase.ASK and run.opening and thread.snapshot.clarifying is None):
        return
    if services.may_consult(turn):
        return  # the model has read it, and what it chose has waited for the options
    if slot not in services.blueprint.dynamic_slots or f"{run.id}:{slot}" in thread.reread:
        return
    thread.reread = [*thread.reread[-20:], f"{run.id}:{slot}"]
    slots, setting = services.blueprint.slots, turn.scene.setting(View.of(thread.snapshot), slot)
    if found := entries.requested(turn.scene, thread.snapshot) or slots.requested(
        str(slot), run.opening, setting
    ):
        turn.output.parts = [p for p in turn.output.parts if not isinstance(p, Asked)]
        move = turn.machine.hear(thread.snapshot, [SetSlot(found.slot, found.value)])
        saying_back.note_taken(turn, thread.snapshot, move.snapshot, [found.slot])
        carry_out(services, turn, thread, move)


def finish(services: Services, turn: Turn, thread: Thread) -> Reply:
    """Words the reply and records it. Whoever holds the record saves it."""
    snapshot, output, record = thread.snapshot, turn.output, turn.record
    saying_back.say(turn)
    parts = output.spoken()
    missed.keep(turn, thread, parts)
    thread.said = [part.text for part in parts if isinstance(part, Statement | Filler)]
    question = next((part.text for part in reversed(parts) if isinstance(part, Asked)), "")
    output.asks_something_new |= question != thread.question
    thread.question = question
    if snapshot.asking in services.blueprint.secrets - {*thread.secrets_asked}:
        thread.secrets_asked = [*thread.secrets_asked, str(snapshot.asking)]
    text = "\n".join(part.text for part in parts)
    if turn.message is not None:
        thread.add_utterance("customer", MASK if turn.private else turn.message)
    thread.add_utterance("agent", " ".join([*thread.said, thread.question]).strip())
    output.reply = reply = Reply(
        text=text,
        state=turn.state,
        status=snapshot.status,
        asking=snapshot.asking,
        slots=shown_slots(snapshot, services.blueprint),
        sources=tuple(output.sources),
        steps=tuple(output.steps),
        model_calls=output.model_calls,
        conversation=record.conversation,
        summary=output.summary if snapshot.handoff is not None else None,
        language=thread.language,
        choices=choices.offer(services.situation(turn, thread), thread, turn.has_moved),
        waiting=requests.listed(turn.machine, thread),
    )
    can_come_again = turn.trigger.message_id is not None
    replied = ledger.Replied(
        turn.state,
        text=text,
        status=reply.status,
        asking=reply.asking,
        fresh=None if output.fresh() == text else output.fresh(),
        seconds=turn.elapsed,
        reply=reply.to_json() if can_come_again else None,
    )
    turn.log(replied, turn.trigger.request if can_come_again else None)
    record.turns = thread.turns = record.turns + 1
    record.pending = record.unseen = None
    record.due, record.status, record.state = snapshot.timer, snapshot.status, turn.state
    new = inbox.file(turn.scene, record, thread)
    if services.webhook:
        notices.announce(turn, reply, new)
    turn.secrets, turn.secret_forms = {}, []
    return reply
