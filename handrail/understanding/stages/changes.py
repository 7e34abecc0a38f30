"""Recognises a wish to change a slot."""

from handrail.machine.commands import ClearSlot, Command
from handrail.understanding import clarifying
from handrail.understanding.clauses import leftover, words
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


def corrects_a_waiting_flow(sheet: Sheet) -> bool:
    situation, language = sheet.situation, sheet.language
    if situation.active or not situation.flow or language.has(sheet.rest, "another"):
        return False
    is_cued = language.has(sheet.rest, "change", "correction", "value_withdrawals")
    return bool((is_cued and sheet.readings(sheet.rest)) or named(sheet, sheet.rest))
