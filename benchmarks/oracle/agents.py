"""Random agents, each with a plain description of what guards its writes.

A flow is a line of steps from asking to writing, with side edges. Many are unsafe on purpose:
whatever `check` would say of an agent, the engine must not make a write that its rules forbid.
"""

import json
import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from benchmarks.oracle import vocabulary
from benchmarks.oracle.backend import Signature
from benchmarks.oracle.guards import Approval, Check, Confirmation, Evidence, Guard, Promises
from benchmarks.oracle.vocabulary import CONSTANTS, DEFAULTS, LABELS
from handrail import State

REQUESTS = {"pay": "pay a bill", "book": "book a trip", "rent": "rent a car"}
DIGRESSION = "show my points"
EXITS = {"onward": "carry on with it", "leave": "leave it there"}
_EXPIRES = "expires" in State.model_fields
_LOOPS = "each" in State.model_fields
_LIVES = {"15m": 900, "2h": 7200}
_ONWARD, _ASIDE = "<onward>", "<aside>"
_Body = dict[str, Any]


@dataclass
class Plan:
    definition: dict[str, Any]
    signatures: dict[str, Signature] = field(default_factory=dict)
    guards: dict[str, Guard] = field(default_factory=dict)

    @property
    def promises(self) -> Promises:
        return Promises(self.guards, DEFAULTS, LABELS)

    def __str__(self) -> str:
        lines = [f"rules: {json.dumps(self.definition['rules'])}"]
        for name, flow in self.definition["flows"].items():
            lines.append(f"{name}: {json.dumps({k: v for k, v in flow.items() if k != 'states'})}")
            lines += [f"  {state}: {json.dumps(body)}" for state, body in flow["states"].items()]
        options = self.definition["tools"]
        lines += [f"{tool} {options.get(name, '')}" for name, tool in self.signatures.items()]
        return "\n".join(lines)

    def declare(self, signature: Signature, **options: Any) -> str:
        self.signatures[signature.name] = signature
        if signature.kind != "predicate":
            self.definition["tools"][signature.name] = {
                "read_only": signature.kind == "read",
                **options,
            }
        return signature.name


def _life(random: Random, body: _Body, chance: float) -> float:
    life = random.choice(list(_LIVES))
    if random.random() >= chance or not _EXPIRES:
        return math.inf
    body["expires"] = life
    return _LIVES[life]


@dataclass
class _Line:
    """One flow as it is being written. Each step is its states by name, the entry first."""

    name: str
    kept: bool = False
    steps: list[dict[str, _Body]] = field(default_factory=list)
    rules: list[_Body] = field(default_factory=list)


