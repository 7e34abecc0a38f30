"""Takes the requests for flows, each with the values that go with it."""

from collections.abc import Sequence
from dataclasses import replace

from handrail.machine.commands import Act, Start
from handrail.slots import MASK
from handrail.understanding import clarifying, repairs, requests, values
from handrail.understanding.clauses import Clause, blank, leftover, words
from handrail.understanding.requests import Request
from handrail.understanding.stages import changes, entries, questions
from handrail.understanding.stages.sheet import Sheet

_OVER_A_CHANGE = 1.0
_PARTICULARS = ("pattern", "email", "phone", "name")
_MOST_PARTS = 8


def take(sheet: Sheet) -> None:
    situation = sheet.situation
    if not _has_news(sheet) or changes.corrects_a_waiting_flow(sheet):
        return
    remaining = sheet.remaining()
    text = _without_particulars(sheet, remaining)
    clauses = [replace(c, text=text[slice(*c.span)]) for c in remaining]
    verb = ""
    # After "I changed my mind", words about the flow under way correct it.
    is_dropped = Act.CANCEL in sheet.commands and not sheet.language.has(
        sheet.text, "second_thoughts"
    )
    current = situation.flow if situation.active and not is_dropped else None
    seen = {current}
    for request in requests.find(situation, sheet.intents, text, clauses):
        if not _is_new(sheet, request, current):
            continue
        asked = [
            clause.span
            for clause in remaining
            if not clause.span[0] <= request.core[0] < clause.span[1]
            if questions.is_real(sheet, clause) and not _adds_values(sheet, request, clause.text)
        ]
        outside = [(0, request.span[0]), (request.span[1], len(sheet.rest))]
        said = blank(sheet.rest, [*asked, *outside])
        # "Send 50 to Alice and 20 to Bob" says its verb once.
        _start(sheet, request, said, verb, another=request.flow in seen)
        verb = verb or " ".join(leftover(sheet.language, text[slice(*request.core)])[:1])
        seen.add(request.flow)
        if not situation.flow and Act.CANCEL in sheet.commands:
            sheet.commands.remove(Act.CANCEL)
        sheet.rest = "".join(b if a == " " else " " for a, b in zip(said, sheet.rest, strict=True))


def _has_news(sheet: Sheet) -> bool:
    """Whether anything is left once values, a yes or no, and small talk are set aside."""
    situation, language = sheet.situation, sheet.language
    rest = sheet.rest.replace(MASK, " " * len(MASK))
    if situation.active and not situation.asks_for_words:
        rest = blank(rest, (reading.span for reading in sheet.readings(sheet.rest)))
        if entries.only_picks(sheet, rest):
            return False
    if not situation.active:
        # A request may be all filler, as "let me in" is.
        says_something = bool(leftover(language, rest)) or len(words(rest)) > 2
        return says_something and not repairs.small_talk(language, rest)
    lists = ["yes", "no", "agreeable", "correction"] if situation.confirming else []
    if lists and language.has(rest, "another") and _has_no_list(sheet):
        lists = ["yes", "no", "another"]
    return bool(leftover(language, rest, *lists)) and not repairs.small_talk(language, rest)


def _has_no_list(sheet: Sheet) -> bool:
    """Where a flow holds a list, "also" adds to it and asks for no second run."""
    return not any(isinstance(v, list | dict) for v in sheet.situation.setting.values.values())


def _without_particulars(sheet: Sheet, remaining: Sequence[Clause]) -> str:
    """ "My account is 12345678" asks for no flow, however much it sounds like banking."""
    situation, text = sheet.situation, sheet.rest
    declared = situation.blueprint.definition.slots
    among = [name for name, slot in declared.items() if slot.type in _PARTICULARS and slot.ask]
    for span in [span for clause in remaining if among for span in sheet.parts(clause)][
        :_MOST_PARTS
    ]:
        part = sheet.rest[slice(*span)]
        readings = sheet.readings(part, among)
        others = blank(part, (reading.span for reading in readings)).replace(MASK, "")
        rest = leftover(sheet.language, others, "code_words")
        is_named = all(sheet.slots.named(word, among) for word in rest)
        if (readings or MASK in part) and is_named:
            text = blank(text, [span])
    return text if situation.active or leftover(sheet.language, text) else sheet.rest


def _is_new(sheet: Sheet, request: Request, current: str | None) -> bool:
    """Talk about the flow under way, or about one of its values, starts nothing."""
    core = sheet.rest[slice(*request.core)]
    is_change = sheet.situation.active and bool(changes.named(sheet, core))
    if request.flow == current:
        joint = words(sheet.rest[: request.core[0]])[-1:]
        is_another = sheet.language.has(" ".join([*joint, core]), "another")
        is_done_asking = sheet.situation.confirming or sheet.situation.in_open_state
        return is_done_asking and is_another and not is_change
    if current and changes.means_this_run(sheet, request.flow, core):
        return False
    return not is_change or request.confidence >= _OVER_A_CHANGE


def _adds_values(sheet: Sheet, request: Request, text: str) -> bool:
    """In "I need a table. Is Friday possible?", the question only gives the day."""
    readings = values.read_opening(sheet.situation, request.flow, text)
    rest = blank(text, (reading.span for reading in readings))
    lists = ("proposals", "proposal_words", "requests")
    return bool(readings) and not leftover(sheet.language, rest, *lists)


def _start(sheet: Sheet, request: Request, said: str, verb: str, another: bool) -> None:
    situation = sheet.situation
    is_verb = another and sheet.language.has(verb, "value_paying")
    whole = f"{verb} {said.strip()}" if is_verb else said
    starts = {
        flow: values.start(
            situation, flow, values.read_opening(situation, flow, whole), said.strip(), another
        )
        for flow in filter(None, (request.flow, request.rival))
    }
    if request.rival:
        choices = [(situation.wording.flow(flow), found[0]) for flow, found in starts.items()]
        sheet.commands.append(clarifying.ask(situation, "which_flow", choices, None))
    else:
        start, *others = starts[request.flow]
        is_other = situation.active and request.flow != situation.flow
        if isinstance(start, Start) and is_other and repairs.is_instead(sheet.language, sheet.text):
            start = replace(start, instead=True, request=entries.spelled_out(sheet, start))
        sheet.commands += [start, *others]
