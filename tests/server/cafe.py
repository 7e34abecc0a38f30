"""An agent with all that the widget draws: choices, secrets, a card, sources and a slow tool."""

import threading

from handrail import Outcome, tool
from tests.execution.parts import build

AGENT = r"""
name: cafe
languages: [en, es, ar]
knowledge: MANUALS
sentences:
  widget_title: {en: Café chat, es: Chat del café, ar: دردشة}
slots:
  size: {type: choice, options: [Small, Large], ask: {en: "Which size?", es: "¿Qué tamaño?"}}
  extras: {type: choice, many: true, options: [Cream, "Syrup, warm", Ice], ask: "Which extras?"}
  card: {type: card, ask: "Your card, please."}
  pin: {type: pattern, pattern: '\d{5}', secret: true, label: PIN, ask: "What is your PIN?"}
  amount: {type: money, currency: USD, ask: "How much?"}
flows:
  order:
    description: {en: Order a coffee, es: Pedir un café}
    examples: [a coffee please]
    states:
      ASK: {collect: [size, extras], next: CONFIRM}
      CONFIRM: {confirm: "A {size} with {extras}?", on: {yes: PAY, no: STOP}}
      PAY: {collect: [card], call: charge, on: {ok: DONE}}
      DONE: {say: It is on its way., end: ordered}
      STOP: {say: Nothing was ordered., end: stopped}
  top_up:
    description: Top up your account
    examples: [top up]
    states:
      PIN: {collect: [pin], next: AMOUNT}
      AMOUNT: {collect: [amount], next: CONFIRM}
      CONFIRM: {confirm: "Add {amount}?", on: {yes: ADDING, no: STOP}}
      ADDING: {say: One moment., next: ADD}
      ADD: {call: add, on: {ok: REVIEW}}
      REVIEW: {wait: forever, on: {approved: AGAIN}}
      AGAIN: {confirm: "Approved. Do you want a receipt?", on: {yes: STOP, no: STOP}}
      STOP: {say: Thank you., end: done}
"""
DOGS = "Dogs are welcome on the terrace, where we keep a bowl of water."


class Cafe:
    def __init__(self, folder, yaml=AGENT):
        (folder / "visiting.md").write_text(f"# Visiting\n\n## Dogs\n\n{DOGS}\n")
        self.cards, self.added, self.may_add = [], [], threading.Event()
        self.may_add.set()

        def charge(card):
            self.cards.append((card.number, card.expiry, card.code))
            return Outcome("ok")

        def add(amount):
            assert self.may_add.wait(60)
            self.added.append(amount)
            return Outcome("ok")

        yaml = yaml.replace("MANUALS", str(folder))
        self.agent = build(yaml, tool(charge), tool(add), store="memory")
