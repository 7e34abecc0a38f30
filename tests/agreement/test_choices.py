"""A pressed choice answers one asking of one question."""

import json

import pytest

from handrail import Agent, InputError
from tests.agreement.parts import ASK, CHECK, CONFIRM, Payer, flow
from tests.support import handrail, talk, write_agent

PIZZA = """
name: pizza
slots:
  size: {type: choice, options: [{value: s, label: Small}, {value: l, label: Large}], ask: "Size?"}
  toppings: {type: choice, many: true, options: [ham, olives, basil], ask: "Toppings?"}
  is_hot: {type: boolean, ask: "Hot?"}
  day: {type: date, ask: "Day?"}
flows:
  order:
    examples: [a pizza please]
    states:
      ASK: {collect: [size, toppings, is_hot, day], next: SURE}
      SURE: {confirm: "Order?", on: {yes: END, no: END}}
      END: {say: Thanks., end: done}
"""


def values(reply):
    return [(choice["label"], choice["value"]) for choice in reply.choices]


def test_each_kind_of_question_offers_its_answers(tmp_path):
    with Agent.load(write_agent(tmp_path / "pizza", PIZZA)) as agent:
        reply = talk(agent, "a pizza please")
        assert values(reply) == [("Small", "s"), ("Large", "l")]
        with pytest.raises(InputError, match="takes one choice"):
            agent.send("c", choice=[choice["id"] for choice in reply.choices])
        reply = agent.send("c", choice=reply.choices[1]["id"])
        reply = agent.send("c", choice=[choice["id"] for choice in reply.choices[::2]])
        assert values(reply) == [("Yes", True), ("No", False)]
        reply = agent.send("c", choice=reply.choices[1]["id"])
        assert (reply.choices, reply.asking) == ([], "day")
        assert reply.slots == {"size": "l", "toppings": ["ham", "basil"], "is_hot": False}
        days = talk(agent, "Friday or Saturday").choices
        assert agent.send("c", choice=days[1]["id"]).slots["day"] == days[1]["value"]


@pytest.mark.parametrize(
    "between", [["make it 30"], ["make it 30", "make it 20"], ["no", "pay a bill", "20"]]
)
def test_a_stale_choice_changes_nothing_and_the_question_is_put_again(between):
    payer = Payer(flow(ASK + CHECK + CONFIRM, "CONFIRM.yes"))
    stale = payer("pay a bill", "20").choices[0]["id"]
    asked = payer(*between)
    for _ in range(5):
        reply = payer.agent.send("c", choice=stale)
    assert (payer.paid, reply.choices) == ([], asked.choices)
    assert reply.text.splitlines()[-1] == asked.text.splitlines()[-1]
    assert payer.agent.send("c", choice=asked.choices[0]["id"]).text == "Paid."


def test_a_second_press_pays_nothing_more_and_an_id_is_for_its_own_conversation():
    payer = Payer(flow(ASK + CHECK + CONFIRM, "CONFIRM.yes"))
    yes = payer("pay a bill", "20").choices[0]["id"]
    talk(payer.agent, "pay a bill", "20", conversation="other")
    for conversation in ("other", "c", "c"):
        payer.agent.send(conversation, choice=yes)
    assert payer.paid == [{"amount": 20}]
    (consent,) = [step.details for step in payer.agent.steps("c") if step.kind == "consent"]
    assert (consent["pressed"], consent["message"]) == (True, "Yes")


@pytest.mark.parametrize(
    "given", [{}, {"text": "yes", "choice": "a"}, {"choice": []}, {"choice": 1}]
)
def test_a_message_is_a_text_or_ids(given):
    with pytest.raises(InputError, match=r"`text`|`choice`"):
        Payer(flow(CONFIRM, "CONFIRM.yes")).agent.send("c", **given)


def test_the_terminal_and_json_lines_press_choices(tmp_path):
    folder = write_agent(tmp_path / "pizza", PIZZA)
    shown = handrail(
        "chat", folder, "--conversation", "c", stdin="a pizza please\n/2\n/1 3\n"
    ).stdout
    assert "/1 Small   /2 Large" in shown

    def send(**request):
        line = json.dumps({"conversation": "c", **request})
        return json.loads(handrail("chat", folder, "--json", stdin=line).stdout)

    reply = send(choice=send(text="what?")["choices"][0]["id"])
    assert reply["slots"] == {"size": "l", "toppings": ["ham", "basil"], "is_hot": True}
