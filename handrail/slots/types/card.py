"""The type `card`: number, expiry and security code together."""

import re
from dataclasses import dataclass

from handrail.slots.readings import Setting
from handrail.slots.types.base import SlotType
from handrail.slots.values import Json


@dataclass(frozen=True, repr=False)
class Card:
    """A payment card, as tools receive it. Printing one shows no digits."""

    number: str
    expiry: str
    code: str

    @property
    def last4(self) -> str:
        return self.number[-4:]

    def __repr__(self) -> str:
        return "Card([secret])"


def passes_luhn(digits: str) -> bool:
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value - 9 if value > 9 else value for value in doubled) % 10 == 0


class CardType(SlotType):
    def canonical(self, value: Json, setting: Setting) -> Json:
        if not isinstance(value, dict) or set(value) != {"number", "expiry", "code"}:
            raise ValueError("A card needs a number, an expiry and a code.")
        card = self.python(value)
        number = re.sub(r"[ -]", "", card.number)
        if not re.fullmatch(r"\d{13,19} \d\d/\d\d \d{3,4}", f"{number} {card.expiry} {card.code}"):
            raise ValueError("A card needs a number, an expiry as MM/YY and a code.")
        return {"number": number, "expiry": card.expiry, "code": card.code}

    def problem(self, value: Json, setting: Setting) -> str | None:
        card = self.python(value)
        month, year = map(int, card.expiry.split("/"))
        if not passes_luhn(card.number):
            return self.sentence("invalid_card_number")
        if not 1 <= month <= 12:
            return self.sentence("invalid_card_expiry")
        if (2000 + year, month) < (setting.now.year, setting.now.month):
            return self.sentence("invalid_card_expired")
        return None

    def python(self, value: Json) -> Card:
        parts = value if isinstance(value, dict) else {}
        return Card(str(parts["number"]), str(parts["expiry"]), str(parts["code"]))

    def hint(self, setting: Setting) -> str:
        return self.sentence("hint_card")

    def examples(self, setting: Setting) -> list[str]:
        # The numbers that payment processors publish for tests.
        numbers = ("4242 4242 4242 4242", "5555 5555 5555 4444", "4111 1111 1111 1111")
        return [f"{number} 12/{(setting.now.year + 2) % 100:02} 123" for number in numbers]
