"""What a caller may send: messages and ids, within their limits."""

import re
import unicodedata
from dataclasses import dataclass

from handrail.errors import InputError

MAX_ID_CHARACTERS = 256
MAX_MESSAGE_CHARACTERS = 20_000
_BINARY = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f\ud800-\udfff]|\ufffd{3}")


def identifier(what: str, value: object) -> str:
    if not isinstance(value, str) or not 0 < len(value) <= MAX_ID_CHARACTERS:
        raise InputError(f"`{what}` must be text of 1 to {MAX_ID_CHARACTERS} characters.")
    if not value.isprintable():
        raise InputError(f"`{what}` must not have control characters in it.")
    return value


def checked(text: object) -> str:
    if not isinstance(text, str):
        raise InputError(f"A message must be text, not {type(text).__name__}.")
    if len(text) > MAX_MESSAGE_CHARACTERS:
        raise InputError(
            f"The message is too long: {len(text):,} characters, and the limit is "
            f"{MAX_MESSAGE_CHARACTERS:,}."
        )
    if _BINARY.search(text):
        raise InputError("The message is binary data, not text.")
    if all(unicodedata.category(character)[0] in "CZ" for character in text):
        raise InputError("The message is empty.")
    return text


@dataclass(frozen=True, repr=False)
class Message:
    conversation: str
    text: str
    user: str | None = None
    message_id: str | None = None
    seen: str | None = None
    """The last words of the agent's that the customer was shown, where the caller knows them."""

    def __post_init__(self) -> None:
        checked(self.text)
        identifier("conversation", self.conversation)
        for what, value in (("user", self.user), ("message_id", self.message_id)):
            if value is not None:
                identifier(what, value)
