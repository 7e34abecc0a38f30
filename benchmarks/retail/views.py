"""The shop's records as options that a customer can tell apart and pick."""

from collections import Counter

from benchmarks.retail.backend import Record

PARTS = {
    "address1": "street",
    "address2": "unit",
    "city": "city",
    "state": "region",
    "country": "country",
    "zip": "postcode",
}


def dollars(amount: float) -> str:
    return f"${amount:,.2f}"


def one_line(address: Record) -> str:
    place = f"{address['state']} {address['zip']}"
    parts = (address["address1"], address["address2"], address["city"], place, address["country"])
    return ", ".join(filter(None, parts))


def _properties(item: Record) -> str:
    return ", ".join(f"{name} {value}" for name, value in item["options"].items())


def version(variant: Record) -> Record:
    label = f"{_properties(variant)}, {dollars(variant['price'])}"
    return {"value": variant["item_id"], "label": label, "price": variant["price"]}


def lines(order: Record) -> dict[str, Record]:
    """An order can hold one item twice, and each option needs a value of its own."""
    seen, found = Counter[str](), {}
    for item in order["items"]:
        key = item["item_id"]
        seen[key] += 1
        found[key if seen[key] == 1 else f"{key}-{seen[key]}"] = item
    return found


def line(key: str, item: Record) -> Record:
    label = f"{item['name']} ({_properties(item)}, {dollars(item['price'])})"
    return {"value": key, "label": label, "price": item["price"]}


def method(stored: Record) -> Record:
    kind = stored["source"].replace("_", " ")
    record = {"value": stored["id"], "kind": kind}
    if kind == "gift card":
        label = f"gift card ({dollars(stored['balance'])} left)"
        return record | {"label": label, "balance": stored["balance"]}
    if kind == "credit card":
        return record | {"label": f"{stored['brand']} credit card ending {stored['last_four']}"}
    return record | {"label": "PayPal account"}


def paid_with(order: Record) -> str:
    """After a change of payment that is the new method. A price difference does not count."""
    payments = [e for e in order["payment_history"] if e["transaction_type"] == "payment"]
    whole = [entry for entry in payments if entry["amount"] == payments[0]["amount"]]
    return str(whole[-1]["payment_method_id"])


def order(stored: Record, user: Record) -> Record:
    total = round(sum(item["price"] for item in stored["items"]), 2)
    names = ", ".join(item["name"] for item in stored["items"])
    payer = method(user["payment_methods"][paid_with(stored)])
    return {
        "value": stored["order_id"],
        "label": f"{stored['order_id']} ({stored['status']}: {names})",
        "number": stored["order_id"],
        "owner": stored["user_id"],
        "status": stored["status"],
        "total": total,
        "total_in_words": dollars(total),
        "paid_with": payer["value"],
        "paid_with_label": payer["label"],
        "ships_to": one_line(stored["address"]),
        "tracking": [code for each in stored["fulfillments"] for code in each["tracking_id"]],
        "items": [line(key, item) for key, item in lines(stored).items()],
    }


def order_in_words(shown: Record) -> str:
    tracking = f" Tracking number: {', '.join(shown['tracking'])}." if shown["tracking"] else ""
    head = (
        f"{shown['number']}, {shown['status']}: {shown['total_in_words']} on your "
        f"{shown['paid_with_label']}, to {shown['ships_to']}.{tracking}"
    )
    return "\n".join([head, *(f"- {item['label']}" for item in shown["items"])])


def addresses(user: Record, orders: list[Record]) -> list[Record]:
    found: dict[str, Record] = {}
    uses = [(user["address"], "your default")]
    uses += [(each["address"], f"on {each['order_id']}") for each in orders]
    for address, use in uses:
        text = one_line(address)
        found.setdefault(text, {"value": text, "address": address, "uses": []})["uses"].append(use)
    for each in orders:
        contents = found[one_line(each["address"])].setdefault("items_sent_there", [])
        contents += [item["name"] for item in each["items"]]
    return [r | {"label": f"{text} ({', '.join(r['uses'])})"} for text, r in found.items()]


def transaction_in_words(entry: Record, stored_method: Record) -> str:
    amount, label = dollars(entry["amount"]), method(stored_method)["label"]
    if entry["transaction_type"] == "payment":
        return f"{amount} is charged to your {label}."
    when = "now" if stored_method["source"] == "gift_card" else "within 5 to 7 business days"
    return f"{amount} goes back to your {label} {when}."
