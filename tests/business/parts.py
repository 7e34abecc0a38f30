"""A small shop, built around the flows that a test gives it."""

from decimal import Decimal
from typing import Literal

from ruamel.yaml import YAML

from handrail import Agent, Definition, Outcome, tool
from handrail.checker.check import Checker

SLOTS = """
name: store
slots:
  order: {type: choice, options: "{list_orders.orders}", ask: "Which order?"}
  orders: {type: choice, many: true, options: "{list_orders.orders}", ask: "Which orders?"}
  item: {type: choice, options: "{order.items}", ask: "Which item?", take_sole: true}
  variant: {type: choice, options: "{item.variants}", ask: "Which version instead?"}
  changes: {type: list, of: [item, variant], max: 3, show: "{item} for {variant}", ask: "Another?"}
  amount: {type: money, ask: "How much?"}
  traveller: {type: name, ask: "Who is travelling?"}
  age: {type: integer, min: 0, max: 120, ask: "How old is {traveller}?"}
  party: {type: list, of: [traveller, age], max: 5, show: "{traveller} ({age})", ask: "Another?"}
  phone: {type: phone, ask: "Your number?"}
"""


def _item(name, *versions):
    return {"value": name.lower(), "label": name, "variants": list(versions)}


ORDERS = [
    {
        "value": "W1",
        "label": "Order W1",
        "status": "delivered",
        "total": 120,
        "items": [_item("Keyboard", "Silent", "Clicky"), _item("Lamp", "Brass", "Steel")],
    },
    {
        "value": "W2",
        "label": "Order W2",
        "status": "pending",
        "total": 15,
        "items": [_item("Mug", "Tall", "Wide")],
    },
    {
        "value": "W3",
        "label": "Order W3",
        "status": "pending",
        "total": 40,
        "items": [_item("Kettle", "Red", "Black")],
    },
]


class Store:
    def __init__(self, flows, orders=ORDERS, **options):
        self.writes, self.orders = [], orders
        self.definition = Definition.model_validate(YAML(typ="safe").load(SLOTS + flows))
        self.agent = Agent(self.definition, self.tools(), **{"store": "memory", **options})
        self.blueprint = self.agent._engine.services.blueprint

    def tools(self):
        @tool(read_only=True)
        def list_orders() -> Outcome[Literal["ok"]]:
            return Outcome("ok", orders=self.orders)

        @tool
        def reinstate(order: str) -> None:
            self.writes.append(("reinstate", order))

        @tool(undo=reinstate)
        def cancel(order: str) -> None:
            self.writes.append(("cancel", order))

        @tool
        def exchange(order: str, changes: list[dict]) -> None:
            self.writes.append(("exchange", order, changes))

        @tool
        def send(amount: Decimal) -> None:
            self.writes.append(("send", amount))

        @tool
        def book(party: list[dict]) -> None:
            self.writes.append(("book", party))

        @tool
        def ticket(traveller: str, age: int) -> None:
            self.writes.append(("ticket", traveller, age))

        @tool
        def call_back(phone: str) -> None:
            self.writes.append(("call_back", phone))

        return [list_orders, cancel, exchange, send, book, ticket, call_back]

    def __call__(self, *messages, **options):
        return [self.agent.send("c", message, **options) for message in messages][-1]

    def press(self, reply, *labels):
        ids = [choice["id"] for choice in reply.choices if choice["label"] in labels]
        return self.agent.send("c", choice=ids if ids[1:] else ids[0])

    def check(self):
        return Checker(self.blueprint).check()


EXCHANGE = """
flows:
  exchange:
    description: Exchange items
    examples: [I want to exchange an item, swap something for another version]
    rules: [{before: WRITE, require: [CONFIRM.yes, {holds: "order.status == 'delivered'"}]}]
    states:
      LIST: {call: list_orders, on: {ok: ORDER}}
      ORDER: {collect: [order], next: STATUS}
      STATUS: {branch: "order.status == 'delivered'", on: {true: ITEMS, false: EARLY}}
      EARLY: {say: "{order} is {order.status}.", end: refused}
      ITEMS: {collect: [changes], next: CONFIRM}
      CONFIRM: {confirm: "Exchange {changes} in {order}?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: exchange, on: {ok: DONE}}
      DONE: {say: Exchanged., end: done}
      STOP: {end: stopped}
"""
CANCEL = """
  cancel_orders:
    description: Cancel orders
    examples: [cancel my order, I want to cancel some orders]
    states:
      LIST: {call: list_orders, on: {ok: ORDERS}}
      ORDERS: {collect: [orders], next: EACH}
      EACH: {run: cancel_one, each: orders, as: order, next: DONE}
      DONE: {say: That is all of them., end: done}
  cancel_one:
    rules: [{before: WRITE, require: [CONFIRM.yes, {holds: "order.status == 'pending'"}]}]
    states:
      STATUS: {branch: "{order.status}", on: {pending: CONFIRM, else: LATE}}
      LATE: {say: "{order} has left.", end: late}
      CONFIRM: {confirm: "Cancel {order}?", on: {yes: WRITE, no: KEPT}}
      WRITE: {call: cancel, on: {ok: GONE}}
      GONE: {say: "{order} is cancelled.", end: cancelled}
      KEPT: {end: kept}
"""
TRIP = """
flows:
  trip:
    description: Book a trip
    examples: [book a trip]
    rules: [{before: WRITE, require: [CONFIRM.yes]}]
    states:
      WHO: {collect: [party], next: CONFIRM}
      CONFIRM: {confirm: "Book for {party}?", on: {yes: WRITE, no: STOP}}
      WRITE: {call: book, on: {ok: DONE}}
      DONE: {say: Booked., end: done}
      STOP: {end: stopped}
"""


def transfer(branch, when="amount > 1000"):
    return f"""
flows:
  transfer:
    description: Send money
    examples: [send money]
    rules: [{{before: SEND, when: "{when}", require: [APPROVAL.approved]}}]
    states:
      ASK: {{collect: [amount], next: LARGE}}
      LARGE: {{branch: "{branch}", on: {{true: APPROVAL, false: SEND}}}}
      APPROVAL: {{wait: forever, on: {{approved: SEND, rejected: STOP}}}}
      SEND: {{call: send, on: {{ok: DONE}}}}
      DONE: {{say: Sent., end: done}}
      STOP: {{end: stopped}}
"""
