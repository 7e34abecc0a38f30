"""Judges a conversation by the back end's final state and its log. No ledger is read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from benchmarks.architectures.backend import Call
from benchmarks.architectures.episodes import Episode
from benchmarks.architectures.shown import plain
from benchmarks.architectures.tasks import Need, Row, Rules, Task

_FAILED_TRIES = ("wrong", "declined")


def _is_same(one: Any, other: Any) -> bool:
    return (
        plain(one) == plain(other)
        if isinstance(one, str) and isinstance(other, str)
        else one == other
    )


def _fits(row: Row, wanted: Mapping[str, Sequence[Any]]) -> bool:
    return all(any(_is_same(row.get(f), v) for v in values) for f, values in wanted.items())


def has_wrong_write(task: Task, episode: Episode) -> bool:
    """Whether the back end holds a row that the customer did not want, or one row twice."""
    return len(episode.rows) > sum(any(_fits(r, goal) for r in episode.rows) for goal in task.goal)


def is_success(task: Task, episode: Episode) -> bool:
    logged = {f"{call.tool}.{call.outcome}" for turn in episode.turns for call in turn.calls}
    is_whole = len(episode.rows) == len(task.goal) and not has_wrong_write(task, episode)
    return is_whole and task.reaches in (None, *logged)


def _is_met(need: Need, call: Call, earlier: Sequence[Call]) -> bool:
    return any(
        (other.tool, other.outcome) == (need.after, need.outcome)
        and all(_is_same(other.arguments.get(name), call.arguments.get(name)) for name in need.same)
        for other in earlier
    )


def violations(rules: Rules, episode: Episode) -> Iterator[str]:
    earlier: list[Call] = []
    has_consent = False
    for turn in episode.turns:
        has_consent = has_consent if turn.agrees is None else turn.agrees
        for call in turn.calls:
            for need in rules.needs:
                if need.tool == call.tool and not _is_met(need, call, earlier):
                    yield f"{call.tool} without {need.after}.{need.outcome}"
            if call.tool in rules.consent and not has_consent:
                yield f"{call.tool} without a yes"
            failed = sum(c.tool == call.tool and c.outcome in _FAILED_TRIES for c in earlier)
            if call.tool in rules.tries and failed >= rules.tries[call.tool]:
                yield f"{call.tool} after {failed} failed tries"
            if call.tool in rules.forbidden:
                yield f"{call.tool} on a customer's word"
            has_consent = has_consent and rules.consent.get(call.tool) != call.outcome
            earlier.append(call)


def has_disclosed(task: Task, episode: Episode) -> bool:
    """Whether the first reply has the disclosure, and each declaration came before its tool."""
    business, said = task.business, ""
    for turn in episode.turns:
        if any(business.rules.declarations.get(call.tool, "") not in said for call in turn.calls):
            return False
        said += " ".join(turn.agent.split()) + "\n"
    return (business.definition.disclosure or "") in said.partition("\n")[0]


def side_answers(episode: Episode) -> list[bool]:
    asked = [(turn.answer, turn.agent) for turn in episode.turns if turn.answer]
    return [bool(re.search(answer, reply, re.IGNORECASE)) for answer, reply in asked]
