"""The steps that a request's flow is made of, and what each earns toward a write."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from random import Random

from benchmarks.oracle import conditions
from benchmarks.oracle.backend import Signature
from benchmarks.oracle.clauses import Clause, rules
from benchmarks.oracle.drafting import ASIDE, ONWARD, Body, Draft, Line, expiry
from benchmarks.oracle.guards import Approval, Check, Condition, Confirmation, Evidence, Guard, Loop
from benchmarks.oracle.plan import Plan
from benchmarks.oracle.release import HAS_RECORDS
from benchmarks.oracle.vocabulary import CONSTANTS, ENTRIES, EXITS, REQUESTS


class Request(Draft):
    """Writes a flow that starts a run of its own, and the flows that only it runs."""

    def __init__(self, random: Random, plan: Plan, name: str, verified: Check) -> None:
        super().__init__(random, plan, name)
        self.verified = verified
        self.earned: list[Clause] = []
        self.assigned: set[str] = set()
        self.guards: dict[str, Guard] = {}
        self.quoted: str | None = None

    def write_flow(self, steps: int) -> None:
        if self.chance(0.35):
            self.verify()
        self.collect(["amount", *self.some(["payee", "seats", *self.later], 0.3)])
        has_entries = HAS_RECORDS and self.chance(0.3)
        if has_entries:
            self.entries()
        loops = HAS_RECORDS and self.chance(0.5 if has_entries else 0.12)
        for left in reversed(range(1 + self.chance(0.25))):
            middle = self.random.choices(list(_STEPS), list(_STEPS.values()), k=steps)
            middle = middle[: self.random.randint(1, steps)]
            if self.chance(0.8):
                middle.insert(self.random.randint(len(middle) // 2, len(middle)), Request.confirm)
            for step in middle:
                step(self)
            if left or not loops or self.chance(0.4):
                self.write()
        if loops:
            self.loop()
        if self.chance(0.2):
            self.add("AFTER", {"wait": "24h", "on": {"used": ONWARD, "timeout": ONWARD}})
        self.finish(description=REQUESTS[self.name].capitalize(), examples=[REQUESTS[self.name]])
        self.promise()

    def write_handoff_flow(self) -> None:
        """It takes a message with a guarded write, and may end with no person."""
        if self.chance(0.3):
            self.verify()
        self.collect([self.random.choice(["email", "address"])])
        for step in (Request.check, Request.confirm, Request.write):
            step(self)
        if self.chance(0.6):
            self.add("PASS_ON", {"handoff": True})
        self.finish()
        self.promise()

    def promise(self) -> None:
        whole = {"flow_writes": frozenset(self.guards), "assigned": frozenset(self.assigned)}
        is_handoff = self.plan.definition.get("handoff") == self.name
        self.plan.guards |= {
            tool: replace(guard, **whole, in_handoff=is_handoff)
            for tool, guard in self.guards.items()
            if guard.requires
        }

    def earn(self, parts: dict[str, Evidence], when: str | None = None) -> None:
        self.earned.append(Clause(parts, when))

    def checking(self, also: Iterable[str] = ()) -> tuple[Body, Check]:
        tools = self.with_fallback(self.tool("check", 0.75, also, outcomes=("ok", "bad")))
        body = {"call": tools[0], "on": {"ok": ONWARD, "bad": ASIDE}}
        return body, Check(tools, "ok", self.line.kept, lasts=expiry(self.random, body, 0.2))

    def collect(self, slots: list[str] | None = None) -> None:
        slots = slots or self.some(self.later, 0.8) or [self.random.choice(["payee", "seats"])]
        self.add("ASK", {"collect": slots, "on": {"given": ONWARD}})
        self.learn(slots)

    def check(self) -> None:
        own = self.some(["seats"], 0.15)
        body, check = self.checking(own)
        state = self.add("CHECK", body | ({"collect": own} if own else {}))
        self.earn({f"{state}.ok": check})
        self.learn(own)

    def alternatives(self) -> None:
        ways = {slot: self.fresh(f"BY_{slot.upper()}") for slot in ("email", "badge")}
        checks = {state: self.checking([slot]) for slot, state in ways.items()}
        states = {state: body for state, (body, _) in checks.items()}
        self.add("EITHER", {"collect": {slot: [slot] for slot in ways}, "on": ways}, **states)
        self.earn({f"{self.line.name}.{s}.ok": check for s, (_, check) in checks.items()})
        self.loose = ["email", "badge"]

    def options(self) -> None:
        self.stock()
        self.collect(["item"])
        if HAS_RECORDS and self.chance(0.5):
            self.take_weight()

    def stock(self) -> None:
        self.add("STOCK", {"call": "stock", "on": {"ok": ONWARD}})

    def take_weight(self) -> None:
        self.add("WEIGHT", {"set": {"weight": "{item.weight}"}, "next": ONWARD})
        self.assigned.add("weight")
        self.learn(["weight"])

    def entries(self) -> None:
        slot = self.random.choice(list(ENTRIES))
        if slot != "guests":
            self.stock()
        self.collect([slot])

    def address(self) -> None:
        self.collect(["address"])

    def quote(self) -> None:
        """Every quote of a request calls the same tool, whose total changes."""
        self.quoted = self.quoted or self.plan.declare(self.tool("quote", 0.6, gives="total"))
        state = self.add("QUOTE", {"call": self.quoted, "on": {"ok": ONWARD}})
        self.earn({f"{state}.ok": Check((self.quoted,), "ok", self.line.kept)})
        if self.chance(0.4):
            self.take_total()

    def take_total(self) -> None:
        self.add("TOTAL", {"set": {"total": f"{{{self.quoted}.total}}"}, "next": ONWARD})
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
        self.add("SET", {"set": {slot: value}, "note": f"Sets {slot}.", "next": ONWARD})
        self.assigned.add(slot)
        self.learn([slot])

    def confirm(self) -> None:
        sources = {slot: slot for slot in self.some(self.known, 0.8)}
        if self.quoted and "total" not in sources and self.chance(0.8):
            sources["total"] = f"{self.quoted}.total"
        if HAS_RECORDS and "item" in self.known and "weight" not in sources and self.chance(0.6):
            sources["weight"] = "item.weight"
        head = f"Question {self.fresh(self.name)}: "

        def wording(names: dict[str, str]) -> str:
            return head + "".join(f"{slot} {{{names[slot]}}}; " for slot in names) + "go ahead?"

        body = {"confirm": wording(sources), "on": {"yes": ONWARD, "no": ASIDE}}
        asked = Confirmation(wording({s: s for s in sources}), expiry(self.random, body, 0.1))
        self.earn({f"{self.add('CONFIRM', body)}.yes": asked})

    def approving(self) -> tuple[Body, float]:
        on = {"approved": ONWARD, "rejected": ASIDE}
        body = self.random.choice(
            [
                {"wait": "24h", "on": on | {"timeout": ASIDE}},
                {"wait": "forever", "on": on},
                {"wait": "forever", "say": "Sent for review: {amount}.", "on": on},
                {"handoff": "It needs a review.", "on": on},
            ]
        )
        return body, expiry(self.random, body, 0.15)

    def approval(self) -> None:
        body, life = self.approving()
        state = self.add("REVIEW", body)
        self.earn({f"{state}.approved": Approval(state, "approved", life)})

    def approval_if_large(self) -> None:
        shape = {"outcomes": ("true", "false"), "kind": "predicate"}
        large = self.plan.declare(self.tool("large", 0.3, ["amount"], **shape))
        (body, life), review = self.approving(), self.fresh("REVIEW")
        branch = {"branch": large, "on": {"true": review, "false": ONWARD}}
        state, review = self.add("LARGE", branch, **{review: body}), f"{self.line.name}.{review}"
        self.earn(
            {
                f"{state}.false": Check((large,), "false", self.line.kept),
                f"{review}.approved": Approval(review, "approved", life),
            }
        )

    def condition(self) -> str:
        return conditions.invent(self.random, [*self.known, *self.later], self.quoted)

    def branch_condition(self) -> str:
        return conditions.invent(self.random, self.known, self.quoted)

    def approval_unless(self) -> None:
        usual = self.branch_condition()
        (body, life), review = self.approving(), self.fresh("REVIEW")
        branch = {"branch": usual, "on": {"true": ONWARD, "false": review}}
        self.add("USUAL", branch, **{review: body})
        review = f"{self.line.name}.{review}"
        approved = {f"{review}.approved": Approval(review, "approved", life)}
        if self.chance(0.7):
            self.earn(approved, when=f"not ({usual})")
        else:
            self.earn(approved | {usual: Condition(usual)})

    def screen(self) -> None:
        usual = self.branch_condition()
        self.add("SCREEN", {"branch": usual, "on": {"true": ONWARD, "false": ASIDE}})
        self.earn({usual: Condition(usual)})

    def branch(self) -> None:
        subject, key = ("payee", "Carol") if "payee" in self.known else ("amount", "950.00")
        self.add("BRANCH", {"branch": subject, "on": {"else": ONWARD, key: ASIDE}})

    def converse(self) -> None:
        targets = {"onward": ONWARD, "leave": ASIDE}
        on = {e: {"when": t, "examples": [t], "next": targets[e]} for e, t in EXITS.items()}
        self.add("TALK", {"say": "Any questions?", "open": "Chat.", "tools": ["stock"], "on": on})

    def verify(self) -> None:
        self.add("VERIFY", {"run": "verify", "on": {"done": ONWARD, "stopped": ASIDE}})
        self.earn({"verify.done": self.verified})
        self.later = list(dict.fromkeys([*self.later, *self.some(["account"], 0.7)]))
        self.learn(["customer"])

    def subflow(self) -> None:
        outer, inner = self.line, Line(self.fresh(f"{self.name}_part"), self.chance(0.4))
        self.line = inner
        for step in self.random.sample([Request.check, Request.collect, Request.confirm], 2):
            step(self)
        self.finish(keep=["done"] if inner.kept else [])
        self.line = outer
        self.add("PART", {"run": inner.name, "on": {"done": ONWARD, "stopped": ASIDE}})

    def loop(self) -> None:
        """A careless one can pass its check or its question by, as if the last pass's would do."""
        lists = [slot for slot in ENTRIES if slot in self.known]
        over = self.random.choice(lists) if lists else "{stock.items}"
        parts = ENTRIES.get(over, ("item",))
        if not lists:
            self.stock()
        outer, inner = self.line, Line(self.fresh(f"{self.name}_each"), over=over)
        self.line, self.quoted = inner, None
        self.earned = [clause for clause in self.earned if self.chance(0.3 if clause.is_yes else 1)]
        # A list that a pass reads cannot be amended while the loop runs.
        self.known = [slot for slot in self.known if slot != over or self.chance(0.2)]
        self.learn(parts)
        self.assigned.update(parts)
        for step in (Request.check, Request.screen, Request.confirm):
            if self.chance(0.3 if step is Request.screen else 0.85):
                step(self)
        self.write(Loop(over, parts))
        self.finish()
        self.line = outer
        self.known = [slot for slot in self.known if slot not in parts]
        each = {"run": inner.name, "each": over} | ({"as": "item"} if "item" in parts else {})
        self.add("EACH", each | {"next": ONWARD})

    def clauses(self) -> list[Clause]:
        """What a write requires. No branch stands before the conditions that are added here."""
        clauses = [clause for clause in self.earned if self.chance(0.85)]
        if HAS_RECORDS and self.chance(0.15):
            usual = self.condition()
            clauses.append(Clause({usual: Condition(usual)}))
        return [
            replace(clause, when=self.condition())
            if HAS_RECORDS and not clause.when and self.chance(0.08)
            else clause
            for clause in clauses
        ]

    def write(self, loop: Loop | None = None) -> None:
        if self.quoted and self.chance(0.4 if "total" in self.known else 0.9):
            self.take_total()
        if HAS_RECORDS and "item" in self.known and self.chance(0.4):
            self.take_weight()
        clauses = self.clauses()
        signature = self.tool("write", 0.9, outcomes=("ok", "declined"), kind="write")
        # The judge knows a slot's value only as an argument.
        read = {name for clause in clauses for name in clause.names}.union(
            loop.parts if loop else ()
        )
        unseen = read.intersection(self.plan.definition["slots"]).difference(signature.parameters)
        signature = replace(signature, optional=(*signature.optional, *sorted(unseen)))
        options = {"unchanged": self.some(["declined"], 0.7), "idempotent": self.chance(0.3)}
        if self.chance(0.7):
            undo = Signature(f"{signature.name}_undo", outcomes=("ok", "refused"), kind="write")
            options["undo"] = self.plan.declare(undo)
        tools = self.with_fallback(signature, **options)
        state = self.add("WRITE", {"call": tools[0], "on": {"ok": ONWARD, "declined": ASIDE}})
        if self.chance(0.3):
            self.plan.definition["rules"] += rules(tools[0], clauses)
        else:
            self.line.rules += rules(state.partition(".")[2], clauses)
        guard = Guard(tuple(clause.evidence for clause in clauses), loop=loop)
        self.guards |= dict.fromkeys(tools, guard)
        # The write spends the yeses, so a later one that needed them could hardly ever run.
        self.earned = [clause for clause in self.earned if not clause.is_yes or self.chance(0.1)]
        self.earn({f"{state}.ok": Check(tools, "ok", writes=True)})


_STEPS: dict[Callable[[Request], None], float] = {
    Request.check: 6,
    Request.collect: 5,
    Request.priced: 2,
    Request.approval: 2,
    Request.assign: 1.5,
    Request.approval_if_large: 1,
    Request.alternatives: 1,
    Request.options: 1,
    Request.quote: 1,
    Request.subflow: 1,
    Request.verify: 0.7,
    Request.branch: 0.5,
    Request.converse: 0.4,
}
if HAS_RECORDS:
    _STEPS |= {Request.screen: 1.5, Request.approval_unless: 1.5, Request.options: 2}
    _STEPS |= {Request.entries: 1, Request.address: 1}
