"""Picking a record by its fields, and offering many options. The wordings are model-written."""

import pytest

from handrail import Agent
from handrail.slots import Found, Setting
from tests.slots.support import INVALID, NOW, Form, either
from tests.support import talk, write_agent


def item(name, price, **options):
    return {"name": name, "price": price, "options": options}


def order(number, status, placed, city, *items):
    fields = {"status": status, "placed": placed, "address": {"city": city}, "items": list(items)}
    return {"value": f"o{number}", "label": f"#W{number}00{number}", **fields}


def shirt(value, color, size, price):
    options = {"color": color, "size": size}
    return {"value": value, "label": "T-Shirt", "price": price, "options": options}


KEYBOARD, BOTTLE = item("Mechanical Keyboard", 120, color="black"), item("Bottle", 20, color="blue")
OPTIONS = {
    "order": [
        order(1, "pending", "2026-02-20", "Denver", KEYBOARD, BOTTLE),
        order(2, "delivered", "2026-01-05", "New York", item("Desk Lamp", 45.5, color="white")),
        order(3, "pending", "2025-12-01", "Denver", item("Office Chair", 480), BOTTLE),
    ],
    "shirt": [
        shirt("v1", "blue", "M", 50.88),
        shirt("v2", "blue", "S", 53.43),
        shirt("v3", "red", "XL", 46.85),
    ],
    "gadget": [
        {"value": 71, "label": "Speaker", "price": 89, "waterproof": True, "storage": "1TB"},
        {"value": 72, "label": "Speaker", "price": 59, "waterproof": False, "storage": "512GB"},
        {"value": 73, "label": "Desk Fan", "price": 19, "waterproof": False, "storage": "8GB"},
    ],
}
OPTIONS["orders"] = OPTIONS["order"]
SHOP = Form(
    **{name: {"type": "choice", "options": "{t.x}", "many": name == "orders"} for name in OPTIONS}
)


def answer(slot, text):
    setting = Setting(NOW, asking=slot, options=OPTIONS)
    readings = SHOP.slots.read(text, [slot], setting)
    assert SHOP.slots.parse(slot, text, setting) == next(iter(readings), None)
    return SHOP.read(text, slot, options={slot: OPTIONS[slot]}).get(slot)


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        ("order", "the order with the keyboard", "o1"),
        ("order", "the one that has a lamp in it", "o2"),
        ("order", "the delivered one please", "o2"),
        ("order", "the pending one", either("o1", "o3")),
        ("order", "the pending one with the chair", "o3"),
        ("order", "my latest order", "o1"),
        ("order", "the most recent", "o1"),
        ("order", "the oldest one", "o3"),
        ("order", "the older pending order", "o3"),
        ("order", "the most expensive one", "o3"),
        ("order", "the second cheapest", "o1"),
        ("order", "the one from January", "o2"),
        ("order", "the one I placed on February 20", "o1"),
        ("order", "the one going to New York", "o2"),
        ("order", "the one without a bottle", "o2"),
        ("order", "the one with the bottle but not the chair", "o1"),
        ("order", "the one with the keyboard and the bottle", "o1"),
        ("order", "the one with the blue keyboard", INVALID),
        ("order", "the delivered one with the chair", INVALID),
        ("order", "the one with the wireless keyboard", either("o1")),
        ("order", "the one with the keyboard and the toaster", either("o1")),
        ("order", "the one with the toaster", None),
        ("order", "the keyboard one, because I changed my mind", "o1"),
        ("order", "the second one", "o2"),
        ("order", "my last order", either("o1", "o3")),
        ("order", "W2002", "o2"),
        ("order", "the one that hasn't been delivered", either("o1", "o3")),
        ("order", "the one that doesn't have a bottle", "o2"),
        ("order", "the one before January", "o3"),
        ("shirt", "the red one is too big", either("v3")),
        ("shirt", "the blue one, size M", "v1"),
        ("shirt", "blue, medium", "v1"),
        ("shirt", "the blue one", either("v1", "v2")),
        ("shirt", "the cheaper blue one", "v1"),
        ("shirt", "the cheaper one", either("v1", "v3")),
        ("shirt", "cheapest", "v3"),
        ("shirt", "the biggest", "v3"),
        ("shirt", "not the blue one", "v3"),
        ("shirt", "anything but red", either("v1", "v2")),
        ("shirt", "not the blue one, the red one", "v3"),
        ("shirt", "blue, no wait, red", "v3"),
        ("shirt", "the green one, size M", either("v1")),
        ("shirt", "red in size S", INVALID),
        ("shirt", "the $53.43 one", "v2"),
        ("shirt", "the one under $50", "v3"),
        ("shirt", "red or size S", either("v2", "v3")),
        ("gadget", "the cheaper speaker", 72),
        ("gadget", "the speaker", either(71, 72)),
        ("gadget", "the waterproof one", 71),
        ("gadget", "the speaker that isn't waterproof", 72),
        ("gadget", "the one with the most storage", 71),
        ("gadget", "512 GB", 72),
        ("gadget", "the loudest speaker", either(71, 72)),
        ("gadget", "the pink fan", either(73)),
        ("gadget", "the fan", 73),
        ("orders", "both pending orders", ["o1", "o3"]),
        ("orders", "the pending ones", ["o1", "o3"]),
        ("orders", "the one with the lamp and the one with the chair", ["o2", "o3"]),
        ("orders", "all except the delivered one", ["o1", "o3"]),
        ("orders", "the two oldest", ["o2", "o3"]),
        ("orders", "the pending one", either(["o1"], ["o3"])),
        ("orders", "both delivered orders", either(["o2"])),
    ],
)
def test_a_record_is_picked_by_its_fields(slot, text, value):
    assert answer(slot, text) == value


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("no, the order with the lamp", "o2"),
        ("sorry, I meant the delivered order", "o2"),
        ("the lamp was nice", None),
        ("no, the lamp", None),
        ("actually I want to order a lamp", None),
        ("my other order had a lamp", None),
    ],
)
def test_only_a_correction_that_names_the_slot_switches_a_record(text, value):
    read = SHOP.read(text, values={"order": "o1"}, options={"order": OPTIONS["order"]})
    assert read.get("order") == value


