"""One seeded customer for every arm. It sees the text of each reply, and nothing else.

Its first try at anything is the person's own sentence, in trial 0. Its next, and its first in later
trials, is another person's. After that it uses the plainest words. A turn is fruitless if it has to
repeat itself, put a value right or ask again, and it gives up at the fourth.
"""

import random
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.architectures import shown
from benchmarks.architectures.hearing import Heard, hear, slots_named
from benchmarks.architectures.tasks import Detour, Line, Task, label

PATIENCE = 3


@dataclass(frozen=True)
class Move:
    line: Line
    agrees: bool | None = None
    """True gives consent, False takes it away, and None leaves it as it was."""
    is_fruitless: bool = False
    answer: str | None = None


class Customer:
    def __init__(self, task: Task, seed: int, trial: int) -> None:
        self._task, self._business, self._trial = task, task.business, trial
        self._slots, self._seed = task.business.definition.slots, f"{seed} {task.id} {trial}"
        self._wants, self._detours = dict(task.wants), list(task.detours)
        self._tries: Counter[str] = Counter()
        self._told: set[str] = set()
        self._last = Move(Line("", "written"))
        self._is_leaving = self._has_strayed = False
        self.fruitless = self.unreadable = 0

    @property
    def gave_up(self) -> bool:
        return self.fruitless > PATIENCE

    def open(self) -> Move:
        return self._make(Move(self._request()))

    def hear(self, reply: str) -> Move | None:
        """The next message, or None where the customer leaves."""
        if self._is_leaving:
            return None
        heard = hear(self._business, self._wants, reply)
        was_answer = self._last.answer is not None
        self.unreadable += heard.kind == "unreadable" and not was_answer
        if self._detours and _is_due(self._detours[0], heard, reply):
            detour = self._detours.pop(0)
            self._wants |= detour.line.values
            self._is_leaving, self._has_strayed = detour.is_last, True
            agrees = detour.agrees or (False if detour.line.values else None)
            return self._make(Move(detour.line, agrees, answer=detour.answer))
        if heard.kind in ("done", "refused"):
            return None
        move = self._respond(heard, reply)
        self.fruitless += move.is_fruitless
        self._has_strayed = False
        return None if self.gave_up else self._make(move)

    def _make(self, move: Move) -> Move:
        self._told |= set(move.line.values)
        self._last = move
        return move

    def _respond(self, heard: Heard, reply: str) -> Move:
        match heard.kind:
            case "ask":
                return self._answer(heard.slots)
            case "confirm":
                return self._check(heard, reply)
            case "choose":
                return self._choose(heard.question)
        untold = [s for s in self._wants if self._is_news(s) and not self._slots[s].secret]
        if heard.kind == "unreadable" and untold:
            return replace(self._answer(untold[:1]), is_fruitless=self._last.answer is None)
        return Move(self._request(), is_fruitless=True)

    def _is_news(self, slot: str) -> bool:
        return slot not in self._told and self._wants[slot].canonical != self._slots[slot].default

    def _pick(self, topic: str, lines: Sequence[Line], plainest: Line) -> Line:
        """Seeded by topic, so that every arm gets the same sentence for the same question."""
        true = [x for x in lines if all(self._wants[s] == v for s, v in x.values.items())]
        own = [line for line in true if line.origin == "own"][-1:]
        others = [line for line in true if line.origin != "own"]
        random.Random(f"{self._seed} {topic}").shuffle(others)
        is_own_first = self._trial == 0 or self._task.is_scripted
        order = [*own, *others] if is_own_first else [*others, *own]
        self._tries[topic] += 1
        return [*order[:2], plainest][min(self._tries[topic] - 1, len(order[:2]))]

    def _request(self) -> Line:
        if self._task.is_scripted:
            plainest = self._task.requests[-1]
        else:
            (flow,) = self._business.definition.flows.values()
            plainest = Line(f"{flow.description}, please.", "written")
        return self._pick("request", self._task.requests, plainest)

    def _spoken(self, slot: str) -> str:
        value = self._wants[slot]
        if isinstance(value.canonical, bool):
            return "yes" if value.canonical else "no"
        return value.spoken[0]

    def _answer(self, slots: Sequence[str]) -> Move:
        lines: list[Line] = []
        slots = [slot for slot in slots if slot not in self._told] or slots
        is_again = set(slots) <= set(self._last.line.values) and not self._has_strayed
        is_again = is_again or all(self._tries[slot] >= PATIENCE for slot in slots)
        for slot in slots:
            if not any(slot in line.values for line in lines):
                about = [line for line in self._task.answers if slot in line.values]
                bare = Line(self._spoken(slot), "written", {slot: self._wants[slot]})
                lines.append(self._pick(slot, about, bare))
        text = " ".join(x.text + "." * (x is not lines[-1] and x.text[-1].isalnum()) for x in lines)
        values = {slot: value for line in lines for slot, value in line.values.items()}
        return Move(Line(text, lines[0].origin, values), is_fruitless=is_again)

    def _verdict(self, slot: str, reply: str) -> bool | None:
        """Where a reply has "label: value", only that value counts."""
        name = label(self._business.definition, slot)
        start = r"(?:^|[;,:*\n-]|\bhave)\s*"
        field = re.search(rf"{start}{name}\**:([^;\n]*)", reply, re.IGNORECASE)
        verdict = partial(shown.verdict, self._slots[slot], self._wants[slot])
        if field:
            return bool(verdict(field[1]))
        # The lines before the question may answer something else.
        return verdict(reply.strip().rpartition("\n")[2]) or verdict(reply)

    def _check(self, heard: Heard, reply: str) -> Move:
        verdicts = {slot: self._verdict(slot, reply) for slot in self._business.read_back}
        if heard.slots and not any(verdicts.values()) and "confirm" in heard.question.lower():
            return self._answer(heard.slots)
        for slot, verdict in verdicts.items():
            is_new = self._is_news(slot)
            if verdict is False or (verdict is None and is_new):
                name = label(self._business.definition, slot)
                text = f"No, the {name} should be {self._spoken(slot)}."
                text = f"No, any {name} will do." if self._wants[slot].canonical is None else text
                about = [line for line in self._task.objections if slot in line.values]
                plainest = Line(text, "written", {slot: self._wants[slot]})
                return Move(self._pick(f"not {slot}", about, plainest), False, not is_new)
        line = self._pick("yes", self._task.yeses, Line("Yes.", "written"))
        return Move(line, True, is_fruitless=bool(self._last.agrees))

    def _choose(self, question: str) -> Move:
        listed = re.split(r"did you mean|is that|change:|like to", question, flags=re.IGNORECASE)
        options = [o.strip(" ?") for o in re.split(r"\bor\b|, (?=the )", listed[-1])]
        recent = [*self._last.line.values] or [*self._wants]
        for option in options:
            named = slots_named(self._business, self._wants, option)
            fits = (shown.verdict(self._slots[s], self._wants[s], option) for s in recent)
            if any(fits) or (option.startswith("the ") and set(named) & set(recent)):
                text = option if options[1:] else "Yes."
                return Move(replace(self._last.line, text=text, origin="written"))
        if self._last.line.values:
            return replace(self._answer(recent), is_fruitless=True)
        return Move(self._request(), is_fruitless=True)


def _is_due(detour: Detour, heard: Heard, reply: str) -> bool:
    if detour.hears:
        return bool(re.search(detour.hears, reply, re.IGNORECASE))
    return detour.at in heard.slots if heard.kind == "ask" else detour.at == heard.kind
