import sqlite3
from contextlib import closing

import pytest

from graphs.shop import tools
from handrail import Agent

SIGN_IN = ("maya@example.com", "246810")


@pytest.fixture
def talk(tmp_path, monkeypatch):
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    with Agent.load("shop", model="") as agent:
        yield lambda *messages, to="c": [agent.send(to, message) for message in messages][-1]


@pytest.fixture
def rows(tmp_path):
    def query(text):
        with closing(sqlite3.connect(tmp_path / "shop.sqlite")) as db:
            return db.execute(text).fetchall()

    return query


def test_an_exchange_reserves_stock_and_its_undo_frees_it(talk, rows):
    stock = "SELECT units FROM stock WHERE sku = 'shirt-blue-l'"
    talk("exchange the shirt for a blue one, size L", *SIGN_IN, "no", "yes")
    assert rows(stock) == [(0,)]
    talk("undo", "yes")
    assert (rows(stock), rows("SELECT * FROM claims")) == ([(1,)], [])


def test_an_item_is_refunded_once_whichever_conversation_asks(talk, rows):
    for name in ("one", "two"):
        talk("return the mug", *SIGN_IN, "store credit", to=name)
    talk("yes", to="one")
    assert "I've changed nothing" in talk("yes", to="two").text
    assert rows("SELECT refund_cents, refund_to FROM claims") == [(1600, "credit")]


def test_a_repeated_return_writes_once(talk, rows):
    first, again = (tools.start_return("7188", ["mug-green"], "credit", "key") for _ in range(2))
    assert repr(first) == repr(again)
    assert rows("SELECT count(*) FROM claims") == [(1,)]


def test_undo_puts_the_old_address_back(talk):
    talk("send the lamp to 12 Oak Ave, Austin TX 78701", *SIGN_IN, "yes")
    assert "12 Oak Ave" in talk("where is the lamp?").text
    assert "18 Alder Lane" in talk("undo", "yes", "where is the lamp?").text


def test_a_customer_sees_only_their_own_orders(talk):
    reply = talk("where is order 7188?", "theo@example.com", "135791")
    assert "7203" in reply.text and "7188" not in reply.text


@pytest.mark.parametrize(
    ("message", "item"), [("the order with the mug", "7188"), ("my latest order", "7306")]
)
def test_naming_an_order_answers_the_question_and_starts_no_tracking(talk, message, item):
    reply = talk("change my delivery address", *SIGN_IN, message)
    assert item in reply.text and "Back to" not in reply.text


@pytest.mark.parametrize(
    ("question", "answer"),
    [("what is your return policy?", "30 days"), ("do you ship to Canada?", "do not ship")],
)
def test_policy_questions_need_no_sign_in(talk, question, answer):
    assert answer in talk(question).text
