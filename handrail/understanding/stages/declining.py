"""Takes "I don't know", "I'd rather not say" and "skip"."""

import re

from handrail.machine.commands import DontKnow
from handrail.slots import Found
from handrail.understanding import consent
from handrail.understanding.clauses import Clause, Mood, leftover, words
from handrail.understanding.stages.sheet import Sheet


def take(sheet: Sheet) -> None:
    situation, asking = sheet.situation, sheet.situation.snapshot.asking
    if asking is None:
        return
    is_plain = (consent.is_plain_yes, consent.is_plain_no)
    if situation.asked_type == "boolean" and any(f(sheet.language, sheet.text) for f in is_plain):
        return
    if situation.blueprint.definition.slots[asking].optional and _passes_over(sheet, asking):
        sheet.take((0, len(sheet.text)), DontKnow())
        return
    if _offers_another_way(sheet, asking):
        sheet.take((0, len(sheet.text)), DontKnow())
    for clause in sheet.remaining():
        phrase = sheet.language.pattern("dont_know").search(sheet.rest, *clause.span)
        if phrase and clause.mood is not Mood.QUESTION:
            _decline(sheet, asking, clause, phrase)


def _passes_over(sheet: Sheet, asking: str) -> bool:
    lists, language = ("skip", "no", "goodbye"), sheet.language
    known = [*words(sheet.slots.label(asking)), *words(sheet.situation.question)]
    if not language.has(sheet.rest, *lists) or leftover(language, sheet.rest, *lists, known=known):
        return False
    # "None" is a value of a count, and of a choice that has such an option.
    reading = sheet.slots.parse(asking, sheet.text, sheet.situation.setting)
    return sheet.situation.asks_for_words or not isinstance(reading, Found)


def _offers_another_way(sheet: Sheet, asking: str) -> bool:
    """Asked for an email address, "can you call me instead?" picks the other alternative."""
    node, language = sheet.situation.node, sheet.language
    if node is None or len(node.groups) < 2 or not language.has(sheet.rest, "preferring"):
        return False
    named = sheet.slots.named(sheet.rest, node.collects)
    others = [s for s in named if s != asking and s not in sheet.situation.setting.values]
    among = [slot for slot in node.collects if slot != asking or not sheet.situation.asks_for_words]
    return bool(others) and not sheet.readings(sheet.rest, among)


def _decline(sheet: Sheet, asking: str, clause: Clause, phrase: re.Match[str]) -> None:
    situation, language = sheet.situation, sheet.language
    start, end = next((s for s in sheet.parts(clause) if s[1] > phrase.start()), clause.span)
    after = sheet.rest[phrase.end() : end]
    named = sheet.slots.named(" ".join(words(after)[:4]), situation.among)
    if not named:
        is_account = situation.asked_type == "text" and leftover(language, sheet.rest, "dont_know")
        lacks_other = language.has(phrase[0], "lacking") and len(leftover(language, after)) > 2
        if is_account or lacks_other:
            return
    slot = named[0] if named and asking not in named else None
    # In "I forgot my name", what follows is the slot and no value for it.
    is_all = (named or situation.asks_for_words) and not any(map(str.isdigit, after))
    sheet.take((start, end) if is_all and not named else phrase.span(), DontKnow(slot))
    if is_all:
        sheet.take((phrase.end(), end))


def withdraw_if_answered(sheet: Sheet) -> None:
    """ "Not sure, maybe Friday" gives a day after all."""
    asking = sheet.situation.snapshot.asking
    if DontKnow() in sheet.commands and any(
        getattr(command, "slot", None) == asking for command in sheet.commands
    ):
        sheet.commands.remove(DontKnow())
