"""The type `name`: a person's."""

import unicodedata

from handrail.slots.readings import Setting
from handrail.slots.types.text import Text
from handrail.slots.values import Json

_MOST_WORDS = 6


def is_written_like_a_name(text: str) -> bool:
    kinds = {unicodedata.category(c)[0] for c in text if c not in " .,'’-·・\u200c\u200d"}
    is_short = len(text.split()) <= _MOST_WORDS and len(text) <= 100
    return is_short and "L" in kinds and kinds <= {"L", "M"}


class Name(Text):
    def canonical(self, value: Json, setting: Setting) -> Json:
        name = " ".join(value.split()) if isinstance(value, str) else ""
        if not is_written_like_a_name(name):
            raise ValueError(f"{value!r} is not a name.")
        return name

    def describe(self, setting: Setting) -> str:
        return "person's name"

    def examples(self, setting: Setting) -> list[str]:
        return ["Ann Lee", "Raj Patel", "Mia Novak"]
