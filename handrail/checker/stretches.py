"""The end of a trail, as far back as it only asks, says, and branches on what it asked.

To withdraw an early answer of such a stretch is the same as to withdraw its last one first:

- Nothing in it was called, set, counted or guarded, so going back only cuts facts and empties
  slots, and the two cuts add up to the one.
- All that it reads was asked for on the way, so each withdrawal lands on its own question, and
  takes with it the same slots wherever it is made from.
- The last question reads nothing and asks for nothing else, so the run comes to rest there. The
  search goes on from that position, whose trail is shorter.
"""

from handrail.checker.analysis import Analysis
from handrail.definition.nodes import Node
from handrail.machine.snapshot import Fact, Run, Snapshot


def reached_in_steps(
    analysis: Analysis, snapshot: Snapshot, run: Run, answers: set[str]
) -> set[str]:
    """Those of these answers that need not be withdrawn from here.

    Each must be one whose withdrawal leads back to a state that only asks.
    """
    if run.stale or run.replay or run.wishes or snapshot.clarifying:
        return set()
    nodes, filled = analysis.blueprint.nodes, run.slots.keys() - snapshot.frozen.keys()
    asked, earlier, found = set[str](), set[str](), set[str]()
    for fact in run.trail:
        node = nodes[fact.frames[-1]]
        # Withdrawing a slot that a state passed over would lead back to that state.
        if not fact.rests.issuperset(filled.intersection(node.collects)):
            return set()
        own = answers.intersection(node.collects) - asked
        asked.update(node.collects)
        if not (_is_plain(analysis, node, fact) and fact.rests <= asked):
            earlier, found = set(), set()
            continue
        if own and len(node.collects) == 1 and not analysis.sources_of(node):
            found |= earlier
        earlier |= own
    return found if nodes[run.state].reads <= asked else set()


def _is_plain(analysis: Analysis, node: Node, fact: Fact) -> bool:
    state = node.state
    acts = node.tool or node.rules or state.set or state.clear or state.limit
    return (
        node.kind in ("collect", "say", "branch")
        and not (acts or fact.kept or len(node.groups) > 1)
        and fact.status == "live"
        and fact.event in node.events
        and analysis.blueprint.secrets.isdisjoint(node.collects)
    )
