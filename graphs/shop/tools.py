"""Tansy & Wren's customers, stock and orders, in a small SQLite database in the home folder."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal
from zoneinfo import ZoneInfo

from handrail import Outcome, tool

Record = dict[str, Any]

ZONE, DESK_HOURS = ZoneInfo("America/New_York"), range(8, 20)
CLAIM = "UPDATE lines SET claim = ?, replacement = ? WHERE order_id = ? AND sku = ?"
TABLES = """
CREATE TABLE customers (email TEXT PRIMARY KEY, name TEXT, passcode TEXT);
CREATE TABLE stock (
    sku TEXT PRIMARY KEY, product TEXT, color TEXT, size TEXT, cents INT, units INT
);
CREATE TABLE orders (
    id TEXT PRIMARY KEY, email TEXT, status TEXT, days_since_order INT, days_since_delivery INT,
    paid_with TEXT, tracking TEXT, ship_to TEXT
);
CREATE TABLE lines (order_id TEXT, sku TEXT, claim TEXT, replacement TEXT);
CREATE TABLE claims (reference TEXT PRIMARY KEY, refund_cents INT, refund_to TEXT)
"""
MAYA, THEO = "maya@example.com", "theo@example.com"
HOME = json.dumps(
    {"street": "18 Alder Lane", "city": "Portland", "region": "OR", "postcode": "97205"}
)
FLAT = json.dumps({"street": "7 Mill Street", "city": "Dover", "region": "NH", "postcode": "03820"})
VISA = "Visa ending 4242"
# Orders have ages in place of dates, so that the sample's return window never closes.
ROWS: dict[str, list[tuple[object, ...]]] = {
    "customers": [(MAYA, "Maya", "246810"), (THEO, "Theo", "135791")],
    "stock": [
        ("shirt-white-s", "linen shirt", "white", "S", 4800, 6),
        ("shirt-white-m", "linen shirt", "white", "M", 4800, 6),
        ("shirt-white-l", "linen shirt", "white", "L", 4800, 0),
        ("shirt-blue-s", "linen shirt", "blue", "S", 4800, 6),
        ("shirt-blue-m", "linen shirt", "blue", "M", 4800, 6),
        ("shirt-blue-l", "linen shirt", "blue", "L", 4800, 1),
        ("keyboard-black", "keyboard", "black", None, 8900, 4),
        ("keyboard-cream", "keyboard", "cream", None, 8900, 4),
        ("keyboard-silver", "keyboard", "silver", None, 8900, 4),
        ("mug-green", "mug", "green", None, 1600, 9),
        ("mug-red", "mug", "red", None, 1600, 9),
        ("mug-yellow", "mug", "yellow", None, 1600, 9),
        ("espresso", "espresso machine", "steel", None, 42000, 2),
        ("backpack", "backpack", "olive", None, 7400, 5),
        ("lamp", "desk lamp", "brass", None, 6200, 5),
        ("blanket", "wool blanket", "gray", None, 9500, 5),
        ("kettle", "kettle", "copper", None, 5500, 5),
    ],
    "orders": [
        ("7306", MAYA, "processing", 0, None, VISA, None, HOME),
        ("7291", MAYA, "processing", 1, None, VISA, None, HOME),
        ("7254", MAYA, "shipped", 3, None, VISA, "TW48213US", HOME),
        ("7188", MAYA, "delivered", 9, 5, VISA, "TW47702US", HOME),
        ("7120", MAYA, "delivered", 16, 12, "PayPal account", "TW46950US", HOME),
        ("6845", MAYA, "delivered", 68, 64, VISA, "TW41377US", HOME),
        ("7203", THEO, "delivered", 7, 3, "Mastercard ending 4444", "TW47931US", FLAT),
    ],
    "lines": [
        (order, sku, None, None)
        for order, skus in {
            "7306": ["lamp"],
            "7291": ["blanket"],
            "7254": ["backpack"],
            "7188": ["shirt-white-s", "keyboard-black", "mug-green"],
            "7120": ["espresso"],
            "6845": ["kettle"],
            "7203": ["shirt-blue-m"],
        }.items()
        for sku in skus
    ],
}


@contextmanager
def _shop() -> Iterator[sqlite3.Connection]:
    home = Path(os.environ.get("HANDRAIL_HOME") or ".handrail").expanduser()
    home.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(home / "shop.sqlite", timeout=20)) as db, db:
        db.row_factory = sqlite3.Row
        db.execute("BEGIN IMMEDIATE")
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for table in TABLES.split(";"):
                db.execute(table)
            for table, rows in ROWS.items():
                db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        yield db


def _dollars(cents: int) -> Decimal:
    return Decimal(cents).scaleb(-2)


def _lines(db: sqlite3.Connection, order: str) -> list[sqlite3.Row]:
    query = "SELECT * FROM lines JOIN stock USING (sku) WHERE order_id = ? ORDER BY lines.rowid"
    return db.execute(query, (order,)).fetchall()


def _looks(row: sqlite3.Row) -> Record:
    return {name: row[name] for name in ("color", "size") if row[name]}


def _item(line: sqlite3.Row) -> Record:
    price = _dollars(line["cents"])
    return {"value": line["sku"], "label": line["product"], "price": price, **_looks(line)}


def _order(db: sqlite3.Connection, row: sqlite3.Row) -> Record:
    lines = _lines(db, row["id"])
    shown = ("status", "paid_with", "tracking", "days_since_delivery")
    return {
        "value": row["id"],
        "label": f"order {row['id']} ({', '.join(line['product'] for line in lines)})",
        "placed": (datetime.now(ZONE).date() - timedelta(row["days_since_order"])).isoformat(),
        "total": _dollars(sum(line["cents"] for line in lines)),
        "items": [_item(line) for line in lines],
        "ship_to": json.loads(row["ship_to"]),
        **{name: row[name] for name in shown},
    }


def _versions(db: sqlite3.Connection, line: sqlite3.Row) -> list[Record]:
    query = "SELECT * FROM stock WHERE product = ? AND sku != ? AND units > 0"
    return [
        {
            "value": row["sku"],
            "label": f"{row['color']} in size {row['size']}" if row["size"] else row["color"],
            **_looks(row),
        }
        for row in db.execute(query, (line["product"], line["sku"]))
    ]


@tool(read_only=True)
def check_passcode(email: str, passcode: str) -> Outcome[Literal["ok", "wrong"]]:
    with _shop() as db:
        query = "SELECT name FROM customers WHERE email = lower(?) AND passcode = ?"
        row = db.execute(query, (email, passcode)).fetchone()
    return Outcome("ok", name=row["name"]) if row else Outcome("wrong")


@tool(read_only=True)
def list_orders(email: str) -> Outcome[Literal["ok"]]:
    with _shop() as db:
        query = "SELECT * FROM orders WHERE email = lower(?) ORDER BY days_since_order"
        orders = [_order(db, row) for row in db.execute(query, (email,)).fetchall()]
    unshipped = [order for order in orders if order["status"] == "processing"]
    return Outcome("ok", orders=orders, unshipped=unshipped)


@tool(read_only=True)
def list_items(order: str) -> Outcome[Literal["ok", "none"]]:
    with _shop() as db:
        lines = [line for line in _lines(db, order) if not line["claim"]]
        exchangeable = [
            _item(line) | {"versions": versions}
            for line in lines
            if (versions := _versions(db, line))
        ]
    returnable = [_item(line) for line in lines]
    return Outcome("ok" if lines else "none", returnable=returnable, exchangeable=exchangeable)


@tool(idempotent=True)
def reinstate_order(open_order: str) -> Literal["ok"]:
    with _shop() as db:
        query = "UPDATE orders SET status = 'processing' WHERE id = ? AND status = 'cancelled'"
        db.execute(query, (open_order,))
    return "ok"


@tool(undo=reinstate_order, unchanged=["too_late"])
def cancel_order(open_order: str) -> Literal["ok", "too_late"]:
    with _shop() as db:
        query = "UPDATE orders SET status = 'cancelled' WHERE id = ? AND status = 'processing'"
        return "ok" if db.execute(query, (open_order,)).rowcount else "too_late"


@tool(read_only=True)
def check_address(address: dict[str, str]) -> Literal["served", "abroad"]:
    is_domestic = address.get("country", "US") in ("US", "USA", "United States")
    has_zip = re.fullmatch(r"\d{5}(-\d{4})?", address.get("postcode", ""))
    return "served" if is_domestic and has_zip else "abroad"


def _redirect(db: sqlite3.Connection, order: str, address: dict[str, str]) -> bool:
    query = "UPDATE orders SET ship_to = ? WHERE id = ? AND status = 'processing'"
    return bool(db.execute(query, (json.dumps(address), order)).rowcount)


@tool(idempotent=True)
def restore_address(order: str, previous: dict[str, str]) -> Literal["ok", "too_late"]:
    with _shop() as db:
        return "ok" if _redirect(db, order, previous) else "too_late"


@tool(undo=restore_address, unchanged=["too_late"])
def redirect_order(order: str, address: dict[str, str]) -> Outcome[Literal["ok", "too_late"]]:
    with _shop() as db:
        (previous,) = db.execute("SELECT ship_to FROM orders WHERE id = ?", (order,)).fetchone()
        if not _redirect(db, order, address):
            return Outcome("too_late")
    return Outcome("ok", previous=json.loads(previous))


def _cents(db: sqlite3.Connection, order: str, items: list[str]) -> int:
    return sum(line["cents"] for line in _lines(db, order) if line["sku"] in items)


def _are_free(db: sqlite3.Connection, order: str, items: list[str]) -> bool:
    """Another conversation may have sent them back since this one looked."""
    return {*items} <= {line["sku"] for line in _lines(db, order) if not line["claim"]}


def _is_claimed(db: sqlite3.Connection, reference: str) -> bool:
    return bool(db.execute("SELECT 1 FROM claims WHERE reference = ?", (reference,)).fetchone())


@tool(read_only=True)
def quote_return(order: str, items: list[str]) -> Outcome[Literal["ok"]]:
    with _shop() as db:
        return Outcome("ok", total=_dollars(_cents(db, order, items)))


@tool(idempotent=True)
def withdraw_claim(reference: str) -> Literal["ok"]:
    with _shop() as db:
        for query in (
            "UPDATE stock SET units = units + 1"
            " WHERE sku IN (SELECT replacement FROM lines WHERE claim = ?)",
            "UPDATE lines SET claim = NULL, replacement = NULL WHERE claim = ?",
            "DELETE FROM claims WHERE reference = ?",
        ):
            db.execute(query, (reference,))
    return "ok"


@tool(idempotent=True, undo=withdraw_claim, unchanged=["taken"])
def start_return(
    order: str, items: list[str], refund_to: str, idempotency_key: str
) -> Outcome[Literal["ok", "taken"]]:
    reference = f"R-{idempotency_key[:8].upper()}"
    with _shop() as db:
        if not _is_claimed(db, reference):
            if not _are_free(db, order, items):
                return Outcome("taken")
            claim = (reference, _cents(db, order, items), refund_to)
            db.execute("INSERT INTO claims VALUES (?, ?, ?)", claim)
            db.executemany(CLAIM, [(reference, None, order, item) for item in items])
    return Outcome("ok", reference=reference)


def once_each(swaps: list[dict[str, str]]) -> None:
    if len({swap["item"] for swap in swaps}) < len(swaps):
        raise ValueError("That item is already in this exchange.")


def _in_stock(db: sqlite3.Connection, swaps: list[dict[str, str]]) -> bool:
    stocked = {sku for (sku,) in db.execute("SELECT sku FROM stock WHERE units > 0")}
    return {swap["version"] for swap in swaps} <= stocked


@tool(read_only=True)
def check_stock(swaps: list[dict[str, str]]) -> Literal["in_stock", "sold_out"]:
    with _shop() as db:
        return "in_stock" if _in_stock(db, swaps) else "sold_out"


@tool(idempotent=True, undo=withdraw_claim, unchanged=["sold_out", "taken"])
def start_exchange(
    order: str, swaps: list[dict[str, str]], idempotency_key: str
) -> Outcome[Literal["ok", "sold_out", "taken"]]:
    reference = f"X-{idempotency_key[:8].upper()}"
    with _shop() as db:
        if not _is_claimed(db, reference):
            if not _are_free(db, order, [swap["item"] for swap in swaps]):
                return Outcome("taken")
            if not _in_stock(db, swaps):
                return Outcome("sold_out")
            db.execute("INSERT INTO claims VALUES (?, 0, NULL)", (reference,))
            for swap in swaps:
                db.execute(CLAIM, (reference, swap["version"], order, swap["item"]))
                db.execute("UPDATE stock SET units = units - 1 WHERE sku = ?", (swap["version"],))
    return Outcome("ok", reference=reference)


@tool(read_only=True)
def check_desk() -> Literal["open", "closed"]:
    return "open" if datetime.now(ZONE).hour in DESK_HOURS else "closed"
