"""Takes the repairs: cancel, start over, go back, repeat, why, and asking for a person."""

from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    InvalidValue,
    SetSlot,
    SmallTalk,
    Start,
)
from handrail.slots import Span
from handrail.understanding import repairs, values
from handrail.understanding.clauses import Clause, Mood, body, is_only, leftover, words
from handrail.understanding.stages import changes
from handrail.understanding.stages.sheet import Sheet

# How surely a flow must fit to come before a repair of the same name.
_WITHIN_A_FLOW, _OUTSIDE_FLOWS = 1.0, 0.6
_LONGEST_STALL = 9


def take(sheet: Sheet) -> None:
    # In a customer's own account of something, "stop" and "go back" are just words.
    is_account = sheet.situation.asked_type == "text"
    if is_account and len(sheet.clauses) > 2:
        return
    for clause in sheet.clauses:
        parts = sheet.parts(clause)
        if is_account:
            # But no account opens with a whole phrase such as "never mind,".
            parts = [part for part in parts[:1] if _is_cancel_phrase(sheet, part)]
        for span in dict.fromkeys([clause.span, *parts]):
            said = sheet.rest[slice(*span)]
            act = repairs.repair(sheet.language, said, sheet.flow_words)
            if act and _is_meant(sheet, act, clause, said):
                sheet.take(clause.span if act is Act.WHY or is_account else span, act)
    if Act.RESTART in sheet.commands and Act.CANCEL in sheet.commands:
        sheet.commands.remove(Act.CANCEL)


def _is_cancel_phrase(sheet: Sheet, span: Span) -> bool:
    said = sheet.rest[slice(*span)].strip(" ,.!")
    is_phrase = " " in said and sheet.language.pattern("cancel").fullmatch(said) is not None
    return is_phrase and not sheet.language.has(said, "second_thoughts")


def take_withdrawal(sheet: Sheet) -> None:
    """ "Don't book it" cancels a flow that waits, where no question makes it a plain no."""
    situation, language = sheet.situation, sheet.language
    for clause in sheet.remaining() if situation.flow and not situation.active else ():
        for span in sheet.parts(clause):
            said = body(language, sheet.rest[slice(*span)])
            opening = language.pattern("forbidding").match(said)
            rest = said[opening.end() :] if opening else ""
            if words(rest) and not leftover(
                language, rest, "yes", "ceasing", known=sheet.flow_words
            ):
                # What follows is its reason, unless it asks for something.
                is_all = not language.has(sheet.rest[span[1] : clause.span[1]], "wanting")
                sheet.take(clause.span if is_all else span, Act.CANCEL)
                return


def take_stalling(sheet: Sheet) -> None:
    is_short = len(words(sheet.text)) <= _LONGEST_STALL and not any(map(str.isdigit, sheet.text))
    is_open = sheet.situation.active and not (sheet.commands or sheet.situation.in_open_state)
    if is_short and is_open and sheet.language.has(sheet.text, "stalling"):
        sheet.take((0, len(sheet.text)), SmallTalk("hold_on"))


def take_status_question(sheet: Sheet) -> None:
    """The machine answers a "why" in a waiting flow by saying that it waits."""
    if sheet.situation.flow and not sheet.situation.active:
        known = [*sheet.flow_words, *sheet.language.words("question_words")]
        for clause in sheet.remaining():
            if is_only(sheet.language, clause.text, "status", known):
                sheet.take(clause.span, Act.WHY)


def withdraw_if_corrected(sheet: Sheet) -> None:
    """ "Scratch that, make it Friday" gives up a value, and not the flow."""
    corrects = any(
        isinstance(c, SetSlot | ClearSlot | Clarify | InvalidValue) for c in sheet.commands
    )
    starts = any(isinstance(command, Start) for command in sheet.commands)
    rest = leftover(sheet.language, sheet.rest, "change", "correction", "proposal_words")
    is_settled = all(sheet.slots.named(word, sheet.situation.among) for word in rest)
    rethinks = sheet.language.has(sheet.text, "second_thoughts") and (
        corrects or (bool(rest) and sheet.language.has(sheet.rest, "wanting", "requests"))
    )
    if (rethinks or (corrects and is_settled)) and not starts:
        sheet.commands = [c for c in sheet.commands if c not in (Act.CANCEL, Act.BACK, Act.UNDO)]


