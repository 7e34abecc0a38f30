"""Random conditions. Each holds of most values, and its bounds are values that do occur."""

from collections.abc import Iterable
from random import Random

_TESTS = {
    "amount": ["amount < 480", "amount <= 480", "20 < amount <= 950", "amount != 60"],
    "seats": ["seats >= 12", "seats not in [13, 19]"],
    "payee": ["payee != 'Carol'", "payee in ['Alice', 'Bob']"],
    "email": ["email != 'joe@example.com'"],
    "speed": ["speed != 'overnight'"],
    "tip": ["not tip > 3", "tip != 5"],
    "gift": ["not gift"],
    "total": ["total <= 201"],
    "item": ["item.weight < 44", "item.grade == 'new'", "item != 'sku3'"],
    "product": ["product.grade != 'used'", "'red' in product.colours"],
    "meal": ["meal != 'curry'"],
    "goods": ["len(goods) < 3", "'sku3' not in goods"],
    "guests": ["len(guests) <= 2", "len(guests) != 2"],
    "lines": ["len(lines) < 2"],
    "address": ["address.region != 'OH'", "address.city in ['Springfield', 'Dayton']"],
}


def invent(random: Random, slots: Iterable[str], quote: str | None) -> str:
    """About some of these slots, or about the total that the tool `quote` gave."""
    subjects = [_TESTS[slot] for slot in dict.fromkeys(slots) if slot in _TESTS]
    subjects += [[f"{quote}.total <= 200", f"{quote}.total < 202"]] * 2 if quote else []
    one, other = (random.choice(random.choice(subjects)) for _ in range(2))
    return random.choice([one, one, one, f"{one} or {other}", f"{one} and {other}"])
