"""An open state's turn: a bounded loop of a model and read-only tools, or a quotation."""

from functools import partial
from typing import Any

from pydantic import Field

from handrail.english.dialogue import clauses, exits
from handrail.machine.effects import STAY, Call, Converse
from handrail.machine.snapshot import Result
from handrail.runtime import calls, ledger
from handrail.runtime.output import Quoted
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.slots import Found
from handrail.tools.tool import Tool
from handrail.understanding import answers, grounding, internal, prompts
from handrail.understanding.answers import Answered
from handrail.understanding.model import ModelError
from handrail.understanding.schemas import Lenient, Short, Worded
from handrail.understanding.situation import Situation
from retrieval import RetrievalError

MAX_TOOL_CALLS = 4


class Argument(Lenient):
    name: Short = ""
    value: Short = ""


class OpenMove(Worded):
    tool: Short = ""
    arguments: list[Argument] = Field([], json_schema_extra={"maxItems": 8})
    exit: Short = ""


def deliver(turn: Turn, question: str, answered: Answered) -> bool:
    """Says an answer if there is one, and records what it rests on."""
    sources = [
        {"document": e.document, "version": e.version, "citation": e.citation, "text": e.text}
        | {"shown_as": title}
        for e, title in zip(answered.sources, answered.titles, strict=True)
    ]
    method = answered.method if answered.text else "none"
    turn.log(ledger.Answered(turn.state, question, method, sources, answered.rejected))
    turn.say(answered.text, Quoted)
    turn.output.sources += [e for e in answered.sources if e not in turn.output.sources]
    return bool(answered.text)


def converse(services: Services, turn: Turn, thread: Thread, need: Converse) -> Result:
    situation = services.situation(turn, thread)
    if services.may_consult(turn):
        try:
            return Result(_with_model(services, turn, thread, need))
        except ModelError:
            pass
    if need.message is None:
        return Result(STAY)
    node = situation.blueprint.nodes[need.state]
    try:
        # A message sent in this state has been matched against the exits already.
        if need.arriving and need.exits and (event := exits.match(situation, node, need.message)):
            return Result(event)
    except RetrievalError:
        pass
    asked = clauses.asks(situation.language, need.message)
    answered = answers.quoted(situation, need.message)
    _say(turn, situation, need, answered if asked or not need.arriving else Answered(), asked)
    return Result(STAY)


def _say(turn: Turn, situation: Situation, need: Converse, answered: Answered, asked: bool) -> None:
    if (answered.text or asked) and deliver(turn, need.message or "", answered):
        return
    if need.message and not need.arriving:
        turn.say(situation.wording.sentence("no_answer" if asked else "chat_open"))
        turn.say(answered.nearest if asked else "")


def _with_model(services: Services, turn: Turn, thread: Thread, need: Converse) -> str:
    node = turn.scene.blueprint.nodes[need.state]
    goal, made = turn.scene.fill(str(node.state.open), need.view), list[Call]()
    for tries in range(MAX_TOOL_CALLS + 1):
        situation = services.situation(turn, thread)
        excerpts = situation.look_up(need.message or goal).excerpts
        # With no argument to choose, a second call could only give the same result.
        unused = {
            t: free for t, free in need.tools.items() if free or t not in [c.tool for c in made]
        }
        offered = unused if tries < MAX_TOOL_CALLS else {}
        move = internal.heeding(
            situation.internal_notes(need.message or goal) if offered or need.exits else (),
            partial(prompts.converse, situation, excerpts, need.message, goal, offered, need.exits),
            lambda prompt: services.consult(turn, "converse", prompt, OpenMove),
        )
        tool = next((tool for tool in offered if tool.name == move.tool), None)
        given = _arguments(situation, need, tool, move.arguments) if tool else None
        if tool is None or given is None or (call := Call(node.id, tool, given, 0)) in made:
            break
        made.append(call)
        calls.perform(turn, thread, call)
    for kind, name, allowed in (("tool", move.tool, ()), ("exit", move.exit, need.exits)):
        if name and name not in allowed:
            reason = (
                f"The model named the {kind} {name[:100]!r}, which is not open to it like that."
            )
            turn.log(ledger.Decided(node.id, "refused", reason))
    if move.exit in need.exits:
        return move.exit
    answered = answers.held_to(situation, need.message or "", move, excerpts, goal)
    _say(turn, situation, need, answered, need.message is not None)
    return STAY


def _arguments(
    situation: Situation, need: Converse, tool: Tool, chosen: list[Argument]
) -> dict[str, Any] | None:
    """None where the model has chosen what it may not, or has left out what it must choose."""
    given = {slot: need.view.slots[slot] for slot in tool.slots if slot in need.view.slots}
    for argument in chosen:
        if argument.name not in need.tools[tool]:
            if str(given.get(argument.name)) == argument.value:
                continue
            return None
        reading = grounding.value(situation, argument.name, argument.value, situation.setting)
        if not isinstance(reading, Found):
            return None
        given[argument.name] = reading.value
    return given if all(slot in given for slot, needed in tool.slots.items() if needed) else None
