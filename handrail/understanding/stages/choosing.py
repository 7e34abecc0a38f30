"""Takes the reply to a clarifying question, or an open state's exit."""

from handrail.machine.commands import ClearSlot, Command, SetSlot, Start, TakeExit
from handrail.understanding import clarifying, exits, repairs, values
from handrail.understanding.clauses import Mood
from handrail.understanding.stages import filling, repairing
from handrail.understanding.stages.sheet import Sheet

_LIKE_A_FLOW = 0.5


def clarified(sheet: Sheet) -> list[Command]:
    situation, text = sheet.situation, sheet.text
    offered = [command for _, command in clarifying.offered(situation)]
    if not offered or any(clause.mood is Mood.QUESTION for clause in sheet.clauses):
        return []
    if repairs.repair(sheet.language, text, ()) and not repairing.names_a_slot(sheet, text):
        return []
    match clarifying.chosen(situation, text) or _nearest_flow(sheet, offered):
        case None:
            return []
        case ClearSlot(slot) as picked:
            # "The day, to Friday" says more than which slot.
            readings = sheet.readings(text, [slot])
            return [values.command(situation, readings[0]) if readings else picked]
        case Start(flow, given, request, another):
            more = values.found(values.read_opening(situation, flow, text))
            return [Start(flow, given | more, request, another)]
        case picked:
            return [picked]


def _nearest_flow(sheet: Sheet, offered: list[Command]) -> Command | None:
    flows = {command.flow: command for command in offered if isinstance(command, Start)}
    ranked = sheet.intents.rank(sheet.text) if flows else []
    return flows.get(ranked[0].flow) if ranked and ranked[0].confidence >= _LIKE_A_FLOW else None


def exit_taken(sheet: Sheet) -> list[Command]:
    node = sheet.situation.node
    if not (
        node
        and node.pauses_for == "talk"
        and (event := exits.match(sheet.situation, node, sheet.text))
    ):
        return []
    filling.take(sheet)
    return [*(c for c in sheet.commands if isinstance(c, SetSlot)), TakeExit(event, sheet.text)]
