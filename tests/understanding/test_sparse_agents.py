"""An agent with free-text slots, no manuals and hardly any examples."""

from itertools import count

import pytest

from handrail import Agent, Definition
from tests.understanding.support import NOW

SLOTS = {
    "show": {"type": "text", "label": "show title", "ask": "Which show?"},
    "city": {"type": "text", "ask": "In which city?"},
    "seats": {"type": "integer", "min": 1, "ask": "How many seats?"},
    "snacks": {"type": "items", "options": ["popcorn", "lemonade"], "ask": "Which snacks?"},
}
STATES = {
    "ASK": {"collect": list(SLOTS), "next": "CONFIRM"},
    "CONFIRM": {"confirm": "{seats} for {show} in {city}?", "on": {"yes": "END", "no": "END"}},
    "END": {"end": "done"},
}
FLOW = {
    "description": "Reserve theatre seats for a given show and city",
    "examples": ["theatre seats with popcorn and lemonade"],
    "states": STATES,
}
TO_SHOW = ("reserve theatre seats",)
TO_CITY = (*TO_SHOW, "Hamlet")
TO_CONFIRM = (*TO_CITY, "Leeds", "2", "2 popcorn and 1 lemonade")


@pytest.fixture
def say():
    definition = {"name": "theatre", "slots": SLOTS, "flows": {"seats": FLOW}}
    numbers = count()
    with Agent(Definition.model_validate(definition), store="memory", clock=lambda: NOW) as agent:

        def say(*messages):
            conversation = f"c{next(numbers)}"
            return [agent.send(conversation, message) for message in messages][-1]

        yield say


def test_a_short_request_in_the_flows_own_words_starts_it(say):
    for text in ("Lovely, book it.", "Fine, please make the reservation"):
        assert say(text).asking == "show", text
    for text in ("book a flight", "don't book it", "cancel the reservation"):
        assert say(text).state is None, text


def test_a_title_that_opens_like_a_question_is_an_answer(say):
    assert say(*TO_SHOW, "How to Marry a Millionaire").slots == {
        "show": "How to Marry a Millionaire"
    }
    assert say(*TO_SHOW, "How long is Hamlet?").slots == {}


def test_asking_what_is_available_gives_the_value_that_was_asked_for(say):
    assert say(*TO_CITY, "Is there anything in Leeds?").slots["city"] == "Leeds"
    assert "city" not in say(*TO_CITY, "Is there a discount in Leeds?").slots


def test_a_yes_before_a_question_is_no_name(say):
    assert say(*TO_SHOW, "Yes, what is on?").slots == {}


def test_a_supposed_value_changes_nothing(say):
    reply = say(*TO_CONFIRM, "If we took 6 seats, would it be cheaper?")
    assert (reply.state, reply.slots["seats"]) == ("seats.CONFIRM", 2)


def test_forgetting_an_item_keeps_the_flow(say):
    reply = say(*TO_CONFIRM, "Wait, forget the popcorn.")
    assert (reply.state, reply.slots["snacks"]) == ("seats.CONFIRM", {"lemonade": 1})


def test_second_thoughts_with_a_new_wish_keep_the_other_values(say):
    reply = say(*TO_CONFIRM, "I changed my mind. Reserve 4 theatre seats.")
    assert (reply.state, reply.slots["show"], reply.slots["seats"]) == (
        "seats.CONFIRM",
        "Hamlet",
        4,
    )
    assert say(*TO_CONFIRM, "I changed my mind.").state is None


def test_a_no_with_a_name_that_no_slot_took_asks_what_to_change(say):
    reply = say(*TO_CONFIRM, "No, I want Macbeth.")
    assert reply.state == "seats.CONFIRM"
    assert "What would you like to change" in reply.text
    assert say(*TO_CONFIRM, "No, I want something cheaper.").state is None
