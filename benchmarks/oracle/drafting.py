"""Strings steps together as a flow, with side edges, and gives its tools their parameters."""

import json
import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.oracle.backend import Signature
from benchmarks.oracle.plan import Plan
from benchmarks.oracle.release import HAS_EXPIRY, HAS_RECORDS

ONWARD, ASIDE = "<onward>", "<aside>"
Body = dict[str, Any]
_LIVES = {"15m": 900, "2h": 7200}


def expiry(random: Random, body: Body, chance: float) -> float:
    """Perhaps gives the body an `expires`. Returns how long its facts last."""
    life = random.choice(list(_LIVES))
    if random.random() >= chance or not HAS_EXPIRY:
        return math.inf
    body["expires"] = life
    return _LIVES[life]


@dataclass
class Line:
    """One flow as it is being written. Each step is its states by name, the entry first."""

    name: str
    kept: bool = False
    over: str | None = None
    """The list for whose entries it runs."""
    steps: list[dict[str, Body]] = field(default_factory=list)
    rules: list[Body] = field(default_factory=list)


class Draft:
    def __init__(self, random: Random, plan: Plan, name: str) -> None:
        self.random, self.plan, self.name = random, plan, name
        self.line, self.count = Line(name), 0
        self.careless = self.chance(0.4)
        """Whether its edges may skip steps, and its states clear what was checked."""
        self.later = random.sample(["speed", "tip", "account", "gift"], random.randint(1, 2))
        """Slots that tools can do without, and that may be collected after those tools ran."""
        self.later += self.some(["address", "guests"], 0.1) if HAS_RECORDS else []
        self.known: list[str] = []
        self.loose: list[str] = []
        """Slots that only one way through the flow fills."""

    @property
    def clearable(self) -> list[str]:
        """An agent whose loop clears its own list does not load."""
        return [slot for slot in self.known if slot != self.line.over]

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, names: Iterable[str], probability: float) -> list[str]:
        return [name for name in names if self.chance(probability)]

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def add(self, stem: str, body: Body, **others: Body) -> str:
        """Adds a step, and returns the full name of its first state."""
        state = self.fresh(stem)
        if self.careless and self.clearable and self.chance(0.08):
            body["clear"] = [self.random.choice(self.clearable)]
        if self.chance(0.06):
            body["limit"] = {"times": self.random.randint(1, 2), "then": ASIDE}
        if "on" in body and self.chance(0.15):
            events = ["cancel", "error", "unknown", *(["unable"] if "branch" not in body else [])]
            skips = self.careless and self.chance(0.5)
            body["on"][self.random.choice(events)] = ONWARD if skips else ASIDE
        self.line.steps.append({state: body, **others})
        return f"{self.line.name}.{state}"

    def finish(self, **flow: Any) -> None:
        entries = [next(iter(step)) for step in self.line.steps]
        states: dict[str, Body] = {}
        for number, step in enumerate(self.line.steps):
            ahead = entries[number + 1 : number + 3] if self.careless else []
            aside = self.random.choice(["STOP", "STOP", "AGAIN", "AGAIN", *ahead])
            onward = [*entries, "DONE"][number + 1]
            states |= json.loads(json.dumps(step).replace(ONWARD, onward).replace(ASIDE, aside))
        # Every way back has a limit, as a loop with no pause would use up the benchmark's time.
        states["AGAIN"] = {
            "limit": {"times": 2, "then": "STOP"},
            "clear": self.some(self.clearable[:2], 0.4),
            "next": self.random.choice(entries) if self.careless else entries[0],
        }
        states |= {"DONE": {"say": "Finished.", "end": "done"}, "STOP": {"end": "stopped"}}
        flow |= {"states": states, "rules": self.line.rules}
        self.plan.definition["flows"][self.line.name] = flow

    def tool(self, stem: str, share: float, also: Iterable[str] = (), **shape: Any) -> Signature:
        held = [slot for slot in self.known if slot not in self.later]
        required = dict.fromkeys([*also, *self.some(held, share), *self.some(["user"], 0.3)])
        optional = [s for s in self.some([*self.later, *self.loose], share) if s not in required]
        name = f"{self.name}_{self.fresh(stem)}"
        return Signature(name, tuple(required), tuple(optional), **shape)

    def with_fallback(self, signature: Signature, **options: Any) -> tuple[str, ...]:
        names = [signature.name]
        if self.chance(0.25):
            spare = Signature(**{**vars(signature), "name": f"{signature.name}_spare"})
            names.append(self.plan.declare(spare, **options))
            options["fallback"] = spare.name
        self.plan.declare(signature, **options)
        return tuple(names)

    def learn(self, slots: Iterable[str]) -> None:
        self.known = list(dict.fromkeys([*self.known, *slots]))
