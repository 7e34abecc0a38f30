"""Carries out a move's effects: says its sentences, answers its questions, writes the ledger."""

from functools import partial
from typing import Any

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
    View,
)
from handrail.runtime import calls, conversing, ledger, privacy, saying_back, secrecy
from handrail.runtime.output import Filler, Notice, Question, Statement
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.understanding import answers


def carry_out(services: Services, turn: Turn, thread: Thread, move: Move) -> Transition | None:
    """Also gets each result that the machine needs. Returns the transition taken, if any."""
    taken = None
    while True:
        _note_personal(turn, thread, move)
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
            turn.say(scene.fill(text, view), Question if consent else Notice)
            saying_back.shown(turn, (reference.name for reference in references(text)))
        case Inferred(slot, view):
            saying_back.note(turn, slot, view)
        case Ask(unmatched=str(wish)):
            doubt = wording.sentence("wish_unmatched", text=wish)
            turn.say(f"{doubt} {wording.ask(effect)}", Question)
        case Ask(slot):
            turn.say(wording.ask(effect), Question)
            slots = scene.blueprint.definition.slots
            asked = references((effect.rephrase and slots[slot].rephrase) or slots[slot].ask)
            saying_back.shown(turn, (reference.name for reference in asked))
        case Remark(question=True):
            turn.say(wording.remark(effect), Question)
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
            turn.output.summary = _summary(turn, thread, reason, view)
            turn.log(ledger.HandedOff(turn.state, turn.output.summary))


def _summary(turn: Turn, thread: Thread, reason: str, view: View) -> str:
    """All of it is on record already, so no model words it."""
    scene, wording, snapshot = turn.scene, turn.wording, thread.snapshot
    blueprint = scene.blueprint
    node = blueprint.nodes.get(turn.state or "")
    authored = node is not None and node.state.handoff == reason
    lines = [f"Reason: {scene.fill(reason, view) if authored else reason}"]
    wanted = (run for run in snapshot.runs[::-1] if not run.passing)
    lines += [f"Wants to: {wording.flow(run.flow)} (at {run.state})" for run in wanted]
    lines += [f"Established: {flow}.{kept.end}" for flow, kept in snapshot.kept.items()]
    # A `handoff` flow has interrupted the run that the customer came for.
    is_passing = snapshot.run is not None and snapshot.run.passing is not None
    views = [*(View(r.slots, r.results) for r in snapshot.runs[-2:-1] if is_passing), view]
    lines += dict.fromkeys(
        f"{blueprint.slots.label(slot).capitalize()}: {scene.show(slot, value, each)}"
        for each in views
        for slot, value in each.slots.items()
        if slot not in blueprint.secrets and slot in blueprint.definition.slots
    )
    lines += [f"Step: {step}" for step in thread.recent_steps]
    return "\n".join([*lines, *(f"Said: {text}" for text in secrecy.last_messages(turn))])


def _spellings(turn: Turn, slot: str, value: Any, view: View) -> list[str]:
    forms = [*privacy.strings_in(value), turn.scene.show(slot, value, view)]
    if turn.scene.blueprint.definition.slots[slot].type == "name":
        forms += [part for part in str(value).split() if len(part) > 2]
    return forms


def _note_personal(turn: Turn, thread: Thread, move: Move) -> None:
    """Lists each new personal value as it is stored and as it is shown, for masking exports."""
    personal = turn.scene.blueprint.personal
    if not personal:
        return
    before = [run.slots for run in thread.snapshot.runs]
    views = [View(run.slots, run.results) for run in move.snapshot.runs]
    views += [view for effect in move.effects if (view := getattr(effect, "view", None))]
    forms = {
        form
        for view in views
        for slot in personal
        if (value := view.slots.get(slot)) is not None and not isinstance(value, bool)
        if not any(slots.get(slot) == value for slots in before)
        for form in _spellings(turn, slot, value, view)
    }
    if forms:
        turn.log(ledger.Personal(turn.state, sorted(forms)))
