"""The shop's own system: the actions that the tasks name, over a private copy of the database."""

import ast
import operator
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from typing import Any

Record = dict[str, Any]
Database = dict[str, dict[str, Record]]

REASONS = ("no longer needed", "ordered by mistake")
WRITES = frozenset(
    {
        "cancel_pending_order",
        "exchange_delivered_order_items",
        "modify_pending_order_address",
        "modify_pending_order_items",
        "modify_pending_order_payment",
        "modify_user_address",
        "return_delivered_order_items",
    }
)
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}


class Shop:
    """Never changes `database`: a record is copied on first use. A refusal writes nothing."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.transferred = False
        self._copies: dict[tuple[str, str], Record] = {}

    def changes(self) -> dict[tuple[str, str], Record]:
        """The records that now differ from the database, by table and key."""
        return {
            (table, key): record
            for (table, key), record in self._copies.items()
            if record != self.database[table][key]
        }

    def find_user_id_by_email(self, email: str) -> str:
        for user_id, user in self.database["users"].items():
            if user["email"].lower() == email.lower():
                return user_id
        raise ValueError("No user has that email.")

    def find_user_id_by_name_zip(self, first_name: str, last_name: str, zip: str) -> str:
        wanted = (first_name.lower(), last_name.lower(), zip)
        for user_id, stored in self.database["users"].items():
            user = self._copies.get(("users", user_id), stored)
            name = user["name"]
            if (
                name["first_name"].lower(),
                name["last_name"].lower(),
                user["address"]["zip"],
            ) == wanted:
                return user_id
        raise ValueError("No user has that name and zip code.")

    def get_user_details(self, user_id: str) -> Record:
        return deepcopy(self._record("users", user_id))

    def get_order_details(self, order_id: str) -> Record:
        return deepcopy(self._record("orders", order_id))

    def get_product_details(self, product_id: str) -> Record:
        return deepcopy(self._record("products", product_id))

    def get_item_details(self, item_id: str) -> Record:
        for product in self.database["products"].values():
            if item_id in product["variants"]:
                return deepcopy(dict(product["variants"][item_id]))
        raise ValueError(f"There is no item {item_id}.")

    def list_all_product_types(self) -> dict[str, str]:
        return dict(sorted((p["name"], key) for key, p in self.database["products"].items()))

    def calculate(self, expression: str) -> str:
        try:
            return str(round(_worked_out(ast.parse(expression.strip(), mode="eval").body), 2))
        except (SyntaxError, ZeroDivisionError) as error:
            raise ValueError(f"That cannot be worked out: {error}") from error

    def transfer_to_human_agents(self, summary: str) -> str:
        self.transferred = True
        return "Transferred."

    def cancel_pending_order(self, order_id: str, reason: str) -> Record:
        order = self._order(order_id, "pending")
        if reason not in REASONS:
            raise ValueError(f"The reason must be one of: {', '.join(REASONS)}.")
        held: dict[str, float] = {}
        for entry in order["payment_history"]:
            sign = 1 if entry["transaction_type"] == "payment" else -1
            key = entry["payment_method_id"]
            held[key] = round(held.get(key, 0) + sign * entry["amount"], 2)
        for key, amount in held.items():
            if amount:
                self._charge(order, key, -amount)
        order.update(status="cancelled", cancel_reason=reason)
        return deepcopy(order)

    def modify_pending_order_address(
        self,
        order_id: str,
        address1: str,
        address2: str,
        city: str,
        state: str,
        country: str,
        zip: str,
    ) -> Record:
        order = self._order(order_id, "pending", "pending (item modified)")
        order["address"] = {
            "address1": address1,
            "address2": address2,
            "city": city,
            "state": state,
            "country": country,
            "zip": zip,
        }
        return deepcopy(order)

    def modify_user_address(
        self,
        user_id: str,
        address1: str,
        address2: str,
        city: str,
        state: str,
        country: str,
        zip: str,
    ) -> Record:
        user = self._record("users", user_id)
        user["address"] = {
            "address1": address1,
            "address2": address2,
            "city": city,
            "state": state,
            "country": country,
            "zip": zip,
        }
        return deepcopy(user)

    def modify_pending_order_payment(self, order_id: str, payment_method_id: str) -> Record:
        order = self._order(order_id, "pending", "pending (item modified)")
        paid, *others = order["payment_history"]
        if others:
            raise ValueError("The order has more than one payment.")
        if paid["payment_method_id"] == payment_method_id:
            raise ValueError("The order is already paid that way.")
        self._method(order, payment_method_id, covering=paid["amount"])
        self._charge(order, payment_method_id, paid["amount"])
        self._charge(order, paid["payment_method_id"], -paid["amount"])
        return deepcopy(order)

    def modify_pending_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Record:
        order = self._order(order_id, "pending")
        if any(old == new for old, new in zip(item_ids, new_item_ids, strict=False)):
            raise ValueError("A new item must differ from the one that it replaces.")
        swaps, difference = self._swaps(order, item_ids, new_item_ids)
        self._method(order, payment_method_id, covering=difference)
        self._charge(order, payment_method_id, difference)
        for item, variant in swaps:
            item.update({key: variant[key] for key in ("item_id", "price", "options")})
        order["status"] = "pending (item modified)"
        return deepcopy(order)

    def exchange_delivered_order_items(
        self, order_id: str, item_ids: list[str], new_item_ids: list[str], payment_method_id: str
    ) -> Record:
        order = self._order(order_id, "delivered")
        _, difference = self._swaps(order, item_ids, new_item_ids)
        self._method(order, payment_method_id, covering=difference)
        order.update(
            status="exchange requested",
            exchange_items=sorted(item_ids),
            exchange_new_items=sorted(new_item_ids),
            exchange_payment_method_id=payment_method_id,
            exchange_price_difference=difference,
        )
        return deepcopy(order)

    def return_delivered_order_items(
        self, order_id: str, item_ids: list[str], payment_method_id: str
    ) -> Record:
        order = self._order(order_id, "delivered")
        is_gift_card = self._method(order, payment_method_id)["source"] == "gift_card"
        if (
            not is_gift_card
            and payment_method_id != order["payment_history"][0]["payment_method_id"]
        ):
            raise ValueError("A refund goes to the method that paid, or to a gift card.")
        _check_items(order, item_ids)
        order.update(
            status="return requested",
            return_items=sorted(item_ids),
            return_payment_method_id=payment_method_id,
        )
        return deepcopy(order)

    def _record(self, table: str, key: str) -> Record:
        if key not in self.database[table]:
            raise ValueError(f"There is no {key} among the {table}.")
        if (table, key) not in self._copies:
            self._copies[table, key] = deepcopy(self.database[table][key])
        return self._copies[table, key]

    def _order(self, order_id: str, *statuses: str) -> Record:
        order = self._record("orders", order_id)
        if order["status"] not in statuses:
            raise ValueError(f"The order is {order['status']}, not {statuses[0]}.")
        return order

    def _method(self, order: Record, key: str, covering: float = 0) -> Record:
        method: Record | None = self._record("users", order["user_id"])["payment_methods"].get(key)
        if method is None:
            raise ValueError(f"The user has no payment method {key}.")
        if method["source"] == "gift_card" and method["balance"] < covering:
            raise ValueError("The gift card's balance is too low.")
        return method

    def _charge(self, order: Record, key: str, amount: float) -> None:
        """A negative amount is a refund."""
        method = self._method(order, key)
        if method["source"] == "gift_card":
            method["balance"] = round(method["balance"] - amount, 2)
        kind = "payment" if amount > 0 else "refund"
        order["payment_history"].append(
            {"transaction_type": kind, "amount": abs(amount), "payment_method_id": key}
        )

    def _swaps(
        self, order: Record, item_ids: list[str], new_item_ids: list[str]
    ) -> tuple[list[tuple[Record, Record]], float]:
        """Each line of the order with the variant that replaces it, and how much more they cost."""
        _check_items(order, item_ids)
        if len(item_ids) != len(new_item_ids):
            raise ValueError("Each item needs one new item.")
        left, swaps = list(order["items"]), []
        for old, new in zip(item_ids, new_item_ids, strict=True):
            item = left.pop([line["item_id"] for line in left].index(old))
            variant = self._record("products", item["product_id"])["variants"].get(new)
            if variant is None or not variant["available"]:
                raise ValueError(f"{new} is not an available {item['name']}.")
            swaps.append((item, variant))
        return swaps, round(sum(variant["price"] - item["price"] for item, variant in swaps), 2)


def _check_items(order: Record, item_ids: list[str]) -> None:
    if not item_ids:
        raise ValueError("No item was given.")
    if missing := Counter(item_ids) - Counter(item["item_id"] for item in order["items"]):
        raise ValueError(f"The order lacks {', '.join(missing)}.")


def _worked_out(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_worked_out(operand))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in OPERATORS:
            return OPERATORS[type(sign)](_worked_out(left), _worked_out(right))
    raise ValueError("Only numbers, brackets and + - * / are allowed.")