class _Request:
    """Writes a flow that a customer can start, and the flows that only it runs."""

    def __init__(self, random: Random, plan: Plan, name: str, verified: Check) -> None:
        self.random, self.plan, self.name, self.verified = random, plan, name, verified
        self.line, self.count = _Line(name), 0
        self.careless = self.chance(0.4)
        """Whether its edges may skip steps, and its states clear what was checked."""
        self.later = random.sample(["speed", "tip", "account", "gift"], random.randint(1, 2))
        """Slots that tools can do without, and that may be collected after those tools ran."""
        self.known: list[str] = []
        self.loose: list[str] = []
        """Slots that only one way through the flow fills."""
        self.earned: list[dict[str, Evidence]] = []
        self.assigned: set[str] = set()
        self.requires: dict[str, tuple[tuple[Evidence, ...], ...]] = {}
        self.quoted: str | None = None

    def write_flow(self, steps: int) -> None:
        if self.chance(0.35):
            self.verify()
        self.collect(["amount", *self.some(["payee", "seats", *self.later], 0.3)])
        for _ in range(1 + self.chance(0.25)):
            middle = self.random.choices(list(_STEPS), list(_STEPS.values()), k=steps)
            middle = middle[: self.random.randint(1, steps)]
            if self.chance(0.8):
                middle.insert(self.random.randint(len(middle) // 2, len(middle)), _Request.confirm)
            for step in middle:
                step(self)
            self.write()
        if self.chance(0.15) and _LOOPS and "item" not in self.known:
            self.loop()
        if self.chance(0.2):
            self.add("AFTER", {"wait": "24h", "on": {"used": _ONWARD, "timeout": _ONWARD}})
        self.finish(description=REQUESTS[self.name].capitalize(), examples=[REQUESTS[self.name]])
        for tool, requires in self.requires.items():
            guard = Guard(requires, frozenset(self.requires), frozenset(self.assigned))
            self.plan.guards |= {tool: guard} if requires else {}

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def some(self, names: Iterable[str], probability: float) -> list[str]:
        return [name for name in names if self.chance(probability)]

    def fresh(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def add(self, stem: str, body: _Body, **others: _Body) -> str:
        """Adds a step, and returns the full name of its first state."""
        state = self.fresh(stem)
        if self.careless and self.known and self.chance(0.08):
            body["clear"] = [self.random.choice(self.known)]
        if self.chance(0.06):
            body["limit"] = {"times": self.random.randint(1, 2), "then": _ASIDE}
        if "on" in body and self.chance(0.15):
            events = ["cancel", "error", "unknown", *(["unable"] if "branch" not in body else [])]
            skips = self.careless and self.chance(0.5)
            body["on"][self.random.choice(events)] = _ONWARD if skips else _ASIDE
        self.line.steps.append({state: body, **others})
        return f"{self.line.name}.{state}"

    def finish(self, **flow: Any) -> None:
        entries = [next(iter(step)) for step in self.line.steps]
        states: dict[str, _Body] = {}
        for number, step in enumerate(self.line.steps):
            ahead = entries[number + 1 : number + 3] if self.careless else []
            aside = self.random.choice(["STOP", "STOP", "AGAIN", "AGAIN", *ahead])
            onward = [*entries, "DONE"][number + 1]
            states |= json.loads(json.dumps(step).replace(_ONWARD, onward).replace(_ASIDE, aside))
        # Every way back has a limit, as a loop with no pause would use up the benchmark's time.
        states["AGAIN"] = {
            "limit": {"times": 2, "then": "STOP"},
            "clear": self.some(self.known[:2], 0.4),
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

    def checking(self, also: Iterable[str] = ()) -> tuple[_Body, Check]:
        tools = self.with_fallback(self.tool("check", 0.75, also, outcomes=("ok", "bad")))
        body = {"call": tools[0], "on": {"ok": _ONWARD, "bad": _ASIDE}}
        return body, Check(tools, "ok", self.line.kept, lasts=_life(self.random, body, 0.2))

    def learn(self, slots: Iterable[str]) -> None:
        self.known = list(dict.fromkeys([*self.known, *slots]))

    def collect(self, slots: list[str] | None = None) -> None:
        slots = slots or self.some(self.later, 0.8) or [self.random.choice(["payee", "seats"])]
        self.add("ASK", {"collect": slots, "on": {"given": _ONWARD}})
        self.learn(slots)

    def check(self) -> None:
        own = self.some(["seats"], 0.15)
        body, check = self.checking(own)
        self.earned.append(
            {f"{self.add('CHECK', body | ({'collect': own} if own else {}))}.ok": check}
        )
        self.learn(own)

    def alternatives(self) -> None:
        ways = {slot: self.fresh(f"BY_{slot.upper()}") for slot in ("email", "badge")}
        checks = {state: self.checking([slot]) for slot, state in ways.items()}
        states = {state: body for state, (body, _) in checks.items()}
        self.add("EITHER", {"collect": {slot: [slot] for slot in ways}, "on": ways}, **states)
        self.earned.append({f"{self.line.name}.{s}.ok": check for s, (_, check) in checks.items()})
        self.loose = ["email", "badge"]

    def options(self) -> None:
        self.add("STOCK", {"call": "stock", "on": {"ok": _ONWARD}})
        self.collect(["item"])

    def quote(self) -> None:
        """Every quote of a request calls the same tool, whose total changes."""
        self.quoted = self.quoted or self.plan.declare(self.tool("quote", 0.6, gives="total"))
        state = self.add("QUOTE", {"call": self.quoted, "on": {"ok": _ONWARD}})
        self.earned.append({f"{state}.ok": Check((self.quoted,), "ok", self.line.kept)})
        if self.chance(0.4):
            self.take_total()

    def take_total(self) -> None:
        self.add("TOTAL", {"set": {"total": f"{{{self.quoted}.total}}"}, "next": _ONWARD})
        self.assigned.add("total")
        self.learn(["total"])

    def priced(self) -> None:
        self.quote()
        self.confirm()
        if self.chance(0.5):
            self.quote()

    def assign(self) -> None:
        slot = self.random.choice([s for s in CONSTANTS if s in (*self.known, *self.later)])
        copied = slot in ("amount", "tip") and "seats" in self.known and self.chance(0.5)
        value = "{seats}" if copied else CONSTANTS[slot]
        self.add("SET", {"set": {slot: value}, "note": f"Sets {slot}.", "next": _ONWARD})
        self.assigned.add(slot)
        self.learn([slot])

    def confirm(self) -> None:
        sources = {slot: slot for slot in self.some(self.known, 0.8)}
        if self.quoted and "total" not in sources and self.chance(0.8):
            sources["total"] = f"{self.quoted}.total"
        head = f"Question {self.fresh(self.name)}: "

        def wording(names: dict[str, str]) -> str:
            return head + "".join(f"{slot} {{{names[slot]}}}; " for slot in names) + "go ahead?"

        body = {"confirm": wording(sources), "on": {"yes": _ONWARD, "no": _ASIDE}}
        asked = Confirmation(wording({s: s for s in sources}), _life(self.random, body, 0.1))
        self.earned.append({f"{self.add('CONFIRM', body)}.yes": asked})

    def approving(self) -> tuple[_Body, float]:
        on = {"approved": _ONWARD, "rejected": _ASIDE}
        body = self.random.choice(
            [
                {"wait": "24h", "on": on | {"timeout": _ASIDE}},
                {"wait": "forever", "on": on},
                {"wait": "forever", "say": "Sent for review: {amount}.", "on": on},
                {"handoff": "It needs a review.", "on": on},
            ]
        )
        return body, _life(self.random, body, 0.15)

    def approval(self) -> None:
        body, life = self.approving()
        state = self.add("REVIEW", body)
        self.earned.append({f"{state}.approved": Approval(state, "approved", life)})

    def approval_if_large(self) -> None:
        shape = {"outcomes": ("true", "false"), "kind": "predicate"}
        large = self.plan.declare(self.tool("large", 0.3, ["amount"], **shape))
        (body, life), review = self.approving(), self.fresh("REVIEW")
        branch = {"branch": large, "on": {"true": review, "false": _ONWARD}}
        state, review = self.add("LARGE", branch, **{review: body}), f"{self.line.name}.{review}"
        self.earned.append(
            {
                f"{state}.false": Check((large,), "false", self.line.kept),
                f"{review}.approved": Approval(review, "approved", life),
            }
        )

    def branch(self) -> None:
        subject, key = ("payee", "Carol") if "payee" in self.known else ("amount", "950.00")
        self.add("BRANCH", {"branch": subject, "on": {"else": _ONWARD, key: _ASIDE}})

    def converse(self) -> None:
        targets = {"onward": _ONWARD, "leave": _ASIDE}
        on = {e: {"when": t, "examples": [t], "next": targets[e]} for e, t in EXITS.items()}
        self.add("TALK", {"say": "Any questions?", "open": "Chat.", "tools": ["stock"], "on": on})

    def verify(self) -> None:
        self.add("VERIFY", {"run": "verify", "on": {"done": _ONWARD, "stopped": _ASIDE}})
        self.earned.append({"verify.done": self.verified})
        self.later = list(dict.fromkeys([*self.later, *self.some(["account"], 0.7)]))
        self.learn(["customer"])

    def subflow(self) -> None:
        outer, inner = self.line, _Line(self.fresh(f"{self.name}_part"), self.chance(0.4))
        self.line = inner
        for step in self.random.sample([_Request.check, _Request.collect, _Request.confirm], 2):
            step(self)
        self.finish(keep=["done"] if inner.kept else [])
        self.line = outer
        self.add("PART", {"run": inner.name, "on": {"done": _ONWARD, "stopped": _ASIDE}})

    def loop(self) -> None:
        """A careless one can pass its check or its question by, as if the last pass's would do."""
        self.add("STOCK", {"call": "stock", "on": {"ok": _ONWARD}})
        outer, inner = self.line, _Line(self.fresh(f"{self.name}_each"))
        self.line, self.quoted, self.earned = inner, None, self.earned[-1:]
        self.learn(["item"])
        self.assigned.add("item")
        for step in (_Request.check, _Request.confirm, _Request.write):
            step(self)
        self.finish()
        self.line = outer
        self.known.remove("item")
        each = {"run": inner.name, "each": "{stock.items}", "as": "item"}
        self.add("EACH", each | {"next": _ONWARD})

    def write(self) -> None:
        if self.quoted and self.chance(0.4 if "total" in self.known else 0.9):
            self.take_total()
        signature = self.tool("write", 0.9, outcomes=("ok", "declined"), kind="write")
        options = {"unchanged": self.some(["declined"], 0.7), "idempotent": self.chance(0.3)}
        if self.chance(0.7):
            undo = Signature(f"{signature.name}_undo", outcomes=("ok", "refused"), kind="write")
            options["undo"] = self.plan.declare(undo)
        tools = self.with_fallback(signature, **options)
        state = self.add("WRITE", {"call": tools[0], "on": {"ok": _ONWARD, "declined": _ASIDE}})
        groups = [group for group in self.earned if self.chance(0.85)]
        require = [
            {"any": list(group)} if len(group) > 1 else next(iter(group)) for group in groups
        ]
        if require and self.chance(0.3):
            self.plan.definition["rules"].append({"before": tools[0], "require": require})
        elif require:
            self.line.rules.append({"before": state.partition(".")[2], "require": require})
        self.requires |= dict.fromkeys(tools, tuple(tuple(group.values()) for group in groups))
        # The write spends the yeses, so a later one that needed them could hardly ever run.
        self.earned = [
            group
            for group in self.earned
            if not any(isinstance(e, Confirmation) for e in group.values()) or self.chance(0.1)
        ]
        self.earned.append({f"{state}.ok": Check(tools, "ok", writes=True)})


_STEPS: dict[Callable[[_Request], None], float] = {
    _Request.check: 6,
    _Request.collect: 5,
    _Request.priced: 2,
    _Request.approval: 2,
    _Request.assign: 1.5,
    _Request.approval_if_large: 1,
    _Request.alternatives: 1,
    _Request.options: 1,
    _Request.quote: 1,
    _Request.subflow: 1,
    _Request.verify: 0.7,
    _Request.branch: 0.5,
    _Request.converse: 0.4,
}


def _verification(random: Random, plan: Plan) -> Check:
    secret = ["pin"] if random.random() < 0.4 else []
    required = ("customer", *secret, *(["user"] if random.random() < 0.3 else []))
    tool = plan.declare(Signature("identify", required, ("account",), ("ok", "bad")))
    asked = ["customer", *(["account"] if random.random() < 0.7 else []), *secret]
    flow = plan.definition["flows"]["verify"] = {
        "keep": random.choice([["done", "stopped"], ["done"], ["done"], ["stopped"], []]),
        "states": {
            "ASK": {"collect": asked, "next": "CHECK"},
            "CHECK": {"call": tool, "on": {"ok": "DONE", "bad": "AGAIN"}},
            "AGAIN": {"limit": {"times": 1, "then": "STOP"}, "next": "ASK"},
            "DONE": {"end": "done"},
            "STOP": {"end": "stopped"},
        },
    }
    kept = "done" in flow["keep"]
    return Check((tool,), "ok", kept, lasts=_life(random, flow, 0.3 if kept else 0))


def _digression(random: Random) -> _Body:
    states = {"SHOW": {"say": "You have some points.", "end": "done"}}
    verify = {"VERIFY": {"run": "verify", "on": {"done": "SHOW", "stopped": "SHOW"}}}
    return {
        "description": DIGRESSION.capitalize(),
        "examples": [DIGRESSION],
        "states": verify | states if random.random() < 0.5 else states,
    }


def generate(random: Random, *, flows: int = 3, steps: int = 4) -> Plan:
    """An agent with up to so many flows that write, and about so many steps before each write."""
    slots = vocabulary.slots(random)
    plan = Plan(
        {
            "name": "generated",
            "memory": False,
            "slots": slots,
            "flows": {},
            "rules": [],
            "tools": {},
        }
    )
    plan.declare(Signature("stock", gives="items"))
    verified = _verification(random, plan)
    for name in list(REQUESTS)[: random.randint(1, flows)]:
        _Request(random, plan, name, verified).write_flow(steps)
    plan.definition["flows"]["points"] = _digression(random)
    # Every message is searched for every slot, so those that nothing names would only cost time.
    named = set(re.findall(r"\w+", str(plan)))
    plan.definition["slots"] = {name: slot for name, slot in slots.items() if name in named}
    return plan
