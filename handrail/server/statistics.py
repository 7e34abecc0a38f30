"""The figures behind the console's charts, counted from ledgers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from itertools import pairwise
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.runtime import privacy
from handrail.runtime.engine import Engine
from handrail.slots import MASK
from handrail.store.step import Step

MAX_CONVERSATIONS = 2000
GONE_AFTER = timedelta(minutes=30)
_GIVING_UP = ("cancel", "unable")
_ENDINGS = ("completed", "dropped", "handed_off", "open")


class _Tally:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.days: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.states: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.asked = Counter[tuple[str, str | None]]()
        self.repeated = Counter[tuple[str, str | None]]()
        self.calls: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
        self.unanswered = Counter[str]()
        self.spellings: dict[str, str] = {}

    def add(self, steps: Sequence[Step], resting: str | None) -> None:
        """`resting` is the state where the conversation may yet go on."""
        handoffs = {step.state for step in steps if step.kind == "handoff"}
        self.days[f"{steps[0].at:%Y-%m-%d}"]["handed_off" if handoffs else "contained"] += 1
        moves = [step for step in steps if step.kind == "transition"]
        passed = {step.state for step in moves if step.details["event"] not in _GIVING_UP}
        reached = {step.state for step in steps} | {step.details["target"] for step in moves}
        for state in filter(None, reached):
            tests = {
                "open": state == resting,
                "completed": state in passed,
                "handed_off": state in handoffs,
            }
            self.states[state][next((e for e, holds in tests.items() if holds), "dropped")] += 1
        self._questions(steps)
        for step in steps:
            if step.kind == "tool":
                self.calls[str(step.tool)].append((step.details["seconds"], step.status != "ok"))
        if any(map(_is_unanswered, steps)):
            for step in filter(_is_unanswered, privacy.exported(steps, personal=False)):
                question = " ".join(step.details["question"].split())[:300]
                self.unanswered[self.spellings.setdefault(question.casefold(), question)] += 1

    def _questions(self, steps: Sequence[Step]) -> None:
        questions = [self._question(step) for step in steps if step.kind == "reply"]
        self.asked.update(filter(None, questions))
        self.repeated.update(this for last, this in pairwise(questions) if this and this == last)

    def _question(self, reply: Step) -> tuple[str, str | None] | None:
        node = self.blueprint.nodes.get(reply.state or "")
        asks = node and reply.status == "active" and node.kind != "open"
        return (str(reply.state), reply.details["asking"]) if asks else None

    def figures(self) -> dict[str, Any]:
        return {
            "days": [
                {"day": day, "contained": counts["contained"], "handed_off": counts["handed_off"]}
                for day, counts in sorted(self.days.items())
            ],
            "states": [
                {"state": state, **{ending: self.states[state][ending] for ending in _ENDINGS}}
                for state in self.blueprint.nodes
                if state in self.states
            ],
            "repeated": [
                {"state": state, "slot": slot, "asked": self.asked[state, slot], "repeated": count}
                for (state, slot), count in self.repeated.most_common(20)
            ],
            "tools": [_latency(tool, calls) for tool, calls in sorted(self.calls.items())],
            "unanswered": [
                {"question": question, "count": count}
                for question, count in self.unanswered.most_common(50)
            ],
        }


def _is_unanswered(step: Step) -> bool:
    is_miss = step.kind == "answer" and step.details["by"] == "none"
    return is_miss and step.details["question"] not in ("", MASK)


def _latency(tool: str, calls: list[tuple[float, bool]]) -> dict[str, Any]:
    times = sorted(seconds for seconds, _ in calls)
    return {
        "tool": tool,
        "calls": len(calls),
        "failed": sum(failed for _, failed in calls),
        "p50": times[len(times) // 2],
        "p95": times[int(len(times) * 0.95)],
    }


def statistics(engine: Engine, days: int) -> dict[str, Any]:
    now, tally = engine.services.now(), _Tally(engine.services.blueprint)
    latest = engine.store.select(limit=MAX_CONVERSATIONS + 1)
    recent = [each for each in latest if each.updated > now - timedelta(days=days)]
    for each in recent[:MAX_CONVERSATIONS]:
        may_go_on = each.status == "waiting" or (
            each.status == "active" and now - each.updated < GONE_AFTER
        )
        if steps := engine.store.read(each.conversation).steps():
            tally.add(steps, each.state if may_go_on else None)
    counted = sum(counts.total() for counts in tally.days.values())
    return {"conversations": counted, "partial": len(recent) > MAX_CONVERSATIONS, **tally.figures()}
