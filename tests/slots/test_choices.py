import pytest

from tests.slots.support import BANK, INVALID, REJECTED, Form, either, one

CABIN = Form(
    cabin={
        "type": "choice",
        "options": [
            "Economy",
            "Premium Economy",
            {"value": "J", "label": "Business", "aliases": ["club"]},
            "First Class",
        ],
    }
)
TOPPINGS = Form(toppings={"type": "choice", "many": True, "options": ["ham", "olive", "red onion"]})
SHOP = Form(items={"type": "items", "options": ["Product A", "Product B", "Blue Mug"], "max": 50})
A, B, MUG = "Product A", "Product B", "Blue Mug"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("economy", "Economy"),
        ("premium economy please", "Premium Economy"),
        ("premium", "Premium Economy"),
        ("buisness", "J"),
        ("club", "J"),
        ("first", "First Class"),
        ("the first one", "Economy"),
        ("the second one", "Premium Economy"),
        ("the last one", "First Class"),
        ("option 3", "J"),
        ("2", "Premium Economy"),
        ("business, not economy", "J"),
        ("economy or business", either("Economy", "J")),
        ("wait a second", None),
        ("cargo", None),
    ],
)
def test_an_option_is_chosen_by_name_part_or_place(text, value):
    assert CABIN.answer(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("send alice $5", "Alice Wong"),
        ("send Bob $5", either("Bob Smith", "Bob Jones")),
        ("send $5 to Mr. Jones", "Bob Jones"),
        ("send $5 to Bob Stone", None),
        ("send Alicia $5", None),
    ],
)
def test_a_person_is_known_by_part_of_their_name(text, value):
    assert BANK.read(text).get("payee") == value


def test_prepositions_tell_two_lists_apart():
    accounts = {"type": "choice", "options": ["checking", "savings"]}
    form = Form(source=accounts, target=accounts)
    assert form.read("into checking from my savings") == {"source": "savings", "target": "checking"}
    assert form.read("I was checking my balance") == {}


def test_options_from_a_tool_are_read_once_they_are_known():
    form = one("choice", options="{order.items}")
    options = {"value": [{"value": 71, "label": "Desk Lamp"}, {"value": 72, "label": "Kettle"}]}
    assert form.answer("the lamp") is None
    assert form.answer("the lamp", options=options) == 71


def test_options_that_are_numbers_are_read_as_counts():
    form = Form(rooms={"type": "choice", "options": [1, 2, 3]})
    assert [form.answer(text) for text in ("two", "5", "at 2 pm")] == [2, INVALID, None]


def test_options_that_are_times_are_read_as_times():
    form = Form(slot={"type": "choice", "options": ["09:30", "14:00", "19:00"]})
    texts = ("2 pm", "half past nine", "7", "14:00", "the first one", "3 pm")
    expected = ["14:00", "09:30", "19:00", "14:00", "09:30", INVALID]
    assert [form.answer(text) for text in texts] == expected


def test_options_in_any_script_are_found():
    assert one("choice", options=["東京", "Zürich"]).answer("zurich") == "Zürich"
    assert one("choice", options=["東京", "Zürich"]).answer("東京") == "東京"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("ham and olives", ["ham", "olive"]),
        ("the first and the third", ["ham", "red onion"]),
        ("all of them", ["ham", "olive", "red onion"]),
        ("everything except the onion", ["ham", "olive"]),
        ("ham, no olives", ["ham"]),
    ],
)
def test_many_options_can_be_chosen(text, value):
    assert TOPPINGS.answer(text) == value


def test_a_list_of_options_can_be_amended():
    held = {"toppings": ["ham", "olive"]}
    assert TOPPINGS.read("add red onion", values=held) == {
        "toppings": ["ham", "olive", "red onion"]
    }
    assert TOPPINGS.read("drop the ham", values=held) == {"toppings": ["olive"]}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3 of product A and 1 of product B", {A: 3, B: 1}),
        ("three product a, two blue mugs", {A: 3, MUG: 2}),
        ("3 of A and 1 of B", {A: 3, B: 1}),
        ("product A x3, product B x 2", {A: 3, B: 2}),
        ("product A: 4 product B: 5", {A: 4, B: 5}),
        ("2x product B and a mug", {B: 2, MUG: 1}),
        ("a dozen mugs", {MUG: 12}),
        ("2 each of product A and product B", {A: 2, B: 2}),
        ("mugs", INVALID),
        ("1.5 mugs", INVALID),
        ("0 mugs", INVALID),
        ("99 mugs", INVALID),
        ("2 of product A and 3 of product Z", INVALID),
        ("2 mugs and 3 teapots", INVALID),
    ],
)
def test_items_are_quantities_of_entries(text, value):
    assert SHOP.answer(text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("make that 2 of product A", {A: 2, B: 1}),
        ("change product A to 5", {A: 5, B: 1}),
        ("change product A from 3 to 5", {A: 5, B: 1}),
        ("drop product B", {A: 3}),
        ("I don't want product B", {A: 3}),
        ("remove one product A", {A: 2, B: 1}),
        ("add 2 more of product B", {A: 3, B: 3}),
        ("and a mug too", {A: 3, B: 1, MUG: 1}),
        ("mugs instead of product A", {B: 1, MUG: 3}),
        ("5 of product A, not 3", {A: 5, B: 1}),
        ("no, 2 of product A", {A: 2, B: 1}),
        ("4 instead of 3", {A: 4, B: 1}),
        ("only product A", {A: 3}),
        ("make it 30", either({A: 30, B: 1}, {A: 3, B: 30})),
        ("remove product A and product B", REJECTED),
    ],
)
def test_a_change_of_items_gives_the_whole_new_value(text, value):
    assert SHOP.read(text, values={"items": {A: 3, B: 1}}) == {"items": value}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("yes", True),
        ("sure, go ahead", True),
        ("no problem", True),
        ("I agree.", True),
        ("👍🏽", True),
        ("nope", False),
        ("no thanks", False),
        ("absolutely not", False),
        ("I do not agree", False),
        ("I'd rather not", False),
        ("maybe", None),
        ("yes if it's free", None),
        ("yes, but don't call me", None),
        ("I'm not sure", None),
        ("ok?", None),
        ("I have a question", None),
    ],
)
def test_consent_takes_only_a_plain_yes_or_no(text, value):
    assert Form(consent={"type": "boolean"}).answer(text) is value


def test_a_feature_can_be_asked_for_by_name_but_consent_cannot():
    form = Form(wifi={"type": "boolean"}, smoking={"type": "boolean"}, consent={"type": "boolean"})
    assert form.read("a room with wifi and no smoking") == {"wifi": True, "smoking": False}
    assert form.read("I want a consent form") == {}
    assert form.read("the wifi was slow last year") == {}
