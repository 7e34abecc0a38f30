"""Carries out a move's effects: says its sentences, answers its questions, writes the ledger."""

from functools import partial

from handrail.definition.template import references
from handrail.machine.effects import (
    Answer,
    Ask,
    Call,
    Consent,
    Converse,
    Decision,
    Handoff,
    Inferred,
    Move,
    Note,
    Remark,
    Repeat,
    Say,
    Told,
    Transition,
)
from handrail.runtime import calls, conversing, ledger, personal, saying_back
from handrail.runtime.output import Asked, Authored, Filler, Statement
from handrail.runtime.services import Services
from handrail.runtime.summary import summary
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.understanding import answers


def carry_out(services: Services, turn: Turn, thread: Thread, move: Move) -> Transition | None:
    """Also gets each result that the machine needs. Returns the transition taken, if any."""
    taken = None
    while True:
        personal.note_taken(turn, thread, move)
        thread.snapshot = move.snapshot
        turn.state = move.snapshot.run.state if move.snapshot.run else None
        for effect in move.effects:
            if isinstance(effect, Transition):
                taken, turn.has_moved = effect, True
                turn.log(ledger.Moved(effect.state, effect.event, effect.target))
            elif not isinstance(effect, Call | Converse):
                _apply(services, turn, thread, effect)
        match move.need:
            case Call() as call:
                result = calls.perform(turn, thread, call)
            case Converse() as converse:
                result = conversing.converse(services, turn, thread, converse)
            case None:
                return taken
        move = turn.machine.resolve(thread.snapshot, result)


def _apply(
    services: Services,
    turn: Turn,
    thread: Thread,
    effect: Told | Decision | Note | Consent | Handoff,
) -> None:
    scene, wording = turn.scene, turn.wording
    match effect:
        case Say(text, view, consent):
            turn.say(scene.fill(text, view), Asked if consent else Authored)
            saying_back.shown(turn, (reference.name for reference in references(text)))
        case Inferred(slot, view):
            saying_back.note(turn, slot, view)
        case Ask(unmatched=str(wish)):
            doubt = wording.sentence("wish_unmatched", text=wish)
            turn.say(f"{doubt} {wording.ask(effect)}", Asked)
        case Ask(slot):
            turn.say(wording.ask(effect), Asked)
            slots = scene.blueprint.definition.slots
            asked = references((effect.rephrase and slots[slot].rephrase) or slots[slot].ask)
            saying_back.shown(turn, (reference.name for reference in asked))
        case Remark(question=True):
            turn.say(wording.remark(effect), Asked)
        case Remark():
            turn.say(wording.remark(effect), Filler if effect.filler else Statement)
        case Repeat():
            said_again = {part.text for part in turn.output.parts}
            for text in (text for text in thread.said if text not in said_again):
                turn.say(text)
        case Answer(question):
            thread.last_flow = None
            situation = services.situation(turn, thread, turn.heard)
            consult = partial(services.consult, turn) if services.may_consult(turn) else None
            answered = answers.answer(situation, question, turn.message or question, consult)
            if not conversing.deliver(turn, question, answered):
                offers_help = not turn.state and not answered.nearest
                turn.say(wording.sentence("no_answer_idle" if offers_help else "no_answer"))
                turn.say(answered.nearest)
        case Decision(code, reason, state, subject):
            thread.last_flow = subject if code == "started" else thread.last_flow
            turn.log(ledger.Decided(state, code, reason))
        case Note(state, text, view):
            turn.log(ledger.Decided(state, "note", scene.fill(text, view)))
        case Consent(state, given, values, unshown):
            consented = ledger.Consented(
                state,
                given=given,
                shown=thread.question,
                values=values,
                unshown=unshown,
                message=turn.message,
                pressed=bool(turn.trigger.pressed),
            )
            turn.log(consented)
        case Handoff(reason, view):
            turn.output.summary = summary(turn, thread, reason, view)
            turn.log(ledger.HandedOff(turn.state, turn.output.summary))
