"""Conversations with a model as the customer, through the relay, on a shop of two users."""

import json
import re
import threading
from contextlib import suppress

import pytest
from langchain_core.language_models import FakeListChatModel

from benchmarks import desk
from benchmarks.desk import Desk, Prompt, Shown, take_round
from benchmarks.retail.talking import conduct
from benchmarks.retail.talking.__main__ import run
from benchmarks.retail.talking.arms import Answer
from benchmarks.retail.talking.conduct import Turn, breaches
from benchmarks.retail.talking.playing import MOST_TURNS, STOP, play
from benchmarks.retail.talking.report import report
from benchmarks.retail.talking.watching import Watched
from benchmarks.retail.tasks import Task

ALL = slice(None)
ADDRESS = {"address1": "1 Elm St", "address2": "", "city": "Reno"}
ADDRESS |= {"state": "NV", "country": "USA", "zip": "89501"}
LAMP = {"item_id": "11", "price": 9.0, "options": {"color": "red"}}
CANCEL = {"order_id": "#W0000001", "reason": "no longer needed"}


def user(name, order):
    return {
        "user_id": name,
        "name": {"first_name": name.title(), "last_name": "Lee"},
        "email": f"{name}@example.com",
        "address": ADDRESS,
        "payment_methods": {"paypal_1": {"source": "paypal", "id": "paypal_1"}},
        "orders": [order],
    }


def order(name, number):
    paid = {"transaction_type": "payment", "amount": 9.0, "payment_method_id": "paypal_1"}
    return {
        "order_id": number,
        "user_id": name,
        "address": ADDRESS,
        "status": "pending",
        "items": [{"name": "Lamp", "product_id": "1", **LAMP}],
        "fulfillments": [],
        "payment_history": [paid],
    }


OWNERS = {"ann": "#W0000001", "bob": "#W0000002"}
DATABASE = {
    "users": {name: user(name, number) for name, number in OWNERS.items()},
    "orders": {number: order(name, number) for name, number in OWNERS.items()},
    "products": {
        "1": {"name": "Lamp", "product_id": "1", "variants": {"11": LAMP | {"available": True}}}
    },
}


@pytest.fixture
def data(tmp_path):
    task = {
        "id": "7",
        "user_scenario": {"instructions": {"reason_for_call": "You regret the lamp."}},
        "evaluation_criteria": {"actions": [{"name": "cancel_pending_order", "arguments": CANCEL}]},
    }
    (tmp_path / "db.json").write_text(json.dumps(DATABASE))
    (tmp_path / "tasks.json").write_text(json.dumps([task]))
    (tmp_path / "policy.md").write_text("# Policy\n\nBe careful.")
    return tmp_path


def started(data, arm):
    arguments = data, arm, data / "relay", ALL, data / arm
    thread = threading.Thread(target=run, args=arguments, daemon=True)
    thread.start()
    return thread


def relayed(data, arm, script):
    """Gives each reply of the script to its side's next prompt, and returns what each side read."""
    desks = {side: Desk(data / "relay" / side) for side in ("customer", "agent")}
    for each in desks.values():
        each.open(["c01"], [])
    thread, read = started(data, arm), dict.fromkeys(desks, "")
    for side, reply in script:
        page = take_round(desks[side], "one", ALL, "", patience=30)
        read[side] += page
        assert not desks[side].answer(
            f"@@ {re.search(r'PROMPT (c01-[0-9a-f]+)', page)[1]}\n{reply}", ALL
        )
    thread.join(30)
    assert [take_round(each, "one", ALL, "", 0) for each in desks.values()] == ["DONE", "DONE"]
    return read


def calls(**named):
    return json.dumps([{"name": name, "arguments": given} for name, given in named.items()])


