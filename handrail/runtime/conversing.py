"""An open state's turn: a bounded loop of a model and read-only tools, or a quotation."""

import json

from handrail.machine.effects import STAY, Call, Converse, View
from handrail.machine.snapshot import Result
from handrail.runtime import calls
from handrail.runtime.services import Services
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn
from handrail.understanding import answers, clauses, exits, prompts
from handrail.understanding.answers import Answered, Worded
from handrail.understanding.clauses import Mood
from handrail.understanding.model import ModelError
from handrail.understanding.situation import Situation
from retrieval import RetrievalError

MAX_TOOL_CALLS = 4


class OpenMove(Worded):
    tool: str
    exit: str


def deliver(turn: Turn, question: str, answered: Answered) -> bool:
    """Says an answer if there is one, and records what it rests on."""
    sources = [
        {"document": e.document, "version": e.version, "citation": e.citation, "text": e.text}
        for e in answered.sources
    ]
    turn.log(
        "answer",
        turn.state,
        question=question,
        method=answered.method if answered.text else "none",
        sources=sources,
        rejected=answered.rejected,
    )
    turn.say(answered.text)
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
    asked = any(
        c.mood is not Mood.STATEMENT for c in clauses.split(situation.language, need.message)
    )
    answered = answers.quoted(situation, need.message)
    _say(turn, situation, need, answered if asked or not need.arriving else Answered(), asked)
    return Result(STAY)


def _say(turn: Turn, situation: Situation, need: Converse, answered: Answered, asked: bool) -> None:
    if (answered.text or asked) and deliver(turn, need.message or "", answered):
        return
    if need.message and not need.arriving:
        turn.say(situation.wording.sentence("no_answer" if asked else "chat_open"))


def _with_model(services: Services, turn: Turn, thread: Thread, need: Converse) -> str:
    node = services.blueprint.nodes[need.state]
    goal = turn.scene.fill(str(node.state.open), need.view)
    unused = {tool.name: tool for tool in need.tools}
    results = dict(need.view.results)
    for _ in range(MAX_TOOL_CALLS + 1):
        situation = services.situation(turn, thread)
        excerpts = situation.look_up(need.message or goal).excerpts
        offered = unused if len(need.tools) - len(unused) < MAX_TOOL_CALLS else {}
        tools = [f"{name}: {tool.description}" for name, tool in offered.items()]
        ways = [f"{event}: {node.exits[event][0]}" for event in need.exits]
        view = View(need.view.slots, results)
        prompt = prompts.converse(situation, view, excerpts, need.message, goal, tools, ways)
        move = services.consult(turn, "converse", prompt, OpenMove)
        if move.tool not in offered:
            break
        # Its arguments come from slots, so a second call could only give the same result.
        tool = unused.pop(move.tool)
        given = {slot: view.slots[slot] for slot in tool.slots if slot in view.slots}
        results.pop(tool.name, None)
        results[tool.name] = calls.perform(turn, thread, Call(node.id, tool, given, 0))
    for kind, name, allowed in (("tool", move.tool, ()), ("exit", move.exit, need.exits)):
        if name and name not in allowed:
            reason = f"The model named the {kind} {name[:100]!r}, which is not open to it here."
            turn.log("decision", node.id, code="refused", reason=reason)
    if move.exit in need.exits:
        return move.exit
    known = [view.slots, [result.fields for result in results.values()]]
    facts = [goal, json.dumps(known, ensure_ascii=False), *thread.recent_steps]
    facts += [f"{m.at:%Y-%m-%d} {m.text}" for m in situation.recall(need.message or goal)]
    answered = answers.held_to(situation, need.message or "", move, excerpts, facts, False)
    _say(turn, situation, need, answered, need.message is not None)
    return STAY
