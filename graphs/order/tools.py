"""Fernhill Supply's stock and orders, in a small SQLite database in the home folder."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Literal

from handrail import Card, Outcome, tool

TABLES = (
    "CREATE TABLE products (name TEXT PRIMARY KEY, cents INTEGER, stock INTEGER)",
    """CREATE TABLE orders (
        reference TEXT PRIMARY KEY, cents INTEGER, card_ending TEXT, status TEXT
    )""",
    "CREATE TABLE lines (reference TEXT, product TEXT, quantity INTEGER)",
)
PRODUCTS = (("product A", 1_200, 40), ("product B", 3_500, 5), ("product C", 4_950, 2))
DECLINED_CARDS = ("0002", "9995")


@contextmanager
def _shop() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "order.sqlite", timeout=20)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in TABLES:
                db.execute(table)
            db.executemany("INSERT INTO products VALUES (?, ?, ?)", PRODUCTS)
        yield db


def _available(db: sqlite3.Connection, items: dict[str, int]) -> dict[str, int]:
    stock = dict(db.execute("SELECT name, stock FROM products"))
    return {name: min(wanted, stock[name]) for name, wanted in items.items() if stock.get(name)}


def _cents(db: sqlite3.Connection, items: dict[str, int]) -> int:
    prices: dict[str, int] = dict(db.execute("SELECT name, cents FROM products"))
    return sum(prices[name] * quantity for name, quantity in items.items())


@tool(read_only=True)
def check_stock(items: dict[str, int]) -> Outcome[Literal["in_stock", "short", "sold_out"]]:
    with _shop() as db:
        available = _available(db, items)
        if available == items:
            return Outcome("in_stock", total=Decimal(_cents(db, items)).scaleb(-2))
    shortage = "; ".join(
        f"{name} has {left} left, and you asked for {wanted}"
        for name, wanted in items.items()
        if (left := available.get(name, 0)) < wanted
    )
    return Outcome("short" if available else "sold_out", shortage=shortage, available=available)


@tool(idempotent=True)
def refund(reference: str) -> Literal["ok"]:
    with _shop() as db:
        query = "UPDATE orders SET status = 'refunded' WHERE reference = ? AND status = 'paid'"
        if db.execute(query, (reference,)).rowcount:
            lines = db.execute(
                "SELECT quantity, product FROM lines WHERE reference = ?", (reference,)
            ).fetchall()
            db.executemany("UPDATE products SET stock = stock + ? WHERE name = ?", lines)
    return "ok"


@tool(idempotent=True, undo=refund, unchanged=["declined", "short"])
def pay(
    items: dict[str, int], card: Card, idempotency_key: str
) -> Outcome[Literal["paid", "declined", "short"]]:
    reference = f"FS-{idempotency_key[:10].upper()}"
    with _shop() as db:
        cents = _cents(db, items)
        if not db.execute("SELECT 1 FROM orders WHERE reference = ?", (reference,)).fetchone():
            # Another conversation may have bought the stock since this one checked.
            if _available(db, items) != items:
                return Outcome("short")
            if card.last4 in DECLINED_CARDS:
                return Outcome("declined")
            order = (reference, cents, card.last4)
            db.execute("INSERT INTO orders VALUES (?, ?, ?, 'paid')", order)
            for name, quantity in items.items():
                db.execute("INSERT INTO lines VALUES (?, ?, ?)", (reference, name, quantity))
                db.execute("UPDATE products SET stock = stock - ? WHERE name = ?", (quantity, name))
    return Outcome("paid", reference=reference, total=Decimal(cents).scaleb(-2))
