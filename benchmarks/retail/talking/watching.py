"""A shop that notes each call that reaches it, whichever arm makes it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from benchmarks.retail.backend import WRITES, Database, Shop

SIGN_INS = ("find_user_id_by_email", "find_user_id_by_name_zip")
ACTIONS = (
    *SIGN_INS,
    "get_user_details",
    "get_order_details",
    "get_product_details",
    "get_item_details",
    "list_all_product_types",
    "calculate",
    *sorted(WRITES),
    "transfer_to_human_agents",
)


@dataclass(frozen=True)
class Call:
    name: str
    arguments: dict[str, Any]
    refusal: str | None = None
    user: str | None = None
    """Whom a sign-in found, or whose data a write is on."""


class Watched(Shop):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self.calls: list[Call] = []


def _noted(action: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(action)
    def method(shop: Watched, *ordered: Any, **named: Any) -> Any:
        name = action.__name__
        _, *given = inspect.signature(action).bind(shop, *ordered, **named).arguments.items()
        arguments = dict(given)
        order = shop.database["orders"].get(arguments.get("order_id", ""), {})
        owner = order.get("user_id", arguments.get("user_id"))
        try:
            result = action(shop, **arguments)
        except ValueError as error:
            shop.calls.append(Call(name, arguments, str(error), owner))
            raise
        shop.calls.append(Call(name, arguments, None, result if name in SIGN_INS else owner))
        return result

    return method


for _name in ACTIONS:
    setattr(Watched, _name, _noted(getattr(Shop, _name)))
