"""An agent of 50 flows and 500 states, each flow with checks, a loop and a guarded write."""

from typing import Any, Literal

from handrail import Definition, Outcome, tool

FLOWS = 50


@tool(read_only=True)
def check_pin(account: str, pin: str) -> Literal["ok", "wrong"]:
    return "ok"


@tool(read_only=True)
def check(account: str, amount: int) -> Outcome[Literal["ok", "short"]]:
    return Outcome("ok", left=amount)


@tool(undo=lambda account: "ok")
def write(account: str, amount: int, kind: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=kind)


TOOLS = [check_pin, check, write]


def _flow(number: int) -> dict[str, Any]:
    return {
        "examples": [f"task {number}"],
        "states": {
            "AUTH": {"run": "verify", "on": {"verified": "ASK", "failed": "STOP"}},
            "ASK": {"collect": ["amount", "kind", f"detail_{number}"], "next": "KIND"},
            "KIND": {"branch": "kind", "on": {"plain": "CHECK", "special": "NOTICE"}},
            "NOTICE": {"say": "Special terms apply.", "next": "CHECK"},
            "CHECK": {"call": "check", "on": {"ok": "CONFIRM", "short": "SHORT"}},
            "SHORT": {
                "say": "Only {check.left} left.",
                "clear": ["amount"],
                "next": "ASK",
                "limit": {"times": 2, "then": "STOP"},
            },
            "CONFIRM": {"confirm": "Go on with {amount}?", "on": {"yes": "WRITE", "no": "STOP"}},
            "WRITE": {"call": "write", "on": {"ok": "DONE"}},
            "DONE": {"say": "Done: {write.reference}.", "end": "done"},
            "STOP": {"end": "stopped"},
        },
        "rules": [{"before": "WRITE", "require": ["AUTH.verified", "CHECK.ok", "CONFIRM.yes"]}],
    }


def definition(flows: int = FLOWS) -> Definition:
    slots = {
        "account": {"type": "pattern", "pattern": r"\d{8}", "ask": "Account?"},
        "pin": {"type": "pattern", "pattern": r"\d{4}", "secret": True, "ask": "PIN?"},
        "amount": {"type": "integer", "ask": "How many?"},
        "kind": {"type": "choice", "options": ["plain", "special"], "ask": "Which kind?"},
        **{f"detail_{number}": {"type": "text", "ask": "Detail?"} for number in range(flows)},
    }
    verify = {
        "keep": ["verified", "failed"],
        "states": {
            "ASK": {"collect": ["account", "pin"], "next": "CHECK"},
            "CHECK": {"call": "check_pin", "on": {"ok": "OK", "wrong": "RETRY"}},
            "RETRY": {"next": "ASK", "limit": {"times": 2, "then": "LOCKED"}},
            "OK": {"end": "verified"},
            "LOCKED": {"end": "failed"},
        },
    }
    tasks = {f"task_{number}": _flow(number) for number in range(flows)}
    return Definition.model_validate(
        {"name": "large", "slots": slots, "flows": {"verify": verify, **tasks}}
    )
