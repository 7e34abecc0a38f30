"""Customers name several things at once, and then trim what they named."""

import pytest

from handrail.server.views import outline
from tests.business.parts import CANCEL, EXCHANGE, ORDERS, Store

SWAP = EXCHANGE.replace(
    "examples: [", "examples: [exchange the hat for a red one, exchange the hat and the bag, "
)
LOOP = "flows:" + CANCEL
KEYBOARD, LAMP = {"item": "keyboard", "variant": "Silent"}, {"item": "lamp", "variant": "Brass"}
RETURN = """
  give_back:
    description: Return items
    examples: [return an item, I want to return it]
    states:
      LIST: {call: list_orders, on: {ok: WHAT}}
      WHAT: {collect: [order, returned], next: CONFIRM}
      CONFIRM: {confirm: "Return {returned}?", on: {yes: END, no: END}}
      END: {end: done}
"""
RETURNED = '  returned: {type: choice, many: true, options: "{order.items}", ask: "Return what?"}\n'


@pytest.mark.parametrize(
    ("text", "orders", "taken"),
    [
        ("cancel both orders", ORDERS[1:], ["W2", "W3"]),
        ("cancel all of my orders, please", ORDERS[1:], ["W2", "W3"]),
        ("cancel both orders", ORDERS, None),
        ("cancel all orders from the outlet", ORDERS[1:], None),
        ("cancel my order, but not both orders", ORDERS[1:], None),
    ],
)
def test_a_request_for_all_takes_every_option(text, orders, taken):
    assert Store(LOOP, orders)(text).slots.get("orders") == taken


@pytest.mark.parametrize(
    ("messages", "changes"),
    [
        (
            ["I want to exchange the keyboard for a silent one and the lamp for brass"],
            [KEYBOARD, LAMP],
        ),
        (["exchange an item", "W1", "the lamp for a brass one"], [LAMP]),
        (
            ["exchange an item", "W1", "the keyboard and the lamp", "silent", "brass"],
            [KEYBOARD, LAMP],
        ),
        (["I want to exchange the keyboard and the lamp", "remove the lamp", "silent"], [KEYBOARD]),
        (
            ["I want to exchange the keyboard and the lamp", "take the keyboard off", "brass"],
            [LAMP],
        ),
        (["I want to exchange the keyboard and the lamp", "silent", "remove the lamp"], [KEYBOARD]),
    ],
)
def test_one_message_gives_several_entries_and_any_can_go_midway(messages, changes):
    assert Store(SWAP)(*messages).slots["changes"] == changes


def test_an_afterthought_describes_the_new_version_in_any_words_for_its_size():
    versions = [
        {"value": f"{color}-{size}", "label": f"{color} {size}", "color": color, "size": size}
        for color in ("blue", "red")
        for size in "SM"
    ]
    items = [{"value": "shirt", "label": "Shirt", "variants": versions}]
    store = Store(SWAP, [ORDERS[0] | {"items": items}, *ORDERS[1:]])
    reply = store("I want to exchange the shirt for a blue one, size medium")
    assert reply.slots["changes"] == [{"item": "shirt", "variant": "blue-M"}]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("actually keep the lamp", ["keyboard"]),
        ("wait, only the lamp", ["lamp"]),
        ("can I keep the lamp?", ["keyboard"]),
    ],
)
def test_keep_and_only_trim_a_choice_of_many(text, left):
    store = Store(RETURNED + EXCHANGE + RETURN)
    assert store("return the keyboard and the lamp", text).slots["returned"] == left


@pytest.mark.parametrize("text", ["I don't want to keep the lamp", "not just the lamp"])
def test_a_denied_trim_is_a_no_and_proposes_no_shorter_list(text):
    store = Store(RETURNED + EXCHANGE + RETURN)
    assert store("return the keyboard and the lamp", text).state is None


def test_it_means_the_item_of_the_flow_that_was_given_up():
    store = Store(RETURNED + EXCHANGE + RETURN)
    assert store("exchange the lamp", "just return it instead").text.endswith("Return Lamp?")


def test_dropping_the_entry_of_a_pass_is_a_no():
    store = Store(LOOP, ORDERS[1:])
    assert store("cancel both orders", "yes", "no, only the mug").text == "That is all of them."
    assert store.writes == [("cancel", "W2")]


def test_a_value_that_the_next_question_shows_is_not_said_back():
    slot = '  tag: {type: name, ask: "Whose name goes on {order}?"}\n'
    flow = EXCHANGE.replace("collect: [changes]", "collect: [tag, changes]")
    assert (
        Store(slot + flow)("exchange something in order W1").text == "Whose name goes on Order W1?"
    )


def test_the_consoles_outline_shows_a_loop_and_names_its_flow():
    states = outline(Store(LOOP).blueprint)["flows"][0]["states"]
    (loop,) = (state for state in states if state["kind"] == "run")
    assert (loop["subject"], loop["runs"]) == ("cancel_one for each of orders", "cancel_one")
