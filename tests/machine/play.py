"""Drives the pure machine with commands, and stands in for the runtime."""

import tempfile
from pathlib import Path

from handrail.definition import loader
from handrail.machine import Machine
from handrail.machine.commands import SetSlot, Start
from handrail.machine.effects import STAY, Call, Decision, Remark, Say
from handrail.machine.snapshot import Result
from handrail.understanding.scene import Scene
from tests.support import MONDAY, write_agent

SLOTS = r"""
name: test
slots:
  a: {type: integer, ask: "A?"}
  b: {type: integer, ask: "B?"}
  c: {type: choice, options: [x, y], ask: "C?"}
  memo: {type: text, optional: true, ask: "Memo?"}
  size: {type: integer, default: 2, ask: "Size?"}
  pin: {type: pattern, pattern: '\d{4}', secret: true, ask: "PIN?"}
  total: {type: integer}
"""
TOOLS = """
@tool(read_only=True)
def look(a: int) -> Outcome[Literal["ok", "bad"]]: ...
@tool(read_only=True)
def auth(a: int, pin: str) -> Literal["ok", "bad"]: ...
@tool
def refund(a: int) -> Literal["ok", "too_late"]: ...
@tool
def release(a: int) -> Literal["ok"]: ...
@tool(undo=release)
def hold(a: int) -> Literal["ok"]: ...
@tool(undo=refund, unchanged=["declined"])
def pay(a: int, b: int) -> Literal["ok", "declined"]: ...
@tool
def ship(a: int) -> Literal["ok"]: ...
def is_large(a: int) -> bool: ...
"""


def blueprint_of(flows):
    with tempfile.TemporaryDirectory() as folder:
        return loader.load(write_agent(Path(folder), SLOTS + flows, TOOLS))


class Play:
    """Each tool gives its first outcome, unless one is queued in `outcomes`."""

    def __init__(self, flows):
        blueprint = blueprint_of(flows)
        self.machine = Machine(blueprint, Scene(blueprint, MONDAY))
        self.snapshot = self.machine.begin()
        self.outcomes, self.calls, self.effects = {}, [], []

    def follow(self, move):
        self.effects = []
        while True:
            self.effects += move.effects
            if isinstance(move.need, Call):
                tool = move.need.tool
                self.calls.append((tool.name, dict(move.need.values)))
                queued = self.outcomes.get(tool.name)
                outcome = queued.pop(0) if queued else tool.outcomes[0]
                fields = {"price": 10 * move.need.values.get("a", 0)}
                move = self.machine.resolve(move.snapshot, Result(outcome, fields))
            elif move.need:
                move = self.machine.resolve(move.snapshot, Result(STAY))
            elif move.snapshot.at_rest:
                self.snapshot = move.snapshot
                return self
            else:
                move = self.machine.advance(move.snapshot)

    def hear(self, *commands, **values):
        given = [SetSlot(slot, value) for slot, value in values.items()]
        return self.follow(self.machine.hear(self.snapshot, [*commands, *given]))

    def start(self, flow, **values):
        return self.hear(Start(flow, values))

    def signal(self, event):
        return self.follow(self.machine.signal(self.snapshot, event))

    def upgrade(self, flows):
        """As the runtime does, it goes on only when the next message has been heard."""
        blueprint = blueprint_of(flows)
        self.machine = Machine(blueprint, Scene(blueprint, MONDAY))
        self.snapshot = self.machine.upgrade(self.snapshot).snapshot
        return self

    @property
    def state(self):
        return self.snapshot.run and self.snapshot.run.state.partition(".")[2]

    @property
    def at(self):
        return self.state, self.snapshot.asking

    @property
    def slots(self):
        return self.snapshot.run.slots

    @property
    def tools(self):
        return [name for name, _ in self.calls]

    @property
    def said(self):
        spoken = [effect for effect in self.effects if isinstance(effect, Say | Remark)]
        return [e.text if isinstance(e, Say) else e.sentence for e in spoken]

    @property
    def decisions(self):
        return [effect.code for effect in self.effects if isinstance(effect, Decision)]


BUY = """
flows:
  buy:
    examples: [buy]
    states:
      ASK: {collect: [a, b], next: LOOK}
      LOOK: {call: look, on: {ok: CONFIRM, bad: AGAIN}}
      AGAIN: {clear: [a], next: ASK, limit: {times: 2, then: STOP}}
      CONFIRM: {confirm: "Buy {a}?", on: {yes: PAY, no: STOP}}
      PAY: {call: pay, on: {ok: DONE, declined: STOP}}
      DONE: {say: Bought., end: bought}
      STOP: {say: Stopped., end: stopped}
    rules:
      - {before: PAY, require: [LOOK.ok, CONFIRM.yes]}
  post:
    examples: [post]
    states:
      ASK: {collect: [a], next: SHIP}
      SHIP: {call: ship, on: {ok: DONE}}
      DONE: {end: done}
  peek:
    examples: [peek]
    states:
      ASK: {collect: [c], next: DONE}
      DONE: {end: done}
"""

BOOK = """
flows:
  book:
    examples: [book]
    states:
      ASK: {collect: [a, b], next: HOLD}
      HOLD: {call: hold, on: {ok: CONFIRM}}
      CONFIRM: {confirm: "Pay?", on: {yes: PAY, no: STOP}}
      PAY: {call: pay, on: {ok: BOOKED, declined: STOP}}
      BOOKED: {wait: 24h, on: {used: DONE, timeout: STOP}}
      DONE: {say: Used., end: used}
      STOP: {say: Stopped., end: stopped}
"""

VERIFIED = """
flows:
  verify:
    keep: [verified, failed]
    states:
      ID: {collect: [pin, a], next: CHECK}
      CHECK: {call: auth, on: {ok: OK, bad: RETRY}}
      RETRY: {next: ID, limit: {times: 2, then: LOCKED}}
      OK: {end: verified}
      LOCKED: {end: failed}
  send:
    examples: [send]
    states:
      AUTH: {run: verify, on: {verified: ASK, failed: STOP}}
      ASK: {collect: [b], next: PAY}
      PAY: {call: pay, on: {ok: DONE, declined: STOP}}
      DONE: {end: sent}
      STOP: {say: Refused., end: stopped}
  report:
    examples: [report]
    states:
      AUTH: {run: verify, on: {verified: ASK, failed: DONE, unable: OTHER}}
      OTHER: {collect: [c], next: DONE}
      ASK: {collect: [memo], next: DONE}
      DONE: {end: done}
rules:
  - {before: pay, require: [verify.verified]}
"""
