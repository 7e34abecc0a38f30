"""What a caller has keyed in, as the text that the pending question takes."""

import re
from dataclasses import dataclass

_SHORTEST_CARD = 20
"""Thirteen digits, an expiry and a code."""


@dataclass(repr=False)
class Keypad:
    asked: str | None = None
    """The type of the slot that is being asked for."""
    keys: str = ""

    def press(self, key: str) -> None:
        """`*` is an amount's decimal point. Anywhere else it starts again."""
        starts_again = key == "*" and (self.asked != "money" or "*" in self.keys)
        self.keys = "" if starts_again else (self.keys + key).lstrip("#")

    @property
    def is_in_card(self) -> bool:
        """A card comes in one message, so a `#` after its number or its expiry ends nothing."""
        groups = re.findall(r"\d+", self.keys)
        is_short = len(groups) < 3 and len(groups[0] if groups else "") < _SHORTEST_CARD
        return self.asked == "card" and is_short

    @property
    def is_complete(self) -> bool:
        return self.keys.endswith("#") and not self.is_in_card

    def take(self) -> str:
        keys, self.keys = self.keys, ""
        digits = re.sub(r"\D", "", keys)
        match self.asked:
            case "money":
                return re.sub(r"^\.", "0.", keys.replace("#", "").replace("*", ".")).rstrip(".")
            case "card" if len(digits) >= _SHORTEST_CARD:
                groups = re.findall(r"\d+", keys)
                # American Express has a code of four digits.
                code = len(groups[2]) if len(groups) > 2 else 3 + digits.startswith(("34", "37"))
                number, expiry = digits[: -code - 4], digits[-code - 4 : -code]
                if len(groups) > 2:
                    number, expiry = groups[:2]
                return f"{number} {expiry[:2]}/{expiry[2:]} {digits[-code:]}"
            case "time" if len(digits) in (3, 4):
                return f"{digits[:-2]}:{digits[-2:]}"
            case "date" if len(digits) in (4, 6, 8):
                return "/".join(filter(None, (digits[:2], digits[2:4], digits[4:])))
        return digits
