"""Finds the parts of a message that ask for something, and that no command has taken."""

from collections.abc import Iterator
from typing import Any

from handrail.machine.commands import Act, Clarify, Command, InvalidValue, SetSlot, Start, Unheard
from handrail.slots import MASK, Found, Span
from handrail.understanding import values
from handrail.understanding.clauses import Mood, body, leftover, words
from handrail.understanding.stages.sheet import Sheet

_MOST_PARTS, _MOST_NAMED = 8, 2
_NEAR = 0.5


def unheard(sheet: Sheet) -> list[Command]:
    """Only beside a command that moves on. Otherwise the question is put again anyway."""
    moves = any(isinstance(command, SetSlot | Start) for command in sheet.commands)
    stops = any(isinstance(c, Clarify | InvalidValue) or c is Act.PERSON for c in sheet.commands)
    stated = [clause for clause in sheet.clauses if clause.mood in (Mood.STATEMENT, Mood.REQUEST)]
    spans = [span for clause in stated for span in sheet.parts(clause)][:_MOST_PARTS]
    if not moves or stops or len(spans) < 2:
        return []
    taken = list(_taken(sheet))
    prose = " ".join(str(value) for _, value in taken if isinstance(value, str)).casefold()
    found: list[Command] = []
    for span in spans:
        said = sheet.text[slice(*span)].strip(" ,.!?;\n")
        if MASK in said or said.casefold() in prose or sheet.language.has(said, "negations"):
            continue
        is_open = sheet.rest[slice(*span)] == sheet.text[slice(*span)] or _is_added(sheet, span)
        # In "yes, and 5 to Alice", the 5 must not vanish.
        is_partial = sheet.situation.confirming and any(map(str.isdigit, sheet.rest[slice(*span)]))
        is_lost = is_partial or _has_another_value(sheet, said, span[1], taken)
        if is_lost or (is_open and _asks(sheet, said)):
            found.append(Unheard(said))
    return found[:_MOST_NAMED]


def _taken(sheet: Sheet) -> Iterator[tuple[str, Any]]:
    for command in sheet.commands:
        if isinstance(command, SetSlot):
            yield command.slot, command.value
        elif isinstance(command, Start):
            yield from command.values.items()


def _is_added(sheet: Sheet, span: Span) -> bool:
    """Whether a part follows an "and", and has nothing to do with the flows that were started."""
    said, flows = sheet.text[slice(*span)], {c.flow for c in sheet.commands if isinstance(c, Start)}
    if not flows or not sheet.language.has(" ".join(words(sheet.text[: span[0]])[-1:]), "joints"):
        return False
    is_near = any(m.flow in flows and m.confidence >= _NEAR for m in sheet.intents.rank(said))
    return not is_near and not any(values.read_opening(sheet.situation, f, said) for f in flows)


def _has_another_value(sheet: Sheet, said: str, end: int, taken: list[tuple[str, Any]]) -> bool:
    """As "20 to Alice" has after "50 to Bob", unless what follows corrects it."""
    situation, language = sheet.situation, sheet.language
    if language.has(sheet.text[end:], "correction", "change", "no", "value_withdrawals"):
        return False
    flows = [command.flow for command in sheet.commands if isinstance(command, Start)]
    readings = [r for flow in flows for r in values.read_opening(situation, flow, said)]
    found = [r for r in readings or sheet.readings(said) if isinstance(r, Found)]
    slots = {slot for slot, value in taken if not isinstance(value, list | dict)}
    known = [*taken, *situation.setting.values.items()]
    is_used = any((r.slot, r.value) in taken for r in found)
    return not is_used and any(r.slot in slots and (r.slot, r.value) not in known for r in found)


def _asks(sheet: Sheet, said: str) -> bool:
    """As "and order me a pizza" does. "I'd like a table" only goes with the values."""
    language, opening = sheet.language, body(sheet.language, said)
    wants = language.has(said, "wanting") or language.opens(opening, "errands", "requests")
    labels = [word for slot in sheet.situation.among for word in words(sheet.slots.label(slot))]
    known = [*sheet.flow_words, *labels, *words(sheet.situation.question)]
    lists = ("wanting", "requests", "correction", "change", "proposal_words", "agreeable", "thanks")
    return wants and bool(leftover(language, said, *lists, known=known))
