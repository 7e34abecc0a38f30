"""Random agents, each with a plain description of what guards its writes.

A flow is a line of steps from asking to writing, with side edges. Many are unsafe on purpose:
whatever `check` would say of an agent, the engine must not make a write that its rules forbid.
"""

import re
from random import Random

from benchmarks.oracle import vocabulary
from benchmarks.oracle.backend import Signature
from benchmarks.oracle.drafting import Body, expiry
from benchmarks.oracle.guards import Check
from benchmarks.oracle.plan import Plan
from benchmarks.oracle.release import HAS_RECORDS
from benchmarks.oracle.steps import Request
from benchmarks.oracle.vocabulary import DIGRESSION, REQUESTS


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
    return Check((tool,), "ok", kept, lasts=expiry(random, flow, 0.3 if kept else 0))


def _digression(random: Random) -> Body:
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
        Request(random, plan, name, verified).write_flow(steps)
    if HAS_RECORDS and random.random() < 0.25:
        plan.definition["handoff"] = "person"
        Request(random, plan, "person", verified).write_handoff_flow()
    plan.definition["flows"]["points"] = _digression(random)
    # Every message is searched for every slot, so those that nothing names would only cost time.
    named = set(re.findall(r"\w+", str(plan)))
    named.update(part for slot in named & slots.keys() for part in slots[slot].get("of", ()))
    plan.definition["slots"] = {name: slot for name, slot in slots.items() if name in named}
    return plan
