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


def written(slot, given, replies):
    return written_after("Order for {value}?", {"value": slot}, [given], replies)


def written_after(question, slots, answers, replies):
    """The replies to the confirmation that led to the write."""
    writes = []

    @tool
    def put() -> None:
        writes.append(reply)

    states = {
        "ASK": {"collect": list(slots), "next": "CONFIRM"},
        "CONFIRM": {"confirm": question, "on": {"yes": "WRITE", "no": "END"}},
        "WRITE": {"call": "put", "on": {"ok": "END"}},
        "END": {"end": "done"},
    }
    flows = {"order": {"examples": ["Open the form"], "states": states}}
    slots = {name: {**slot, "ask": "Well?"} for name, slot in slots.items()}
    definition = Definition.model_validate({"name": "form", "slots": slots, "flows": flows})
    with Agent(definition, [put], store="memory", clock=lambda: MONDAY) as agent:
        for reply in replies:
            asked = talk(agent, "Open the form", *answers, conversation=reply)
            assert asked.state == "order.CONFIRM"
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


@pytest.mark.parametrize(
    ("question", "slot", "answers", "agreed", "others"),
    [
        (
            "Book a van from {a} to {b}?",
            {"type": "text"},
            ["Leeds", "York"],
            ["yes, from Leeds to York", "yes, book the van"],
            ["yes to Leeds from York", "yes from York", "yes Leeds from York", "yes do it over"],
        ),
        (
            "Top up {a} for a total of {b}?",
            {"type": "money"},
            ["$50", "$55"],
            ["yes, 50 for a total of 55"],
            ["yes top up 55", "yes, $50 total", "yes 50 in total", "yes, pay it all"],
        ),
        (
            "Put {a} as the driver and {b} as the payer?",
            {"type": "name"},
            ["Ann Lee", "Bob Ray"],
            ["yes, Ann Lee and Bob Ray"],
            ["yes Bob Ray is the driver", "yes, Ann Lee payer, Bob Ray driver", "ok put it off"],
        ),
        (
            "Reserve {a} blankets and {b} straps?",
            {"type": "integer"},
            ["2", "4"],
            ["yes, 2 blankets and 4 straps"],
            ["yes, 4 blankets", "yes, reserve the straps", "yes 2 straps and 4 blankets"],
        ),
    ],
)
def test_values_of_one_sort_are_said_again_whole_or_not_at_all(
    question, slot, answers, agreed, others
):
    assert written_after(question, {"a": slot, "b": slot}, answers, [*agreed, *others]) == agreed


def test_a_part_of_a_list_is_no_yes_to_all_of_it():
    assert written(BASKET, "2 mugs and 1 lamp", ["yes, the mugs", "yes, order the lamp"]) == []
