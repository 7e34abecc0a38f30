"""A list is given an entry at a time, and any entry can be changed."""

import pytest

from tests.business.parts import EXCHANGE, TRIP, Store
from tests.support import ScriptedModel, commands

ANN, TOM = {"traveller": "Ann Lee", "age": 40}, {"traveller": "Tom Lee", "age": 9}
BOTH = ("book a trip", "Ann Lee", "40", "yes", "Tom Lee", "9", "no")


def test_entries_are_collected_until_no_and_reach_the_tool_as_objects():
    store = Store(TRIP)
    assert store(*BOTH[:2]).text.endswith("How old is Ann Lee?")
    another = store("40")
    assert [choice["label"] for choice in another.choices] == ["Yes", "No"]
    store.press(another, "Yes")
    assert store(*BOTH[4:]).text == "Book for Ann Lee (40) and Tom Lee (9)?"
    store("yes")
    assert store.writes == [("book", [ANN, TOM])]


def test_a_full_list_asks_for_no_more():
    store = Store(TRIP)
    store("book a trip")
    for name in ("Ann", "Bob", "Cy", "Di"):
        store(name, "30", "yes")
    assert store("Ed", "30").state == "trip.CONFIRM"


@pytest.mark.parametrize(
    ("messages", "party"),
    [
        (["remove Ann"], [TOM]),
        (["take Tom off"], [ANN]),
        (["actually Tom is 10"], [ANN, {**TOM, "age": 10}]),
        (["change Ann's age to 41"], [{**ANN, "age": 41}, TOM]),
        (["add Sue Ray", "7"], [ANN, TOM, {"traveller": "Sue Ray", "age": 7}]),
        (["add another traveller", "Sue Ray", "7"], [ANN, TOM, {"traveller": "Sue Ray", "age": 7}]),
    ],
)
def test_a_change_at_the_confirmation_is_shown_before_it_is_written(messages, party):
    store = Store(TRIP)
    reply = store(*BOTH, *messages)
    reply = store("no") if reply.asking == "party" else reply
    assert (reply.state, store.writes) == ("trip.CONFIRM", [])
    store("yes")
    assert store.writes == [("book", party)]


def test_a_yes_beside_a_change_is_no_yes():
    store = Store(TRIP)
    store(*BOTH, "yes, but remove Tom")
    assert store.writes == []


def test_options_come_from_the_fields_of_earlier_picks():
    store = Store(EXCHANGE)
    reply = store("I want to exchange an item", "the order with the lamp", "lamp")
    assert [choice["label"] for choice in reply.choices] == ["Brass", "Steel"]
    reply = store("steel", "yes", "keyboard", "silent", "no")
    assert reply.text == "Exchange Lamp for Steel and Keyboard for Silent in Order W1?"
    store("yes")
    changes = [{"item": "lamp", "variant": "Steel"}, {"item": "keyboard", "variant": "Silent"}]
    assert store.writes == [("exchange", "W1", changes)]


def test_the_opening_request_picks_once_the_options_have_loaded():
    reply = Store(EXCHANGE)("I want to exchange my keyboard")
    assert (reply.asking, reply.slots["order"]) == ("variant", "W1")
    assert "Keyboard" in reply.text


def test_a_sole_option_is_taken_and_said():
    store = Store(EXCHANGE.replace("delivered", "pending"))
    reply = store("I want to exchange an item", "W2")
    assert (reply.asking, "Mug" in reply.text) == ("variant", True)


def test_another_order_empties_the_entries_that_were_of_the_first():
    store = Store(EXCHANGE.replace("== 'delivered'", "!= 'lost'"))
    reply = store("I want to exchange an item", "W1", "lamp", "steel", "no", "no, order W3")
    assert (reply.asking, reply.slots.get("changes")) == ("variant", None)
    store("red", "no", "yes")
    assert store.writes == [("exchange", "W3", [{"item": "kettle", "variant": "Red"}])]


def test_a_model_gives_a_whole_list_and_what_it_lacks_is_asked_for():
    said = "Ann Lee, 40, and Tom Lee"
    party = '[{"traveller": "Ann Lee", "age": 40}, {"traveller": "Tom Lee"}]'
    outputs = [commands(("start", "trip", "", "book a trip"), ("set", "party", party, said))]
    store = Store(TRIP, model=ScriptedModel(outputs=outputs, prompts=[]))
    assert store(f"I'd like to book a trip for {said}").text.endswith("How old is Tom Lee?")
    store("9", "no", "yes")
    assert store.writes == [("book", [ANN, TOM])]


def test_a_no_ends_the_list_though_another_value_comes_with_it():
    flows = TRIP.replace("[party]", "[party, phone]")
    outputs = [commands(("no", "", "", "No"), ("set", "phone", "4155550199", "4155550199"))]
    model = ScriptedModel(outputs=[commands(("start", "trip", "", "book")), *outputs], prompts=[])
    reply = Store(flows, model=model)(*BOTH[:3], "No, only her. Call me on 4155550199")
    assert reply.state == "trip.CONFIRM"


SUE = {"traveller": "Sue Ray", "age": 7}


@pytest.mark.parametrize(
    ("messages", "party"),
    [
        ([*BOTH[:-1], "go back", "10"], [ANN, {**TOM, "age": 10}]),
        ([*BOTH, "go back", "10"], [ANN, {**TOM, "age": 10}]),
        ([*BOTH, "don't remove Ann"], [ANN, TOM]),
        ([*BOTH, "can I remove Tom later?"], [ANN, TOM]),
        ([*BOTH, "replace Tom with Sue Ray", "7"], [ANN, SUE]),
        ([*BOTH[:5], "actually Ann is 41", "9"], [{**ANN, "age": 41}, TOM]),
        ([*BOTH[:5], "add Sue Ray", "9", "7"], [ANN, TOM, SUE]),
    ],
)
def test_no_value_lands_on_the_wrong_entry(messages, party):
    store = Store(TRIP)
    reply = store(*messages)
    store(*["no"] * (reply.asking == "party"), "yes")
    assert store.writes == [("book", party)]


LATE_PARTY = """
flows:
  trip:
    description: Book a trip
    examples: [book a trip]
    rules: [{before: WRITE, require: [CONFIRM.yes]}]
    states:
      CONFIRM: {confirm: "Go ahead?", on: {yes: PARTY, no: STOP}}
      PARTY: {collect: [party], next: WRITE}
      WRITE: {call: book, on: {ok: DONE}}
      DONE: {say: Booked., end: done}
      STOP: {end: stopped}
"""


def test_a_list_that_is_given_after_the_yes_needs_another():
    store = Store(LATE_PARTY)
    reply = store("book a trip", "yes", "Ann", "30", "no")
    assert (store.writes, reply.state) == ([], "trip.CONFIRM")
    assert "Ann (30)" in reply.text
    store("yes")
    assert store.writes == [("book", [{"traveller": "Ann", "age": 30}])]


def test_a_list_that_grows_after_the_yes_needs_another():
    party = '[{"traveller": "Ann Lee", "age": 40}]'
    outputs = [
        commands(("start", "trip", "", "book a trip"), ("set", "party", party, "Ann Lee, 40"))
    ]
    store = Store(LATE_PARTY, model=ScriptedModel(outputs=outputs, prompts=[]))
    assert store("I'd like to book a trip for Ann Lee, 40").slots["party"] == [ANN]
    reply = store("yes", *BOTH[3:])
    assert (store.writes, reply.state) == ([], "trip.CONFIRM")
    assert "Tom Lee (9)" in reply.text
    store("yes")
    assert store.writes == [("book", [ANN, TOM])]
