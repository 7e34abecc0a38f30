"""Each write: what it requires, what it is given, and what happens where it goes wrong."""

from collections.abc import Iterator
from math import inf

import htpy as h

from handrail.checker import writes
from handrail.checker.check import Report
from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import USER, Node, flow_of
from handrail.machine.lapsing import LATE_SECONDS
from handrail.report import plain
from handrail.report.parts import badge, caution, table, terms
from handrail.tools.tool import Tool

_SUPPLIED = {
    USER: "Who is talking, as the host system names them",
    "idempotency_key": "A reference by which a repeat is recognised",
}


def section(blueprint: Blueprint, report: Report) -> Iterator[h.Node]:
    found = [(node, node.tool) for node in blueprint.nodes.values() if node.writes and node.tool]
    yield h.p[
        "An action, or “write”, is a call of a tool that can change something outside the "
        "conversation, such as a payment or a booking. ",
        "" if found else "This agent has none.",
    ]
    for node, tool in found:
        facts = sorted({fact for rule in node.rules for fact in rule.facts})
        confirms = _confirmations(blueprint, node, facts)
        yield h.article[
            h.h3[h.code[tool.name], " at the step ", h.code[node.id]],
            tool.description and h.p[tool.description],
            terms(
                {
                    "Requires": list(_guards(blueprint, report, node)),
                    "Confirmation": [_question(confirm, facts) for confirm in confirms]
                    or caution("The customer is not asked for a yes just before it."),
                    "Is given": _arguments(blueprint, node, tool, confirms),
                    "Expiry": list(_expiry(blueprint, node, facts, confirms)),
                    "Undoing": _each(tool, [_undo(member) for member in tool.chain]),
                    "If it fails": _fallback(tool),
                    "Repeating": _each(tool, [_repeating(member) for member in tool.chain]),
                }
            ),
        ]


def _guards(blueprint: Blueprint, report: Report, write: Node) -> Iterator[h.Node]:
    if not write.rules:
        yield caution("No rule guards this action.")
    for rule in write.rules:
        number = plain.number(blueprint, rule)
        link = h.a(href=f"#rule-{number}")[f"Rule {number}"]
        yield h.p[link, " ", badge(report.rules[rule]), " ", h.code[str(rule)]]
        yield plain.needs(blueprint, rule)


def _confirmations(blueprint: Blueprint, write: Node, facts: list[str]) -> list[Node]:
    """Those that its rules name, and those whose yes leads to it before any other yes or write."""

    near = writes.around(blueprint, write).values()

    def onward(node: Node) -> set[str]:
        end = node.state.end
        callers = (n for n in near if n.state.run == node.flow)
        returns = (caller.targets[end] for caller in callers if end and end in caller.targets)
        return {*blueprint.edges(node).values(), *returns}

    def leads_here(confirm: Node) -> bool:
        ahead = [confirm.targets["yes"]]
        for node in map(blueprint.nodes.__getitem__, ahead):
            if not node.writes and node.pauses_for != "consent":
                ahead += onward(node).difference(ahead)
        return write.id in ahead

    confirms = (node for node in near if node.pauses_for == "consent")
    return [node for node in confirms if f"{node.id}.yes" in facts or leads_here(node)]


def _question(confirm: Node, facts: list[str]) -> h.Element:
    said = " ".join(filter(None, [confirm.state.say, confirm.state.confirm]))
    is_required = f"{confirm.id}.yes" in facts
    note = "" if is_required else caution("No rule of this action names this yes.")
    return h.p[h.q(".words")[said], " at ", h.code[confirm.id], ". ", note]


def _arguments(blueprint: Blueprint, write: Node, tool: Tool, confirms: list[Node]) -> h.Node:
    near = list(writes.around(blueprint, write).values())

    def shown(slot: str, confirm: Node) -> h.Node:
        if slot in blueprint.secrets:
            return "No: it is a secret"
        if any(reference.name == slot and not reference.path for reference in confirm.shows):
            return "Yes"
        if slot in writes.accounted_for(blueprint, near, set(confirm.shows)):
            return "Indirectly: what is shown comes from it, or is copied into it"
        if slot in writes.fixed(blueprint):
            return "No: it is given in a flow of its own"
        return "No" if slot in _SUPPLIED else caution("No")

    def row(name: str, source: str) -> list[h.Node]:
        slot = blueprint.definition.slots.get(source)
        what = (slot.description or blueprint.slots.label(source)) if slot else source
        return [h.code[name], _SUPPLIED.get(source, what), *(shown(source, c) for c in confirms)]

    given = dict.fromkeys((n, p.source) for t in tool.chain for n, p in t.parameters.items())
    headings = ["Argument", "What it is", *(f"Shown at {confirm.id}?" for confirm in confirms)]
    return table(headings, [row(*each) for each in given]) if given else "Nothing."


def _expiry(
    blueprint: Blueprint, write: Node, facts: list[str], confirms: list[Node]
) -> Iterator[h.Node]:
    for fact in facts:
        life = _life(blueprint, write, fact)
        if life == inf:
            yield h.div[h.code[fact], " has no time limit."]
        else:
            yield h.div[h.code[fact], f" lasts {plain.duration(life)}, and is then earned again."]
    if confirms:
        yield h.div[
            f"A yes that comes over {plain.duration(LATE_SECONDS)} after its question has the "
            "look-ups behind it repeated, and counts only if the question would read the same."
        ]
    elif not facts:
        yield "It requires nothing that could expire."


def _life(blueprint: Blueprint, write: Node, fact: str) -> float:
    (node, event), flow = plain.origin(blueprint, fact), flow_of(fact)
    if node is None:
        return plain.life_of_end(blueprint, flow, event)
    lives = [blueprint.lives.get(node.id, inf)]
    if node.state.run:
        lives.append(plain.life_of_end(blueprint, node.state.run, event))
    # A flow's own `expires` runs from its end, which is after any write inside it.
    if flow != write.flow:
        ends = (plain.life_of_end(blueprint, flow, end) for end in blueprint.ends(flow))
        lives.append(max(ends, default=inf))
    return min(lives)


def _each(tool: Tool, texts: list[h.Node]) -> h.Node:
    if not tool.fallback:
        return texts
    return [h.div[h.code[t.name], ": ", text] for t, text in zip(tool.chain, texts, strict=True)]


def _undo(tool: Tool) -> h.Node:
    if not tool.undo:
        return "The agent cannot undo it."
    return ["The agent can undo it with ", h.code[tool.undo.name], "."]


def _fallback(tool: Tool) -> h.Node:
    others = plain.joined((h.code[member.name] for member in tool.chain[1:]), ", then ")
    unchanged = plain.joined((h.b[outcome] for outcome in tool.unchanged), " or ")
    return [
        ["Where it has certainly failed, the agent tries ", others, "."]
        if others
        else "No other tool is tried in its place.",
        [" An answer of ", unchanged, " is taken to mean that nothing was changed."]
        if unchanged
        else "",
    ]


def _repeating(tool: Tool) -> str:
    if tool.repeatable:
        return (
            "It is declared safe to repeat (idempotent), so it may be sent again after a failure."
        )
    return "It is not declared safe to repeat. If it may have gone through, it is not sent again."
