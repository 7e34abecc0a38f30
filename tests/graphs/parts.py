"""A small agent with a secret, a confirmation and a write, and parts of a user's own graph."""

from dataclasses import replace

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.graph import START, MessagesState, StateGraph

from handrail import tool
from tests.execution.parts import Shop

PIN = "7391582"
THREAD = {"configurable": {"thread_id": "t"}}
GUARDED = """
name: shop
slots:
  amount: {type: money, currency: USD, ask: "How much?"}
  pin: {type: pattern, pattern: '\\d{7}', secret: true, label: PIN, ask: "Your PIN?"}
flows:
  pay:
    examples: [pay a bill]
    states:
      PIN: {collect: [pin], next: CHECK}
      CHECK: {call: check, expires: 15m, on: {ok: AMOUNT}}
      AMOUNT: {collect: [amount], next: CONFIRM}
      CONFIRM: {confirm: "Pay {amount}?", on: {yes: CHARGE, no: STOP}}
      CHARGE: {call: charge, on: {ok: DONE}}
      DONE: {say: "Paid as {charge.reference}.", end: paid}
      STOP: {end: stopped}
    rules:
      - {before: CHARGE, require: [CHECK.ok, CONFIRM.yes]}
"""


class Guarded(Shop):
    """Its `check` echoes the PIN, as a careless back end would."""

    def __init__(self, yaml=GUARDED, read_only=True, **options):
        self.pins = []

        def check(pin):
            self.pins.append(pin)
            self.during.pop("check", lambda: None)()
            return {"note": f"{pin} is right"}

        self.check = replace(tool(check), read_only=read_only)
        super().__init__(yaml, **options)

    def another(self, **options):
        self.tools = [self.tools[0], self.check]
        return super().another(**options)


class State(MessagesState, total=False):
    reply: dict


def says(text):
    return {"messages": [{"role": "user", "content": text}]}


def chain(*nodes, saver=None, state=State):
    """A user's graph that runs these nodes in a row. The last is named as the agent is."""
    named = [(f"node{number}", node) for number, node in enumerate(nodes[:-1])]
    named.append(("shop", nodes[-1]))
    return StateGraph(state).add_sequence(named).add_edge(START, named[0][0]).compile(saver)


def chat(graph, *texts, config=THREAD, **options):
    """The graph's state after the last message."""
    return [graph.invoke(says(text), config, **options) for text in texts][-1]


class Recorder(BaseCallbackHandler):
    raise_error = True

    def __init__(self):
        self.events = []

    def __getattribute__(self, name):
        if not name.startswith("on_"):
            return super().__getattribute__(name)
        return lambda *arguments, **named: self.events.append((name[3:], arguments, named))

    def of(self, kind):
        return [(arguments, named) for name, arguments, named in self.events if name == kind]
