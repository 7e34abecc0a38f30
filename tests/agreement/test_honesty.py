"""Nothing that the customer said is dropped in silence, and nothing is claimed that is not so."""

import pytest

from handrail import Agent
from tests.agreement.parts import ASK, CHECK, CONFIRM, Payer, flow
from tests.support import CARD, MONDAY, talk, tools_run, write_agent

TABLE = "table for two on Tuesday at 9 pm under Fay Hill"
RETURNS = r"""
name: returns
slots:
  why_code:
    type: choice
    options: [{value: unwanted, aliases: ["I don't need it anymore"]}, mistake]
    ask: Why?
  in_california: {type: boolean, ask: "Are you in California?"}
  sku_ref: {type: choice, options: "{list_things.things}", ask: "Which item?"}
  x_handle: {type: pattern, pattern: '@\w+', ask: "Your handle?"}
flows:
  drop:
    description: Cancel an order
    examples: [cancel my order]
    states:
      LOAD_X: {call: list_things, on: {ok: WHY_X}}
      WHY_X: {collect: [why_code, in_california, sku_ref, x_handle], next: LOAD_Y}
      LOAD_Y: {call: explode_now, on: {ok: END_X}}
      END_X: {end: over}
"""
TOOLS = """
@tool(read_only=True)
def list_things() -> Outcome[Literal["ok"]]:
    things = [{"value": "11:2", "label": "lamp"}, {"value": "12:1", "label": "mug"}]
    return Outcome("ok", things=things)
@tool(read_only=True)
def explode_now() -> Literal["ok"]: raise ValueError
"""


@pytest.fixture
def restaurant():
    with Agent.load("reservation", clock=lambda: MONDAY) as agent:
        yield agent


@pytest.fixture
def returns(tmp_path):
    with Agent.load(write_agent(tmp_path / "returns", RETURNS, TOOLS)) as agent:
        yield agent


@pytest.mark.parametrize("said", [f"yes, and here is my card {CARD}", CARD])
def test_a_card_does_not_pay_while_a_change_is_pending(restaurant, said):
    reply = talk(restaurant, TABLE, "make it 6 people", said)
    assert "charge_deposit" not in tools_run(restaurant)
    assert "haven't used or kept the card" in reply.text
    assert reply.slots["party_size"] == 6 or "to 6" in reply.text


def test_a_count_is_heard_while_a_card_is_asked_for(restaurant):
    reply = talk(restaurant, TABLE, "hang on we're six, my aunt's tagging along", "yes")
    assert "number of guests to 6" in reply.text


@pytest.mark.parametrize("said", ["12 34", "December 28", "12 of 28", "ends in 42"])
def test_a_part_of_a_card_changes_nothing_and_is_masked(restaurant, said):
    before = talk(restaurant, TABLE).slots
    reply = talk(restaurant, said)
    assert (reply.asking, reply.slots) == ("card", before)
    assert said not in str([step.details for step in restaurant.steps("c")])


def test_pending_changes_add_up_and_are_named(restaurant):
    question = talk(restaurant, TABLE, "make it 6 people", "actually Saturday").text
    assert "number of guests to 6" in question
    assert "Saturday, March 7" in question
    slots = talk(restaurant, "yes").slots
    assert (slots["party_size"], slots["date"]) == (6, "2026-03-07")


def test_a_pending_change_can_be_taken_back(restaurant):
    reply = talk(restaurant, TABLE, "make it 6 people", "no, 2 people after all")
    assert (reply.asking, tools_run(restaurant)) == ("card", ["hold_seats"])


def test_a_change_that_a_handoff_overtakes_is_mentioned(restaurant):
    reply = talk(restaurant, TABLE, "make it 6 people", "let me talk to a person")
    assert "to 6, and I haven't done that" in reply.text


def test_an_unclear_change_holds_the_payment_back(restaurant):
    talk(restaurant, TABLE, "actually Friday or Saturday", CARD)
    assert "charge_deposit" not in tools_run(restaurant)


@pytest.mark.parametrize(
    ("said", "part"),
    [
        ("can you move 50 bucks to bob and 20 to alice", "20 to alice"),
        ("send Bob 20 dollars and order me a pizza", "order me a pizza"),
    ],
)
def test_a_part_that_is_not_acted_on_is_mentioned(said, part):
    with Agent.load("bank") as agent:
        texts = [talk(agent, message).text for message in (said, "12345678", "4321", "yes")]
    assert part in texts[0] or "to Alice?" in " ".join(texts)


def test_done_is_said_only_of_a_write_that_was_agreed_to_and_succeeded():
    silent = flow(ASK + CHECK + CONFIRM, "CONFIRM.yes").replace("say: Paid., ", "")
    silent = silent.replace("say: Not paid., ", "")
    assert Payer(silent)("pay a bill", "20", "yes").text == "That's done."
    assert "done" not in Payer(silent)("pay a bill", "20", "no").text
    assert "done" not in Payer(silent)("pay a bill", "20", user="eve").text


def test_an_option_that_sounds_like_giving_up_is_the_option(returns):
    reply = talk(returns, "cancel my order", "I don't need it anymore")
    assert reply.slots == {"why_code": "unwanted"}


@pytest.mark.parametrize("said", ["because I no longer need it", "I just don't need it anymore"])
def test_and_words_that_are_like_it_are_asked_about(returns, said):
    assert talk(returns, "cancel my order", said, "yes").slots == {"why_code": "unwanted"}


def test_giving_up_on_cancelling_is_not_called_cancelling(returns):
    assert "cancelled" not in talk(returns, "cancel my order", "never mind").text


def test_no_sentence_shows_an_inner_name(returns):
    messages = ["cancel my order", "mistake", "yes", "lamp", "actually the mug", "why?", "?!"]
    messages += ["I want to change something", "California", "no", "@ann"]
    text = " ".join(talk(returns, message).text for message in messages)
    assert "to mug" in text
    assert "went wrong" in text
    for name in ("why code", "in california", "sku", "x handle", "load", "explode", "12:1", ": @"):
        assert name not in text


def _at_the_card():
    agent = Agent.load("reservation", store="memory", clock=lambda: MONDAY)
    reply = talk(agent, "a table for 4 tomorrow at 7pm under Ann Lee")
    while reply.asking != "card":
        reply = talk(agent, "415 555 0199" if reply.asking else "yes")
    return agent


@pytest.mark.parametrize(
    "text",
    ["don't charge it yet: {}", "two more are coming, my card is {}", "{} and we'd come earlier"],
)
def test_words_beside_a_card_that_nothing_accounts_for_hold_the_charge(text):
    agent = _at_the_card()
    before = tools_run(agent)
    reply = talk(agent, text.format(CARD))
    assert (reply.state, tools_run(agent)) == ("reservation.PAYMENT_PENDING", before)
    assert "haven't" in reply.text


@pytest.mark.parametrize(
    "text",
    ["Sure, here you go: {}. Thanks!", "it's my Visa, {}, name on the card is Ann Lee", "use {}"],
)
def test_words_that_only_hand_a_card_over_do_not(text):
    assert talk(_at_the_card(), text.format(CARD)).asking is None