def test_part_of_a_label_in_passing_switches_nothing():
    options = {
        "order": [{"value": 1, "label": "W1: Kettle"}, {"value": 2, "label": "W2: Desk Lamp"}]
    }
    assert SHOP.read("it goes with my Desk Lamp", values={"order": 1}, options=options) == {}


@pytest.mark.parametrize(
    ("slot", "text", "value"),
    [
        ("order", "I want to cancel the order with the keyboard, it was a mistake", "o1"),
        ("order", "please cancel my latest order", "o1"),
        ("order", "where is my last order?", "o1"),
        ("order", "cancel order W2002", "o2"),
        ("order", "cancel the first order", None),
        ("order", "cancel my pending order", None),
        ("order", "send my order to New York", None),
        ("orders", "cancel both pending orders", ["o1", "o3"]),
        ("orders", "cancel all of them", None),
        ("shirt", "swap my red shirt for a blue one", "v3"),
    ],
)
def test_a_request_names_a_record_by_label_or_field_and_never_by_place(slot, text, value):
    found = SHOP.slots.requested(slot, text, Setting(NOW, options=OPTIONS))
    assert (found.value if isinstance(found, Found) else found) == value


def test_records_with_one_label_are_told_apart():
    setting = Setting(NOW, options=OPTIONS)
    labels = SHOP.slots.options("shirt", setting)
    assert list(labels) == [
        "T-Shirt (blue, size M, price 50.88)",
        "T-Shirt (blue, size S, price 53.43)",
        "T-Shirt (red, size XL, price 46.85)",
    ]
    for slot in ("shirt", "gadget"):
        for label, value in SHOP.slots.options(slot, setting).items():
            assert (SHOP.slots.show(slot, value, setting), answer(slot, label)) == (label, value)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("4", "Loft"),
        ("number 2 please", "Room 12"),
        ("no. 4", "Loft"),
        ("12", "Room 12"),
        ("2", either("Room 12", "Room 2")),
        ("room 2", "Room 2"),
        ("9", None),
    ],
)
def test_a_number_picks_from_a_numbered_list(text, value):
    form = Form(place={"type": "choice", "options": ["Attic", "Room 12", "Room 2", "Loft", "Den"]})
    assert "\n1. Attic\n2. Room 12\n" in form.slots.hint("place", Setting(NOW))
    assert form.answer(text) == value


def shop(tmp_path, count, ask="Which shirt?"):
    yaml = f"""
        name: shop
        slots:
          shirt: {{type: choice, options: "{{stock.shirts}}", ask: "{ask}"}}
        flows:
          buy:
            description: Buy a shirt
            examples: [I want to buy a shirt]
            states:
              LOAD: {{call: stock, on: {{ok: ASK}}}}
              ASK: {{collect: [shirt], next: DONE}}
              DONE: {{say: "You get {{shirt}}.", end: done}}
    """
    tools = f"""
        @tool
        def stock() -> dict:
            colors, sizes = "red blue green black white grey".split(), "S M L XL XXL".split()
            rows = [{{"color": color, "size": size}} for color in colors for size in sizes]
            shirts = [{{"value": f"sku{{n}}", "label": "Tee", **row}} for n, row in enumerate(rows)]
            return {{"shirts": shirts[:{count}]}}
    """
    return Agent.load(write_agent(tmp_path / "shop", yaml, tools))


def test_very_many_options_are_narrowed_and_then_numbered(tmp_path):
    agent = shop(tmp_path, 30)
    reply = talk(agent, "I want to buy a shirt")
    assert "30" in reply.text and "Which color" in reply.text and len(reply.choices) == 30
    reply = talk(agent, "blue")
    assert "\n2. Tee (blue, size M)\n" in reply.text and "red" not in reply.text
    assert "\n2. Tee (blue, size M)\n" in talk(agent, "9").text
    assert talk(agent, "2").text.startswith("You get Tee (blue, size M).")
    reply = talk(
        agent, "I want to buy a shirt", "not red", "green", "the largest", conversation="d"
    )
    assert reply.text.startswith("You get Tee (green, size XXL).")


def test_options_that_a_question_names_are_numbered_too(tmp_path):
    agent = shop(tmp_path, 5, ask="Which of these: {stock.shirts}?")
    assert "Which of these:\n1. Tee (size S)\n" in talk(agent, "I want to buy a shirt").text
    assert talk(agent, "number 3").text.startswith("You get Tee (size L).")