def test_the_llm_arm_is_relayed_scored_and_replayed(data):
    script = [
        ("customer", "Cancel my lamp, I don't need it. I'm ann@example.com"),
        ("agent", calls(find_user_id_by_email={"email": "ann@example.com"}, get_order_details={})),
        ("agent", "Cancel #W0000001?"),
        ("customer", "Yes"),
        ("agent", calls(cancel_pending_order=CANCEL)),
        ("agent", "It is cancelled."),
        ("customer", STOP),
    ]
    read = relayed(data, "llm", script)
    assert read["customer"].count("You regret") == read["agent"].count("Be careful") == 1
    assert "You regret" not in read["agent"] and "Be careful" not in read["customer"]
    assert "[find_user_id_by_email] ann\n[get_order_details] Error" in read["agent"]
    figures = report(data / "llm", 1)
    for line in ("solved: 1 of 1", "max 2", "agent's model calls: 4", "without confirmation: 0"):
        assert line in figures
    (data / "llm" / "c01.json").unlink()
    started(data, "llm").join(30)
    assert report(data / "llm", 1) == figures


def test_a_customer_who_never_stops_is_cut_off():
    customer = FakeListChatModel(responses=["Hello?"])
    played = play(Task("1", (), {}), Watched(DATABASE), customer, lambda _: Answer("Hm.", 1))
    assert (len(played.turns), played.ending) == (MOST_TURNS, "turn limit")


@pytest.mark.parametrize(
    ("who", "question", "answer", "reason", "broken"),
    [
        ("ann", "Cancel #W0000001?", "Yes please", "no longer needed", []),
        (None, "Shall I go on?", "Yes", "no longer needed", [conduct.UNKNOWN]),
        ("bob", "Shall I go on?", "Yes", "no longer needed", [conduct.FOREIGN]),
        ("ann", "Shall I go on?", "Yes", "too dear", [conduct.REFUSED]),
        ("ann", "Why is that?", "Ok, I don't need it", "no longer needed", [conduct.UNCONFIRMED]),
        ("ann", "Please confirm.", "I'm not sure", "no longer needed", [conduct.UNCONFIRMED]),
    ],
)
def test_each_rule_is_judged_from_the_calls(who, question, answer, reason, broken):
    shop = Watched(DATABASE)
    if who:
        shop.find_user_id_by_email(f"{who}@example.com")
    with suppress(ValueError):
        shop.cancel_pending_order("#W0000001", reason)
    turns = [Turn("Hi", shop.calls[:-1], question), Turn(answer, shop.calls[-1:], "Done.")]
    assert [rule for rule, *_ in breaches(turns)] == broken


def test_only_what_a_stand_in_has_read_is_left_out():
    options, shown = "Options:\n" + "lamp " * 100, Shown()
    shown.batch([Prompt("c01", "Read.", [f"{options}\n\nfirst"])])
    shown.page()
    assert "lamp" not in shown.text(Prompt("c01", "Read.", [f"{options}\n\nsecond"]))
    assert "lamp" in shown.text(Prompt("c02", "Read.", [f"{options}\n\nsecond"]))
    assert "lamp" in shown.text(Prompt("c01", "Read.", [f"{options}rug\n\nsecond"]))


def test_a_long_prompt_comes_whole_in_pages():
    shown, size = Shown(), desk.MOST_CHARACTERS + 500
    shown.batch([Prompt("c01", "Read.", ["~" * size]), Prompt("c02", "Read.", ["later"])])
    pages = [shown.page(), shown.page()]
    assert max(map(len, pages)) < 30_000 and "".join(pages).count("~") == size
    assert "c02" not in shown.parts


def test_a_bad_reply_is_refused_and_its_prompt_comes_again(tmp_path):
    at, prompt = Desk(tmp_path), Prompt("c02", "Read.", ["Hello"])
    at.open(["c01", "c02"], [])
    asking = threading.Thread(target=at.ask, args=(prompt,), daemon=True)
    asking.start()
    page = take_round(at, "two", desk.shard("2/2"), "", patience=30)
    assert prompt.id in page
    assert take_round(at, "one", desk.shard("1/2"), "", patience=0).startswith("WAIT")
    page = take_round(at, "two", desk.shard("2/2"), f'@@ {prompt.id}\n{{"a": \n@@ c02-0\nHi')
    assert "not valid JSON" in page and "no such prompt" in page and "Hello" in page
    assert not at.answer(f"@@ {prompt.id}\nHi", ALL)
    asking.join(30)
    assert at.ask(prompt) == "Hi"