def _is_meant(sheet: Sheet, act: Act, clause: Clause, said: str) -> bool:
    situation = sheet.situation
    if act is Act.PERSON:
        return not names_a_slot(sheet, said) and not _is_a_flow(sheet, act, said)
    if act is Act.WHY:
        return situation.active
    if _is_an_option(sheet, said):
        return False
    if act is Act.RESTART and situation.snapshot.asking in situation.blueprint.secrets:
        # "Can you reset it?" is about the PIN.
        return not sheet.language.has(said, "resetting")
    if act is Act.CANCEL and _only_asks_about_it(sheet, clause):
        return False
    if act is Act.CANCEL and (
        sheet.language.has(said, "dont_know") or _changes_a_value(sheet, said)
    ):
        return False
    return not _is_a_flow(sheet, act, said)


def _is_an_option(sheet: Sheet, said: str) -> bool:
    """Asked why an order is to go, "I don't need it anymore" is the answer."""
    situation = sheet.situation
    if situation.asked_type != "choice":
        return False
    entries = sheet.slots.entries(str(situation.snapshot.asking), situation.setting)
    core = sheet.language.pattern("cancel", "restart", "back", "person").search(said)
    names = (name for entry in entries for name in (entry.label, *entry.aliases))
    own = {*leftover(sheet.language, core[0] if core else said)}
    return bool(own) and any(own <= {*words(name)} for name in names)


def echoes_the_flow(sheet: Sheet) -> bool:
    """In a flow that cancels something, "cancel it" may mean either, so it is asked again."""
    situation, verb = sheet.situation, sheet.language.pattern("reversing").search(sheet.text)
    if not (verb and situation.active) or (
        len(words(sheet.text)) == 1 and not situation.confirming
    ):
        return False
    is_own = verb[0].casefold() in words(situation.wording.flow(str(situation.flow)))
    is_asked = situation.confirming and verb[0].casefold() in words(situation.question)
    others = sheet.language.pattern("reversing").sub(" ", sheet.text)
    return (is_own or is_asked) and not sheet.language.has(others, "cancel")


def _changes_a_value(sheet: Sheet, said: str) -> bool:
    """ "Forget the lamp" shortens a list, where something is left on it."""
    held, given = sheet.situation.setting.values, values.found(sheet.readings(said))
    is_second_thought = sheet.language.has(said, "second_thoughts")
    return any(
        held.get(slot, value) != value and (is_second_thought or isinstance(value, list | dict))
        for slot, value in given.items()
    )


def names_a_slot(sheet: Sheet, said: str) -> bool:
    """Where a slot is called "representative", that word alone asks for nobody."""
    labels = {word for slot in sheet.situation.among for word in words(sheet.slots.label(slot))}
    return not leftover(sheet.language, said, known=labels)


def _only_asks_about_it(sheet: Sheet, clause: Clause) -> bool:
    """ "Can I cancel a booking?" is for the manuals, and "can we cancel this?" is not."""
    if clause.mood not in (Mood.QUESTION, Mood.PROPOSAL) or len(words(clause.text)) <= 2:
        return False
    if not sheet.language.opens(clause.text.lstrip(), "own_proposals"):
        return clause.mood is Mood.QUESTION
    is_now = sheet.language.has(clause.text, "this_one")
    return not is_now and sheet.situation.look_up(clause.text).quotation is not None


def _is_a_flow(sheet: Sheet, act: Act, said: str) -> bool:
    """An agent's own "cancel my order" flow comes before the built-in cancel."""
    situation = sheet.situation
    is_bare = len(leftover(sheet.language, said)) <= 1
    if not situation.blueprint.startable or (situation.snapshot.run and is_bare):
        return False
    best = sheet.intents.rank(said)[0]
    least = _WITHIN_A_FLOW if situation.active else _OUTSIDE_FLOWS
    if act is Act.PERSON:
        is_alike = repairs.asks_for_person(sheet.language, best.example)
        return is_alike and best.confidence >= _WITHIN_A_FLOW
    if act is Act.CANCEL and changes.means_this_run(sheet, best.flow, said):
        return False
    return sheet.language.has(best.example, act.value) and best.confidence >= least
