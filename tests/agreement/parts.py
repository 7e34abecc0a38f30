"""An agent that pays, built around the flows that a test gives it."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal
from typing import Literal

from ruamel.yaml import YAML

from handrail import Agent, Definition, Outcome, tool
from handrail.checker.check import Checker

SLOTS = r"""
name: payer
slots:
  amount: {type: money, ask: "How much?"}
  total: {type: money}
  tip: {type: money, optional: true, default: 2, ask: "A tip?"}
  speed: {type: choice, options: [slow, fast], default: fast}
  customer: {type: pattern, pattern: 'C\d{3}', ask: "Your number?"}
  account: {type: pattern, pattern: '\d{8}', optional: true, ask: "Which account?"}
  pin: {type: pattern, pattern: '\d{4}', secret: true, label: PIN, ask: "Your PIN?"}
"""
BLOCKED_ACCOUNT = "99999999"


class Payer:
    """`quotes` are given in turn, the last one for good. Each call is in `calls`."""

    def __init__(self, flows, quotes=(21,)):
        self.now, self.calls, self.quotes = datetime(2026, 3, 4, 9, tzinfo=UTC), [], list(quotes)
        self.is_short, self.holds = False, []
        definition = Definition.model_validate(YAML(typ="safe").load(SLOTS + flows))
        self.agent = Agent(definition, self._tools(), store="memory", clock=lambda: self.now)

    def _tools(self):
        def note(name, **arguments):
            self.calls.append((name, {k: v for k, v in arguments.items() if v is not None}))

        @tool(read_only=True)
        def quote() -> Outcome[Literal["ok"]]:
            note("quote")
            return Outcome("ok", total=self.quotes.pop(0) if self.quotes[1:] else self.quotes[0])

        @tool(read_only=True)
        def allowed(
            amount: Decimal, user: str | None, speed: str | None = None
        ) -> Literal["ok", "refused"]:
            note("allowed", amount=amount, speed=speed, user=user)
            return "refused" if speed == "fast" or user == "eve" or self.is_short else "ok"

        @tool(read_only=True)
        def identify(customer: str, pin: str, account: str | None = None) -> Literal["ok", "bad"]:
            note("identify", customer=customer, account=account)
            return "bad" if account == BLOCKED_ACCOUNT or pin != "4321" else "ok"

        @tool
        def release() -> None:
            note("release")

        @tool(undo=release)
        def hold(
            amount: Decimal, account: str | None = None, user: str | None = None
        ) -> Outcome[Literal["ok"]]:
            note("hold", amount=amount, account=account, user=user)
            return Outcome(self.holds.pop(0) if self.holds else "ok")

        @tool
        def pay(
            amount: Decimal | None = None,
            total: Decimal | None = None,
            tip: Decimal | None = None,
            speed: str | None = None,
            account: str | None = None,
            user: str | None = None,
        ) -> None:
            note(
                "pay", amount=amount, total=total, tip=tip, speed=speed, account=account, user=user
            )

        return [quote, allowed, identify, hold, pay]

    def __call__(self, *messages, **options):
        return [self.agent.send("c", message, **options) for message in messages][-1]

    def wait(self, **duration):
        self.now += timedelta(**duration)

    @property
    def tools(self):
        return [name for name, _ in self.calls]

    @property
    def paid(self):
        return [arguments for name, arguments in self.calls if name == "pay"]

    def findings(self):
        report = Checker(self.agent._engine.services.blueprint).check()
        return {(finding.problem.code, finding.severity) for finding in report.findings}


def flow(states, require, more=""):
    """The flow `pay`. Its states lead to PAY, which requires these facts, or to STOP."""
    lines = "".join(f"      {line.strip()}\n" for line in states.strip().splitlines())
    return f"""
flows:
  pay:
    description: Pay a bill
    examples: [pay a bill]
    rules: [{{before: PAY, require: [{require}]}}]
    states:
{lines}      PAY: {{call: pay, on: {{ok: DONE}}}}
      DONE: {{say: Paid., end: paid}}
      STOP: {{say: Not paid., end: stopped}}
{more}"""


def verify(expires=""):
    return f"""
  verify:
    keep: [verified]
    {expires and f"expires: {expires}"}
    states:
      ID: {{collect: [customer, account, pin], next: CHECK}}
      CHECK: {{call: identify, on: {{ok: OK, bad: BAD}}}}
      OK: {{end: verified}}
      BAD: {{end: failed}}
"""


ASK = "ASK: {collect: [amount], next: CHECK}\n"
CHECK = "CHECK: {call: allowed, on: {ok: CONFIRM, refused: STOP}}\n"
CONFIRM = 'CONFIRM: {confirm: "Pay {amount}?", on: {yes: PAY, no: STOP}}\n'
AUTH = "AUTH: {run: verify, on: {verified: ASK, failed: STOP}}\n"
