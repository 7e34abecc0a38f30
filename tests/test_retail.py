"""The retail benchmark, on a shop of two products."""

import json
from copy import deepcopy

import pytest

from benchmarks.retail.backend import Shop
from benchmarks.retail.building import build
from benchmarks.retail.scripted import Customer
from benchmarks.retail.tasks import Action, Task, is_solved, load
from benchmarks.retail.views import one_line
from tests.support import ScriptedModel

HOME = {
    "address1": "1 Ash Road",
    "address2": "",
    "city": "Reno",
    "state": "NV",
    "country": "USA",
    "zip": "89501",
}
WORK = HOME | {"address1": "20 Mill Lane", "address2": "Suite 3", "zip": "89502"}
MUGS = {
    key: {"item_id": key, "options": {"colour": colour}, "price": price, "available": key != "m4"}
    for key, colour, price in [
        ("m1", "red", 10.0),
        ("m2", "blue", 12.5),
        ("m3", "gold", 90.0),
        ("m4", "green", 9.0),
    ]
}
LAMPS = {"l1": {"item_id": "l1", "options": {"finish": "brass"}, "price": 30.0, "available": True}}


def order(key, status, address=HOME):
    mug = {"name": "Mug", "product_id": "mug", **MUGS["m1"]}
    payment = {"transaction_type": "payment", "amount": 50.0, "payment_method_id": "card"}
    return {
        "order_id": key,
        "user_id": "ann",
        "status": status,
        "address": address,
        "items": [mug, dict(mug), {"name": "Lamp", "product_id": "lamp", **LAMPS["l1"]}],
        "fulfillments": [{"tracking_id": ["778899"]}] if status == "delivered" else [],
        "payment_history": [payment],
    }


DATABASE = {
    "products": {
        "mug": {"name": "Mug", "variants": MUGS},
        "lamp": {"name": "Lamp", "variants": LAMPS},
    },
    "users": {
        "ann": {
            "user_id": "ann",
            "name": {"first_name": "Ann", "last_name": "Lee"},
            "email": "ann@example.com",
            "address": HOME,
            "orders": ["#W101", "#W202"],
            "payment_methods": {
                "card": {
                    "id": "card",
                    "source": "credit_card",
                    "brand": "visa",
                    "last_four": "4242",
                },
                "gift": {"id": "gift", "source": "gift_card", "balance": 20.0},
                "pal": {"id": "pal", "source": "paypal"},
            },
        }
    },
    "orders": {"#W101": order("#W101", "pending"), "#W202": order("#W202", "delivered", WORK)},
}
PENDING, DELIVERED = {"order_id": "#W101"}, {"order_id": "#W202"}


def swap(*new, pay="gift"):
    return {"item_ids": ["m1"] * len(new), "new_item_ids": list(new), "payment_method_id": pay}


ALLOWED = [
    Action("cancel_pending_order", PENDING | {"reason": "ordered by mistake"}),
    Action("modify_pending_order_address", PENDING | WORK),
    Action("modify_pending_order_payment", PENDING | {"payment_method_id": "pal"}),
    Action("modify_pending_order_items", PENDING | swap("m2", "m3", pay="card")),
    Action("exchange_delivered_order_items", DELIVERED | swap("m2")),
    Action(
        "return_delivered_order_items",
        DELIVERED | {"item_ids": ["m1", "m1"], "payment_method_id": "gift"},
    ),
    Action("modify_user_address", {"user_id": "ann"} | WORK),
]
REFUSED = [
    (Action("cancel_pending_order", DELIVERED | {"reason": "no longer needed"}), "is delivered"),
    (Action("modify_pending_order_payment", PENDING | {"payment_method_id": "card"}), "already"),
    (Action("modify_pending_order_payment", PENDING | {"payment_method_id": "gift"}), "cover"),
    (Action("exchange_delivered_order_items", DELIVERED | swap("m3")), "cover"),
    (Action("modify_pending_order_items", PENDING | swap("m4")), "in stock"),
    (
        Action(
            "return_delivered_order_items",
            DELIVERED | {"item_ids": ["l1"], "payment_method_id": "pal"},
        ),
        "only refund",
    ),
]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retail")
    (folder / "policy.md").write_text("# Hours\n\nThe shop packs parcels on weekdays.\n")
    return folder


def played(action, data):
    task, shop = Task("1", (action,), {}), Shop(DATABASE)
    with build(shop, data) as agent:
        customer = Customer(task, Shop(DATABASE), agent)
        customer.talk()
    return task, shop, "\n".join(reply for _, reply in customer.transcript)


def said(data, *messages):
    shop = Shop(DATABASE)
    with build(shop, data) as agent:
        return shop, [agent.send("c", message) for message in messages][-1]


@pytest.mark.parametrize("action", ALLOWED, ids=lambda action: action.name)
def test_each_write_solves_its_task_and_leaves_the_database_alone(action, data):
    before = deepcopy(DATABASE)
    task, shop, transcript = played(action, data)
    assert is_solved(task, shop), transcript
    assert not is_solved(task, Shop(DATABASE))
    assert before == DATABASE


@pytest.mark.parametrize(("action", "why"), REFUSED)
def test_the_agent_refuses_what_the_shop_would_and_says_why(action, why, data):
    with pytest.raises(ValueError):
        getattr(Shop(DATABASE), action.name)(**action.arguments)
    _, shop, transcript = played(action, data)
    assert why in transcript
    assert "didn't go through" not in transcript
    assert not shop.changes()


def test_a_gift_card_pays_the_difference():
    shop = Shop(DATABASE)
    changed = shop.modify_pending_order_items(**PENDING, **swap("m2"))
    assert [item["price"] for item in changed["items"]] == [12.5, 10.0, 30.0]
    assert shop.get_user_details("ann")["payment_methods"]["gift"]["balance"] == 17.5


@pytest.mark.parametrize(
    ("question", "answer"),
    [("what is my tracking number?", "778899"), ("what is my gift card balance?", "$20.00")],
)
def test_only_a_known_customer_is_told(question, answer, data):
    assert answer in said(data, question, "ann@example.com")[1].text
    assert answer not in said(data, question, "bob@example.com")[1].text


def test_a_model_can_point_to_the_address_of_another_order(data):
    shop, words = Shop(DATABASE), "the one on my other order"
    command = {"do": "set", "name": "known_address", "value": one_line(WORK), "quote": words}
    request = "send #W101 somewhere else, I'm ann@example.com"
    opening = [
        {"do": "start", "name": "change_shipping_address"},
        {"do": "set", "name": "email", "value": "ann@example.com", "quote": "ann@example.com"},
        {"do": "set", "name": "orders", "value": "#W101", "quote": "#W101"},
    ]
    model = ScriptedModel(outputs=[{"commands": opening}, {"commands": [command]}], prompts=[])
    with build(shop, data, model) as agent:
        assert agent.send("c", request).asking == "address"
        agent.send("c", words)
        agent.send("c", "yes")
    assert shop.get_order_details("#W101")["address"] == WORK


def test_a_person_can_be_asked_for(data):
    shop, _ = said(data, "I want to talk to a person")
    assert shop.transferred


def test_reads_are_not_among_a_tasks_writes(tmp_path):
    actions = [{"name": "get_order_details", "arguments": PENDING}, vars(ALLOWED[0])]
    task = {"id": "7", "user_scenario": {"instructions": {}}}
    task["evaluation_criteria"] = {"actions": actions}
    (tmp_path / "tasks.json").write_text(json.dumps([task]))
    assert [each.writes for each in load(tmp_path)] == [[ALLOWED[0]]]
