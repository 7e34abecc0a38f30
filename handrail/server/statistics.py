"""The figures behind the console's charts, counted from ledgers."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, timedelta
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import flow_of
from handrail.runtime import privacy
from handrail.runtime.engine import Engine
from handrail.slots import MASK
from handrail.store.step import Step
from handrail.understanding.model import public_cause

MAX_CONVERSATIONS = 2000
GONE_AFTER = timedelta(minutes=30)
_GIVING_UP = ("cancel", "unable")
_ENDINGS = ("completed", "dropped", "handed_off", "open")
_Question = tuple[str, str | None]
"""A state, and the slot that it asks for."""


def _last_visits(steps: Sequence[Step]) -> dict[str, str]:
    """How each state was last left, so that leaving at a second try still shows as a drop."""
    endings: dict[str, str] = {}
    callers: dict[str, str] = {}
    for step in steps:
        if step.kind == "reply" and step.details["status"] == "idle":
            endings |= {state: "dropped" for state, ending in endings.items() if ending == "open"}
            callers.clear()
        if (state := step.state) is None:
            continue
        if step.kind == "transition":
            event, target = step.details["event"], step.details["target"]
            if event.startswith("run "):
                callers[flow_of(target)], endings[state] = state, "open"
            else:
                callers = {flow: caller for flow, caller in callers.items() if caller != state}
                endings[state] = "dropped" if event in _GIVING_UP else "completed"
            if target:
                endings[target] = "open"
        elif step.kind == "handoff":
            while state:
                endings[state], state = "handed_off", callers.pop(flow_of(state), None)
        elif step.kind == "reply" and step.details["status"] != "handed_off":
            endings[state] = "open"
    return endings


def _turns(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    start = 0
    for index, step in enumerate(steps, 1):
        if step.kind == "reply":
            yield steps[start:index]
            start = index


def _is_aside(turn: Sequence[Step]) -> bool:
    """Asking again after an event, an answer or another request is no sign of trouble."""
    return not any(step.kind == "message" for step in turn) or any(
        step.details.get("code") == "started"
        or (step.kind == "answer" and step.details["method"] != "none")
        for step in turn
    )


class _Tally:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.days: defaultdict[date, Counter[str]] = defaultdict(Counter)
        self.states: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.asked, self.repeated = Counter[_Question](), Counter[_Question]()
        self.calls: defaultdict[str, list[tuple[float, bool]]] = defaultdict(list)
        self.questions, self.unanswered = 0, Counter[str]()
        self.model_calls, self.fallbacks = 0, Counter[str]()
        self.spellings: dict[str, str] = {}

    def add(self, steps: Sequence[Step], day: date, *, gone: bool) -> None:
        handed_off = any(step.kind == "handoff" for step in steps)
        self.days[day]["handed_off" if handed_off else "contained"] += 1
        for state, ending in _last_visits(steps).items():
            node = self.blueprint.nodes.get(state)
            left = gone and ending == "open" and not (node and node.kind == "wait")
            self.states[state]["dropped" if left else ending] += 1
        self._count_repeats(steps)
        for step in steps:
            if step.kind == "tool":
                self.calls[str(step.tool)].append((step.details["seconds"], step.status != "ok"))
            elif step.kind == "model":
                self.model_calls += 1
                if step.details.get("fallback"):
                    self.fallbacks[public_cause(step.details["error"])] += 1
        self.questions += sum(map(_is_question, steps))
        if any(map(_is_unanswered, steps)):
            for step in filter(_is_unanswered, privacy.exported(steps, personal=False)):
                question = " ".join(step.details["question"].split())[:300]
                self.unanswered[self.spellings.setdefault(question.casefold(), question)] += 1

    def _count_repeats(self, steps: Sequence[Step]) -> None:
        last = None
        for turn in _turns(steps):
            question = self._question(turn[-1])
            if question and (question != last or not _is_aside(turn)):
                self.asked[question] += 1
                if question == last:
                    self.repeated[question] += 1
            last = question

    def _question(self, reply: Step) -> _Question | None:
        node = self.blueprint.nodes.get(reply.state or "")
        asks = node and reply.status == "active" and node.kind != "open"
        return (str(reply.state), reply.details["asking"]) if asks else None

    def figures(self, days: Sequence[date]) -> dict[str, Any]:
        return {
            "days": [
                {"day": str(day), **{k: self.days[day][k] for k in ("contained", "handed_off")}}
                for day in days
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
            "model": {
                "calls": self.model_calls,
                "fallbacks": self.fallbacks.total(),
                "causes": [
                    {"cause": cause, "count": count}
                    for cause, count in self.fallbacks.most_common(10)
                ],
            },
            "questions": self.questions,
            "answered": self.questions - self.unanswered.total(),
            "unanswered": [
                {"question": question, "count": count}
                for question, count in self.unanswered.most_common(50)
            ],
        }


def _is_question(step: Step) -> bool:
    return step.kind == "answer" and step.details["question"] not in ("", MASK)


def _is_unanswered(step: Step) -> bool:
    return _is_question(step) and step.details["method"] == "none"


def _latency(tool: str, calls: list[tuple[float, bool]]) -> dict[str, Any]:
    times = sorted(seconds for seconds, _ in calls)
    return {
        "tool": tool,
        "calls": len(calls),
        "failed": sum(failed for _, failed in calls),
        **{f"p{rank}": times[math.ceil(len(times) * rank / 100) - 1] for rank in (50, 95)},
    }


def statistics(engine: Engine, days: int) -> dict[str, Any]:
    """A conversation counts whole, on the UTC day of its last turn."""
    now, tally = engine.services.now(), _Tally(engine.services.blueprint)
    period = [now.astimezone(UTC).date() - timedelta(days=ago) for ago in reversed(range(days))]
    latest = engine.store.select(limit=MAX_CONVERSATIONS + 1)
    recent = [each for each in latest if each.updated.date() >= period[0]]
    for each in recent[:MAX_CONVERSATIONS]:
        if steps := engine.store.read(each.conversation).steps():
            # Another worker's clock can be ahead of this one's.
            day = min(each.updated.date(), period[-1])
            tally.add(steps, day, gone=now - each.updated >= GONE_AFTER)
    counted = sum(counts.total() for counts in tally.days.values())
    partial = len(recent) > MAX_CONVERSATIONS
    return {"conversations": counted, "partial": partial, **tally.figures(period)}
