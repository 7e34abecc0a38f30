"""Takes the values and corrections for the flow under way."""

from collections.abc import Sequence
from dataclasses import replace

from handrail.english.tokens import is_number
from handrail.machine.commands import ClearSlot, Command
from handrail.slots import Found, Reading, Span
from handrail.understanding import options, repairs, values
from handrail.understanding.clauses import Mood, blank, leftover, words
from handrail.understanding.stages import changes, questions
from handrail.understanding.stages.sheet import Sheet

_SHORT_CHANGE = 2
"""Words beside "change" up to which a reply to a free-text question is no answer to it."""


def take(sheet: Sheet) -> None:
    situation = sheet.situation
    asked = [clause.span for clause in sheet.remaining() if questions.is_real(sheet, clause)]
    said = blank(sheet.rest, asked)
    if not said.strip(" ,.?!"):
        return
    # "Good evening" may answer a choice, and corrects none.
    is_talk = repairs.small_talk(sheet.language, said) is not None
    if is_talk and (situation.asks_for_words or situation.snapshot.asking is None):
        return
    changing, readings = _read(sheet, said)
    if is_talk:
        readings = [r for r in readings if getattr(r, "slot", None) == situation.snapshot.asking]
    _take_readings(sheet, readings)
    if changing and all(_is_known(sheet, reading) for reading in readings):
        if changing[0] != situation.snapshot.asking:
            _take_statements(sheet, asked, ClearSlot(changing[0]))
    elif not sheet.commands and changes.is_unnamed(sheet, said) and (which := changes.which(sheet)):
        _take_statements(sheet, asked, which)


def _read(sheet: Sheet, said: str) -> tuple[list[str], list[Reading]]:
    """The slots that are said to change, and the values that are given."""
    situation, asking = sheet.situation, sheet.situation.snapshot.asking
    changing = changes.named(sheet, said)
    if situation.asks_for_words and (changing or changes.is_unnamed(sheet, said)):
        others = sheet.readings(said, [slot for slot in situation.among if slot != asking])
        rest = leftover(sheet.language, blank(said, (other.span for other in others)), "change")
        if len(rest) <= _SHORT_CHANGE or situation.asked_type == "name":
            return changing, others
        changing = []
    readings = _quantity_of_last_item(sheet, said) or sheet.readings(said)
    if not changing and not sheet.commands:
        readings += options.by_meaning(situation, said, readings)
    return changing, readings


def _quantity_of_last_item(sheet: Sheet, said: str) -> list[Reading]:
    """After "the blue mug" and our request for a quantity, "4" means four of those."""
    situation, asking = sheet.situation, sheet.situation.snapshot.asking
    rest = leftover(sheet.language, said, "proposal_words")
    is_count = all(map(is_number, rest)) and any(map(is_number, words(said)))
    before = [text for speaker, text in situation.history if speaker == "customer"][-1:]
    if asking is None or situation.asked_type != "items" or not (is_count and before):
        return []
    count = " ".join(filter(is_number, words(said)))
    item = sheet.slots.only_item(asking, before[0], situation.setting)
    reading = sheet.slots.parse(asking, f"{count} x {item}", situation.setting) if item else None
    return [replace(reading, span=(0, len(said)))] if reading else []


def _is_known(sheet: Sheet, reading: Reading) -> bool:
    known = sheet.situation.setting.values
    return isinstance(reading, Found) and known.get(reading.slot) == reading.value


def _take_readings(sheet: Sheet, readings: Sequence[Reading]) -> None:
    # A request or proposal that gave values has been dealt with.
    proposals = [clause.span for clause in sheet.remaining() if clause.mood is not Mood.STATEMENT]
    for reading in readings:
        sheet.take(reading.span, values.command(sheet.situation, reading))
        for start, end in proposals:
            if start <= reading.span[0] < end:
                sheet.take((start, end))


def _take_statements(sheet: Sheet, asked: Sequence[Span], command: Command) -> None:
    sheet.commands.append(command)
    for clause in sheet.remaining():
        if clause.span not in asked:
            sheet.take(clause.span)
