"""What of the last reply never reached the customer, as when they spoke over it.

The caller says what was `seen`. All that follows from that is decided here, for every front end.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from handrail.definition.blueprint import digest
from handrail.machine.commands import Act, Command, SetSlot, SmallTalk
from handrail.runtime import bursts, ledger
from handrail.runtime.output import Asked, Authored, Disclosure, Part, Quoted, Statement, bare
from handrail.runtime.thread import Role, Thread, Told
from handrail.runtime.turn import Turn
from handrail.understanding.situation import Situation

MAX_DROPPED = 4
"""A client that lacks more replies in a row than this does not report what it shows."""
NOT_FINISHED = SmallTalk("not_finished")
_AGAIN: dict[Role, type[Part]] = {"notice": Authored, "answer": Quoted, "remark": Statement}


@dataclass(frozen=True)
class Missed:
    question: bool = False
    """A yes or a no cannot be its answer."""
    is_cut: bool = False
    """The reply is known to have broken off, and was not merely reworded by a front end."""
    terms: bool = False
    """The disclosure or a notice is among what was lost."""
    is_behind: bool = False
    """None of the reply came, so the customer is still answering the question before it."""
    is_doubted: bool = False
    """Nothing is known to be lost, but the answer may be someone else's, or to another question."""


def keep(turn: Turn, thread: Thread, parts: Sequence[Part]) -> None:
    """Notes a reply's parts. What an event or a timer says is delivered in another way."""

    def role(part: Part) -> Role:
        match part:
            case Disclosure():
                return "disclosure"
            case Asked():
                return "question"
            case Quoted():
                return "answer"
            case Authored():
                return "notice"
        # After a tool has run, built-in sentences tell how that went.
        return "notice" if isinstance(part, Statement) and turn.output.steps else "remark"

    if turn.trigger.act is None or turn.trigger.prompts:
        thread.told = [(role(part), part.text) for part in parts]


def take_up(turn: Turn, thread: Thread) -> Missed:
    """Records what was lost, and opens this turn's reply with what must be heard."""
    trigger = turn.trigger
    if trigger.act and not trigger.prompts:
        return Missed()
    greets_again = trigger.prompts and all(who == "agent" for who, _ in thread.history)
    has_nothing = greets_again or bursts.lacks_every_reply(trigger.history, thread.history)
    seen = "" if trigger.seen is None and has_nothing else trigger.seen
    told, thread.told = thread.told, []
    if seen is None:
        # A call that has only now begun has not heard the question of an earlier one.
        return Missed(question=trigger.spoken and bool(thread.question))
    if not (trigger.spoken or trigger.history or trigger.prompts):
        # A chat keeps every reply on its screen, also one that came after the customer wrote.
        return Missed(question=bare(thread.question) not in bare(seen), is_doubted=True)
    lost, is_begun = _lost(thread, told, bare(seen), trigger.spoken)
    owed = [
        (role, text)
        for at, (role, text) in enumerate(lost)
        if role in ("disclosure", "notice")
        # Whoever breaks into an answer has heard enough of it.
        or (role == "answer" and not (at == 0 and is_begun))
        or (role != "question" and trigger.prompts)
    ]
    terms = any(role in ("disclosure", "notice") for role, _ in lost)
    is_asked = bare(thread.question) in bare(seen) and ("question", thread.question) not in lost
    has_missed = bool(thread.question) and (terms or not is_asked)
    state = thread.snapshot.run.state if thread.snapshot.run else None
    is_noted = has_missed and (lost or thread.snapshot.asking is None)
    for role, text in [*owed, *([("question", thread.question)] if is_noted else [])]:
        if role != "remark":
            turn.log(ledger.Decided(state, "unheard", f"This {role} was not heard whole: {text}"))
    carried = {part.text for part in turn.output.parts}
    owed = [(role, text) for role, text in owed if text not in carried]
    thread.disclosed &= all(role != "disclosure" for role, _ in owed)
    at = sum(isinstance(part, Disclosure) for part in turn.output.parts)
    turn.output.parts[at:at] = [_AGAIN[role](text) for role, text in owed if role in _AGAIN]
    is_live = trigger.spoken or bool(trigger.history and trigger.seen)
    return Missed(has_missed, bool(lost), terms, is_live and lost == told != [] and not is_begun)


def _lost(thread: Thread, told: Told, seen: str, is_exact: bool) -> tuple[Told, bool]:
    """The parts from the first that `seen` does not hold whole, and whether it holds some of it."""
    before, dropped = thread.seen
    whole, mark = bare("".join(text for _, text in told)), digest(seen)
    is_unchanged = mark == before
    thread.seen = (mark, dropped + 1 if is_unchanged else 0)
    if whole in seen or (thread.seen[1] >= MAX_DROPPED and not is_exact):
        return [], False
    if not whole.startswith(seen):
        return told if is_unchanged else [], False
    while seen.startswith(part := bare(told[0][1])):
        told, seen = told[1:], seen.removeprefix(part)
    return told, bool(seen)


def voids_question(missed: Missed, situation: Situation) -> bool:
    """A value can come unasked, but a yes means nothing without the question."""
    asking = situation.snapshot.asking
    is_unsure = missed.is_cut or missed.is_doubted
    takes_a_yes = is_unsure and situation.asked_type in ("boolean", "list")
    # "Four", said of the guests again, is no time. A secret is often keyed ahead of its question.
    is_stray = missed.is_behind and asking not in situation.blueprint.secrets
    return missed.question and (asking is None or takes_a_yes or is_stray)


def held_back(
    turn: Turn, thread: Thread, missed: Missed, commands: Sequence[Command], voided: bool
) -> list[Command]:
    """A card must not pay before its price has been heard. Tells why an answer does not count."""
    blueprint, run = turn.scene.blueprint, thread.snapshot.run
    paying = blueprint.secrets & blueprint.written(run.flow) if run and missed.terms else set()
    early = [c for c in commands if isinstance(c, SetSlot) and c.slot in paying]
    for command in early:
        called = blueprint.slots.called(command.slot)
        reason = f"{command.slot} came before the reply had been heard, and is not used."
        turn.log(ledger.Decided(turn.state, "refused", reason))
        turn.say(turn.wording.sentence("secret_unused", slot=called))
    kept = [command for command in commands if command not in early]
    only_answers = all(command in (Act.AFFIRM, Act.DENY, Act.UNCLEAR) for command in kept)
    is_early = early or (voided and missed.is_cut and kept != [Act.UNCLEAR])
    return [*kept, NOT_FINISHED] if is_early and only_answers else kept
