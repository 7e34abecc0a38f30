"""The figures behind the console's charts, counted from ledgers."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, timedelta
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import flow_of
from handrail.runtime import ledger, privacy
from handrail.runtime.engine import Engine
from handrail.slots import MASK
from handrail.store.step import Step
from handrail.understanding.model import public_cause

MAX_CONVERSATIONS = 2000
GONE_AFTER = timedelta(minutes=30)
_GIVING_UP = ("cancel", "unable", "error")
_ENDINGS = ("completed", "dropped", "handed_off", "open")
_CONTACT = re.compile(
    r"""(?<![\w.+'%-]) [\w.+'%-]{1,64} \s? (?:@|[(\[]at[)\]]) \s? [\w-]+ (?:\.[\w-]+)*
      | (?<![\w.+'%-]) [\w.+'%-]{1,64} \sat\s [\w-]+ (?:\sdot\s[\w-]+)+
      | (?!\d{4}-\d\d-\d\d\b) (?<![\d-]) [+(]{0,2} \d (?:[\s()./-]{0,3}\d){6,}""",
    re.VERBOSE | re.IGNORECASE,
)
"""An email address, or seven digits or more. No slot need have asked for it."""
_NOT_STORED = "(asked at a secret's prompt, and not stored)"
_Question = tuple[str, str | None]
"""A state, and the slot that it asks for."""


def _last_visits(entries: Sequence[ledger.Entry]) -> dict[str, str]:
    """How each state was last left, so that leaving at a second try still shows as a drop."""
    endings: dict[str, str] = {}
    callers: dict[str, str] = {}
    for entry in entries:
        if isinstance(entry, ledger.Replied) and entry.status == "idle":
            endings |= {state: "dropped" for state, ending in endings.items() if ending == "open"}
            callers.clear()
        if (state := entry.state) is None:
            continue
        match entry:
            case ledger.Moved(event=event, target=str(target)) if event.startswith("run "):
                callers[flow_of(target)] = state
                endings[state] = endings[target] = "open"
            case ledger.Moved(event=event):
                callers = {flow: caller for flow, caller in callers.items() if caller != state}
                endings[state] = "dropped" if event in _GIVING_UP else "completed"
                if entry.target:
                    endings[entry.target] = "open"
            case ledger.Decided(code="unhandled") | ledger.HandedOff():
                ending = "handed_off" if isinstance(entry, ledger.HandedOff) else "dropped"
                outer = dict(callers)
                while state:
                    endings[state], state = ending, outer.pop(flow_of(state), None)
            case ledger.Replied(status=status) if status != "handed_off":
                endings[state] = "open"
    return endings


def _is_aside(turn: Sequence[ledger.Entry]) -> bool:
    """Asking again after an event, an answer or another request is no sign of trouble."""
    return not any(isinstance(entry, ledger.Received) for entry in turn) or any(
        (isinstance(entry, ledger.Decided) and entry.code == "started")
        or (isinstance(entry, ledger.Answered) and entry.method != "none")
        for entry in turn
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
        entries = [ledger.entry_of(step) for step in steps]
        handed_off = any(isinstance(entry, ledger.HandedOff) for entry in entries)
        self.days[day]["handed_off" if handed_off else "contained"] += 1
        for state, ending in _last_visits(entries).items():
            node = self.blueprint.nodes.get(state)
            left = gone and ending == "open" and not (node and node.kind == "wait")
            self.states[state]["dropped" if left else ending] += 1
        self._count_repeats(entries)
        for entry in entries:
            match entry:
                case ledger.Called(tool=tool, seconds=seconds, status=status):
                    self.calls[tool].append((seconds, status != "ok"))
                case ledger.Consulted(fallback=fallback, error=error):
                    self.model_calls += 1
                    if fallback:
                        self.fallbacks[public_cause(str(error))] += 1
        self.questions += len(_questions(steps))
        if _unanswered(steps):
            for text in _unanswered(privacy.exported(steps, personal=False)):
                question = _CONTACT.sub(privacy.PERSONAL, " ".join(text.split())[:400])[:300]
                self.unanswered[self.spellings.setdefault(question.casefold(), question)] += 1

    def _count_repeats(self, entries: Sequence[ledger.Entry]) -> None:
        last = None
        for turn, reply in ledger.turns(entries):
            question = self._question(reply)
            if question and (question != last or not _is_aside(turn)):
                self.asked[question] += 1
                if question == last:
                    self.repeated[question] += 1
            last = question

    def _question(self, reply: ledger.Replied) -> _Question | None:
        node = self.blueprint.nodes.get(reply.state or "")
        asks = node and reply.status == "active" and node.kind != "open"
        return (str(reply.state), reply.asking) if asks else None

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


def _questions(steps: Sequence[Step]) -> list[ledger.Answered]:
    return [each for each in ledger.only(ledger.Answered, steps) if each.question]


def _unanswered(steps: Sequence[Step]) -> list[str]:
    texts = (each.question for each in _questions(steps) if each.method == "none")
    return [_NOT_STORED if text == MASK else text for text in texts]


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
