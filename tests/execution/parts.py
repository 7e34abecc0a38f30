"""A shop whose back end the tests can watch, and a clock that can stop a turn dead."""

import textwrap
from dataclasses import replace

from ruamel.yaml import YAML

from handrail import Agent, Definition, Outcome, tool
from tests.support import MONDAY, talk

SHOP = """
name: shop
slots:
  amount: {type: money, currency: USD, ask: "How much?"}
flows:
  pay:
    examples: [pay a bill]
    states:
      AMOUNT: {collect: [amount], next: CONFIRM}
      CONFIRM: {confirm: "Pay {amount}?", on: {yes: CHARGE, no: STOP}}
      CHARGE: {call: charge, on: {ok: OFFER}}
      OFFER: {say: "Paid as {charge.reference}.", confirm: "Add a tip?", on: {yes: TIP, no: DONE}}
      TIP: {call: tip, on: {ok: DONE}}
      DONE: {say: Thank you., end: paid}
      STOP: {end: stopped}
"""
TIMED = SHOP.replace("next: CONFIRM}", "next: WAIT}").replace(
    "      CHARGE:", "      WAIT: {wait: 1h, on: {early: CONFIRM, timeout: CHARGE}}\n      CHARGE:"
)


class Crash(BaseException):
    """Nothing handles it and nothing is saved after it, as with a killed process."""


class Clock:
    """Every entry of the ledger and every save reads the clock, so it can crash between any two."""

    def __init__(self):
        self.now, self.fuse = MONDAY, 0

    def __call__(self):
        self.fuse -= 1
        if self.fuse == 0:
            raise Crash
        return self.now


def build(yaml, *tools, **options):
    definition = Definition.model_validate(YAML(typ="safe").load(textwrap.dedent(yaml)))
    return Agent(definition, tools, **options)


class Shop:
    def __init__(self, yaml=SHOP, idempotent=False, **options):
        self.clock, self.calls, self.keys = Clock(), [], []
        self.during = {}
        """For a tool's name, what happens in its next call, after its effect."""
        refund, untip = self._tool("refund", False), self._tool("untip", False)
        self.tools = [
            replace(self._tool("charge", idempotent), undo=refund),
            replace(self._tool("tip", idempotent), undo=untip),
        ]
        self.yaml, self.options = yaml, {"clock": self.clock, **options}
        self.agent = self.another()

    def another(self, **options):
        return build(self.yaml, *self.tools, **self.options | options)

    def _tool(self, name, idempotent):
        def write(amount, idempotency_key):
            self.calls.append(name)
            self.keys.append(idempotency_key)
            reference = f"R{len(self.calls)}"
            self.during.pop(name, lambda: None)()
            return Outcome("ok", reference=reference)

        return replace(tool(write), name=name, idempotent=idempotent)

    def crash_in(self, name):
        self.during[name] = lambda: setattr(self.clock, "fuse", 1)

    def at_confirmation(self, conversation="c"):
        assert talk(self.agent, "pay a bill", "20", conversation=conversation).text == "Pay $20.00?"
        return self.agent


def calling(name, outcomes=("ok",), extra=""):
    """An agent that calls one tool with `amount`, and says how it ended."""
    events = [*outcomes, "error", "unknown"]
    on = ", ".join(f"{event}: {event.upper()}" for event in events)
    ends = "".join(f"      {e.upper()}: {{say: {e}, end: {e}_end}}\n" for e in events)
    return (
        "name: caller\nslots:\n  amount: {type: integer, ask: 'How many?'}\n"
        "flows:\n  go:\n    examples: [pay a bill]\n    states:\n"
        f"      CALL: {{collect: [amount], call: {name}, on: {{{on}}}}}\n{ends}"
    ) + textwrap.dedent(extra)


def call(agent, amount=3, conversation="c"):
    return talk(agent, "pay a bill", str(amount), conversation=conversation)


def entries(agent, kind, conversation="c", **options):
    return [step for step in agent.steps(conversation, **options) if step.kind == kind]


def all_bytes(folder):
    return b"\n".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
