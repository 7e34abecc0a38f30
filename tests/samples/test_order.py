import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from graphs.order.tools import pay, refund
from handrail import Agent, Card, Reply

CARD = "4242 4242 4242 4242, 12/34, 123"
DECLINED = "4000 0000 0000 0002, 12/34, 123"
FULL_STOCK = [(40,), (5,), (2,)]
STOCK = "SELECT stock FROM products ORDER BY name"


@pytest.fixture
def agent(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[Agent]:
    monkeypatch.setenv("HANDRAIL_HOME", str(tmp_path))
    monkeypatch.delenv("HANDRAIL_MODEL", raising=False)
    with Agent.load("order") as loaded:
        yield loaded


def talk(agent: Agent, *messages: str, conversation: str = "c1") -> Reply:
    return [agent.send(conversation, message) for message in messages][-1]


def rows(home: Path, query: str) -> list[Any]:
    with closing(sqlite3.connect(home / "order.sqlite")) as db:
        return db.execute(query).fetchall()


def test_an_order_is_checked_confirmed_paid_and_undone(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, "3 of product A and 1 of product B")
    assert (reply.state, [step.tool for step in reply.steps]) == ("order.CONFIRM", ["check_stock"])
    assert "$71.00" in talk(agent, "yes", CARD).text
    assert rows(tmp_path, "SELECT cents, card_ending, status FROM orders") == [
        (7100, "4242", "paid")
    ]
    assert rows(tmp_path, STOCK) == [(37,), (4,), (2,)]
    for file in filter(Path.is_file, tmp_path.iterdir()):
        assert b"4242424242424242" not in file.read_bytes().replace(b" ", b"")

    talk(agent, "undo that", "yes")
    assert rows(tmp_path, "SELECT status FROM orders") == [("refunded",)]
    assert rows(tmp_path, STOCK) == FULL_STOCK


def test_a_shortage_names_the_item_what_is_left_and_the_step(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, "3 of product A and 9 of product B")
    assert "stock check blocked" in reply.text
    assert "product B has 5 left" in reply.text
    assert talk(agent, CARD).state == "order.SHORT"
    assert rows(tmp_path, "SELECT * FROM orders") == []

    talk(agent, "yes", "yes", CARD)
    assert rows(tmp_path, STOCK) == [(37,), (0,), (2,)]


def test_a_change_at_payment_needs_a_new_stock_check(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, "2 fountain pens", "yes", "actually make it 30 fountain pens")
    assert (reply.state, [step.tool for step in reply.steps]) == ("order.SHORT", ["check_stock"])
    talk(agent, CARD)
    assert rows(tmp_path, "SELECT * FROM orders") == []


def test_the_last_items_go_to_whoever_pays_first(agent: Agent, tmp_path: Path) -> None:
    assert talk(agent, "2 of product C", "yes").asking == "card"
    talk(agent, "two desk lamps please", "yes", CARD, conversation="quicker")
    assert "product C has 0 left" in talk(agent, CARD).text
    assert rows(tmp_path, "SELECT product, quantity FROM lines") == [("product C", 2)]


def test_another_card_can_follow_a_declined_one(agent: Agent, tmp_path: Path) -> None:
    assert "declined" in talk(agent, "1 of product B", "yes", DECLINED).text
    talk(agent, "yes", CARD)
    assert rows(tmp_path, "SELECT card_ending FROM orders") == [("4242",)]


def test_the_third_declined_card_stops_the_order(agent: Agent, tmp_path: Path) -> None:
    reply = talk(agent, "1 of product B", *["yes", DECLINED] * 3)
    assert (reply.state, "third declined card" in reply.text) == (None, True)
    assert rows(tmp_path, STOCK) == FULL_STOCK


@pytest.mark.usefixtures("agent")
def test_paying_and_refunding_can_be_repeated(tmp_path: Path) -> None:
    card = Card("4242424242424242", "12/34", "123")
    first, second = (pay({"product C": 2}, card, "one-key") for _ in range(2))
    assert (second.name, second.fields) == ("paid", first.fields)
    assert rows(tmp_path, STOCK) == [(40,), (5,), (0,)]
    for _ in range(2):
        refund(first.fields["reference"])
    assert rows(tmp_path, STOCK) == FULL_STOCK
