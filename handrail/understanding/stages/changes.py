"""Recognises a wish to change a slot."""

from handrail.machine.commands import ClearSlot, Command
from handrail.understanding import clarifying, values
from handrail.understanding.clauses import blank, leftover, words
from handrail.understanding.stages.sheet import Sheet


def _filled(sheet: Sheet) -> list[str]:
    return [slot for slot in sheet.situation.among if slot in sheet.situation.setting.values]


def named(sheet: Sheet, text: str) -> list[str]:
    """The filled slots that a text says are to change."""
    return sheet.slots.named(text, _filled(sheet)) if sheet.language.has(text, "change") else []


def faulted(sheet: Sheet, text: str) -> list[str]:
    """The slots that a denial points at: by name, or by a word of the free text that one holds."""
    situation, language = sheet.situation, sheet.language
    slots = [slot for slot in _filled(sheet) if slot not in situation.snapshot.frozen]
    said = {*leftover(language, text, "no", "yes", "agreeable", known=sheet.flow_words)}
    quoted = [
        slot
        for slot in slots
        if situation.blueprint.definition.slots[slot].type == "text"
        if said.intersection(words(str(situation.setting.values[slot])))
    ]
    # "No, not today" and "not that much money" are refusals.
    is_about_it = language.has(text, "faulting")
    return [*sheet.slots.named(text, slots), *quoted] if is_about_it else []


def is_unnamed(sheet: Sheet, text: str) -> bool:
    """Whether a text wants a change and does not say of what."""
    language = sheet.language
    # "That's wrong" and "nothing to change" answer a confirmation.
    is_answer = sheet.situation.confirming and not language.has(text, "wanting", "own_proposals")
    if is_answer and language.has(text, "no", "yes"):
        return False
    return language.has(text, "change") and not leftover(language, text, "change", "change_words")


def which(sheet: Sheet) -> Command | None:
    """Asks what is to change, unless there is only one answer."""
    situation = sheet.situation
    slots = [slot for slot in _filled(sheet) if slot not in situation.snapshot.frozen]
    choices = [(clarifying.the_slot(situation, slot), ClearSlot(slot)) for slot in slots]
    if len(choices) > 1:
        return clarifying.ask(situation, "which_change", choices, None)
    return choices[0][1] if choices else None


def means_this_run(sheet: Sheet, flow: str, text: str) -> bool:
    """Whether words that sound like another flow are about the request under way.

    While a table is being booked, "cancel the booking" is. Flows that ask for the same thing, such
    as an order, act on what exists already, so there "cancel the order" asks for the other flow.
    """
    situation, language = sheet.situation, sheet.language
    theirs, mine = situation.blueprint.askable(flow), situation.among
    if not situation.active or not {*theirs}.isdisjoint(mine) or language.has(text, "not_this_one"):
        return False
    if not language.has(text, "cancel", "change") or language.has(text, "another"):
        return False
    if language.has(text, "change"):
        text = blank(text, (reading.span for reading in sheet.readings(text)))
    elif sheet.readings(text):
        return False  # "cancel my booking for Friday" singles one out
    return not leftover(language, text, "cancel", "change", known=sheet.flow_words)


def _gives_another_code(sheet: Sheet) -> bool:
    """A reference that the waiting flow never asks for is about something else."""
    situation = sheet.situation
    slots = situation.blueprint.definition.slots
    codes = [
        n for n, s in slots.items() if s.type == "pattern" and s.ask and n not in situation.among
    ]
    return bool(codes and values.found(sheet.readings(sheet.rest, codes)))


def corrects_a_waiting_flow(sheet: Sheet) -> bool:
    situation, language = sheet.situation, sheet.language
    if situation.active or not situation.flow or language.has(sheet.rest, "another"):
        return False
    is_cued = language.has(sheet.rest, "change", "correction", "value_withdrawals")
    corrects = (is_cued and sheet.readings(sheet.rest)) or named(sheet, sheet.rest)
    return bool(corrects) and not _gives_another_code(sheet)
