"""An outdoor shop's tools: pure functions over constant data. Prices are in US dollars."""

from typing import Literal

from handrail import Outcome, tool

PRODUCT_FIELDS = ("value", "label", "price", "colour", "size")
PRODUCTS = (
    ("p1", "Ridge backpack", 79, "green", "28 litres"),
    ("p2", "Summit backpack", 109, "black", "40 litres"),
    ("p3", "Metro backpack", 59, "grey", "18 litres"),
    ("p4", "Squall rain jacket", 120, "red", "M"),
    ("p5", "Harbor rain jacket", 125, "blue", "L"),
    ("p6", "Ember fleece", 48, "purple", "S"),
    ("p7", "Brook bottle", 22, "silver", "750 ml"),
    ("p8", "Pebble bottle", 18, "white", "500 ml"),
    ("p9", "Camp mug", 9, "orange", "350 ml"),
    ("p10", "Beacon headlamp", 35, "yellow", "one size"),
    ("p11", "Nook tent", 210, "green", "2 people"),
    ("p12", "Lodge tent", 340, "orange", "4 people"),
    ("p13", "Merino socks", 14, "grey", "one size"),
    ("p14", "Drift sleeping bag", 95, "blue", "regular"),
)
ORDER_FIELDS = ("value", "label", "placed", "status", "items", "total", "ships_to")
ORDERS = (
    ("A1041", "Order A1041", "2026-02-12", "backordered", "1 Lodge tent", 340, "Boston"),
    ("A1057", "Order A1057", "2026-02-20", "processing", "2 Squall rain jackets", 240, "Denver"),
    (
        "A1063",
        "Order A1063",
        "2026-02-25",
        "on hold",
        "1 Beacon headlamp, 1 pair of Merino socks",
        49,
        "Austin",
    ),
    (
        "A1078",
        "Order A1078",
        "2026-03-02",
        "packed",
        "1 Drift sleeping bag, 1 Camp mug",
        104,
        "Seattle",
    ),
    ("A1085", "Order A1085", "2026-03-03", "processing", "3 Brook bottles", 66, "Chicago"),
)


@tool(read_only=True)
def list_products() -> Outcome[Literal["ok"]]:
    """The products on sale."""
    return Outcome(
        "ok", products=[dict(zip(PRODUCT_FIELDS, row, strict=False)) for row in PRODUCTS]
    )


@tool(read_only=True)
def list_orders() -> Outcome[Literal["ok"]]:
    """The customer's open orders, oldest first."""
    return Outcome("ok", orders=[dict(zip(ORDER_FIELDS, row, strict=False)) for row in ORDERS])


@tool
def submit_cancellation(order: str, reason: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"CX-{order}")


@tool
def update_address(order: str, address: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"AD-{order}")


@tool
def place_order(product: str, quantity: int, extras: list[str]) -> Outcome[Literal["ok"]]:
    return Outcome("ok", reference=f"PO-{product.upper()}-{quantity}-{len(extras)}")
