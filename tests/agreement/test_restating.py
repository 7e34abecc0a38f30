"""A yes may say the values again. No other word may hide among them."""

import pytest

from handrail import Agent, Definition, tool
from tests.support import MONDAY, talk

GOODS = [
    {"value": "a", "label": "Desk lamp", "colour": "blue"},
    {"value": "b", "label": "Rug", "colour": "red"},
    {"value": "c", "label": "Kettle", "colour": "blue"},
]
SEVERAL = {"type": "choice", "many": True, "options": GOODS}
BASKET = {"type": "items", "options": ["mug", "lamp", "rug"]}
ADDRESS = "12 Oak Street, Springfield, IL 62701"
STATES = {
    "ASK": {"collect": ["value"], "next": "CONFIRM"},
    "CONFIRM": {"confirm": "Order for {value}?", "on": {"yes": "WRITE", "no": "END"}},
    "WRITE": {"call": "put", "on": {"ok": "END"}},
    "END": {"end": "done"},
}


def written(slot, given, replies):
    """The replies to the confirmation that led to the write."""
    writes = []

    @tool
    def put(value: object) -> None:
        writes.append(reply)

    flows = {"order": {"examples": ["Open the form"], "states": STATES}}
    slots = {"value": {**slot, "ask": "Well?"}}
    definition = Definition.model_validate({"name": "form", "slots": slots, "flows": flows})
    with Agent(definition, [put], store="memory", clock=lambda: MONDAY) as agent:
        for reply in replies:
            assert "Order for" in talk(agent, "Open the form", given, conversation=reply).text
            agent.send(reply, reply)
    return writes


@pytest.mark.parametrize(
    ("slot", "given", "again", "is_taken"),
    [
        (SEVERAL, "desk lamp and kettle", "the desk lamp and the kettle", True),
        (BASKET, "2 mugs and 1 lamp", "two mugs and a lamp", True),
        ({"type": "address"}, ADDRESS, ADDRESS, True),
        ({"type": "money"}, "60", "sixty dollars", True),
        ({"type": "date"}, "March 13", "two days before March 15", True),
        ({"type": "time"}, "7:30 pm", "an hour before 8:30pm", True),
        ({"type": "integer"}, "4", "2 plus 2", False),
        ({"type": "integer", "label": "guests"}, "4", "2 adults and 2 children", False),
        ({"type": "phone"}, "312 555 0173", "555 0173 area code 312", False),
    ],
)
def test_a_word_among_the_parts_of_a_value_withholds_the_yes(slot, given, again, is_taken):
    words = again.split()
    spoilt = [
        " ".join(["yes,", *words[:at], doubt, *words[at:]])
        for at in range(1, len(words))
        for doubt in ("if Bob agrees", "later")
    ]
    assert written(slot, given, [f"yes, {again}", *spoilt]) == [f"yes, {again}"] * is_taken


@pytest.mark.parametrize(("slot", "given"), [(SEVERAL, "kettle"), (BASKET, "2 mugs")])
def test_taking_off_what_a_list_never_had_is_no_yes(slot, given):
    replies = [f"yes, {verb} the rug" for verb in ("cancel", "remove", "drop", "without")]
    assert written(slot, given, replies) == []
