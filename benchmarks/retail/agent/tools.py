"""The agent's tools. They report and act; agent.yaml decides what is allowed."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from benchmarks.retail import views
from benchmarks.retail.backend import Record, Shop
from benchmarks.retail.tasks import database
from handrail import Outcome, tool

Found = Outcome[Literal["found", "missing"]]
Written = Outcome[Literal["ok", "refused"]]
Changes = list[dict[str, str]]

_HOME = {"", "us", "usa", "unitedstates", "unitedstatesofamerica", "america"}


def each_item_once(changes: Changes) -> None:
    items = [change["item"] for change in changes]
    if len(set(items)) < len(items):
        raise ValueError("That item is already on the list.")


def shippable(address: dict[str, str]) -> dict[str, str]:
    """Spells the state and the country as the shop does."""
    if len(address.get("region", "")) != 2:
        raise ValueError("I need the whole address with its state as two letters, such as TX.")
    country = address.get("country", "")
    is_home = "".join(filter(str.isalpha, country.lower())) in _HOME
    return address | {"region": address["region"].upper(), "country": "USA" if is_home else country}


def _for_shop(address: dict[str, str]) -> dict[str, str]:
    return {name: address.get(part, "") for name, part in views.PARTS.items()}


def _found(find: Callable[..., str], *known: str) -> Found:
    try:
        return Outcome("found", customer=find(*known))
    except ValueError:
        return Outcome("missing")


class Desk:
    def __init__(self, shop: Shop) -> None:
        self.shop = shop

    def code(self) -> dict[str, Any]:
        reads: list[Callable[..., Any]] = [
            self.find_by_email,
            self.find_by_name,
            self.get_profile,
            self.list_orders,
            self.list_addresses,
            self.list_products,
            self.get_product,
            self.list_versions,
            self.quote,
            self.price_return,
        ]
        writes: list[Callable[..., Any]] = [
            self.cancel_order,
            self.change_order_address,
            self.change_payment,
            self.change_items,
            self.exchange_items,
            self.return_items,
            self.change_default_address,
        ]
        return {
            **{read.__name__: tool(read_only=True)(read) for read in reads},
            **{write.__name__: tool(unchanged=["refused"])(write) for write in writes},
            "transfer": tool(idempotent=True)(self.transfer),
            "each_item_once": each_item_once,
            "shippable": shippable,
        }

    def find_by_email(self, email: str) -> Found:
        return _found(self.shop.find_user_id_by_email, email)

    def find_by_name(self, first_name: str, last_name: str, zip: str) -> Found:
        return _found(self.shop.find_user_id_by_name_zip, first_name, last_name, zip)

    def get_profile(self, customer: str) -> Record:
        user = self.shop.get_user_details(customer)
        methods = [views.method(each) for each in user["payment_methods"].values()]
        words = (
            f"{user['name']['first_name']} {user['name']['last_name']}, {user['email']}. "
            f"Default address: {views.one_line(user['address'])}. "
            f"Payment methods: {'; '.join(each['label'] for each in methods)}."
        )
        return {"payment_methods": methods, "in_words": words}

    def list_orders(self, customer: str) -> Record:
        user = self.shop.get_user_details(customer)
        orders = [views.order(self.shop.get_order_details(key), user) for key in user["orders"]]
        return {"orders": orders, "in_words": "\n".join(map(views.order_in_words, orders))}

    def list_addresses(self, customer: str) -> Record:
        user = self.shop.get_user_details(customer)
        orders = [self.shop.get_order_details(key) for key in user["orders"]]
        return {"addresses": views.addresses(user, orders)}

    def list_products(self) -> Record:
        names = self.shop.list_all_product_types()
        return {"products": [{"value": key, "label": name} for name, key in names.items()]}

    def get_product(self, product: str) -> Record:
        in_stock = self._in_stock(product)
        return {
            "version_count": len(self.shop.get_product_details(product)["variants"]),
            "in_stock_count": len(in_stock),
            "in_words": "\n".join(f"- {each['label']}" for each in in_stock),
        }

    def list_versions(self, order: str) -> Record:
        items = []
        for key, item in self._lines(order).items():
            others = [
                v for v in self._in_stock(item["product_id"]) if v["value"] != item["item_id"]
            ]
            items.append(views.line(key, item) | {"in_stock": others})
        return {"items": items}

    def quote(self, order: str, changes: Changes) -> Record:
        lines = self._lines(order)
        pairs = [(lines[c["item"]], self.shop.get_item_details(c["variant"])) for c in changes]
        difference = round(sum(new["price"] - old["price"] for old, new in pairs), 2)
        amount = views.dollars(abs(difference))
        return {
            "difference": difference,
            "in_words": f"You pay {amount} more." if difference > 0 else f"You get {amount} back.",
            "all_in_stock": all(new["available"] for _, new in pairs),
            "all_different": all(new["item_id"] != old["item_id"] for old, new in pairs),
            "all_same_product": all(
                new["item_id"] in self.shop.get_product_details(old["product_id"])["variants"]
                for old, new in pairs
            ),
        }

    def price_return(self, order: str, returned: list[str]) -> Record:
        lines = self._lines(order)
        return {"in_words": views.dollars(sum(lines[key]["price"] for key in returned))}

    def cancel_order(self, order: str, reason: str) -> Written:
        return self._write(self.shop.cancel_pending_order, order, reason)

    def change_order_address(self, order: str, destination: dict[str, str]) -> Written:
        return self._write(self.shop.modify_pending_order_address, order, **_for_shop(destination))

    def change_payment(self, order: str, payment: str) -> Written:
        return self._write(self.shop.modify_pending_order_payment, order, payment)

    def change_items(self, order: str, changes: Changes, payment: str) -> Written:
        old, new = self._swapped(order, changes)
        return self._write(self.shop.modify_pending_order_items, order, old, new, payment)

    def exchange_items(self, order: str, changes: Changes, payment: str) -> Written:
        old, new = self._swapped(order, changes)
        return self._write(self.shop.exchange_delivered_order_items, order, old, new, payment)

    def return_items(self, order: str, returned: list[str], payment: str) -> Written:
        items = self._item_ids(order, returned)
        return self._write(self.shop.return_delivered_order_items, order, items, payment)

    def change_default_address(self, customer: str, destination: dict[str, str]) -> Written:
        try:
            self.shop.modify_user_address(customer, **_for_shop(destination))
        except ValueError as error:
            return Outcome("refused", why=str(error))
        return Outcome("ok")

    def transfer(self) -> None:
        self.shop.transfer_to_human_agents("The agent cannot do what the customer needs.")

    def _lines(self, order: str) -> dict[str, Record]:
        return views.lines(self.shop.get_order_details(order))

    def _item_ids(self, order: str, keys: list[str]) -> list[str]:
        lines = self._lines(order)
        return [lines[key]["item_id"] for key in keys]

    def _swapped(self, order: str, changes: Changes) -> tuple[list[str], list[str]]:
        return self._item_ids(order, [c["item"] for c in changes]), [c["variant"] for c in changes]

    def _in_stock(self, product: str) -> list[Record]:
        variants = self.shop.get_product_details(product)["variants"].values()
        cheapest_first = sorted(variants, key=lambda variant: variant["price"])
        return [views.version(variant) for variant in cheapest_first if variant["available"]]

    def _write(
        self, action: Callable[..., Record], order: str, *more: Any, **named: str
    ) -> Written:
        """Words the money that moved."""
        earlier = len(self.shop.get_order_details(order)["payment_history"])
        try:
            changed = action(order, *more, **named)
        except ValueError as error:
            return Outcome("refused", why=str(error))
        methods = self.shop.get_user_details(changed["user_id"])["payment_methods"]
        moved = [
            views.transaction_in_words(entry, methods[entry["payment_method_id"]])
            for entry in changed["payment_history"][earlier:]
        ]
        return Outcome("ok", status=changed["status"], in_words=" ".join(moved))


# For `handrail check`, which needs no data, and `handrail chat`, which needs RETAIL_DATA.
_data = os.environ.get("RETAIL_DATA")
_EMPTY: dict[str, dict[str, Record]] = {"users": {}, "orders": {}, "products": {}}
globals().update(Desk(Shop(database(Path(_data)) if _data else _EMPTY)).code())
