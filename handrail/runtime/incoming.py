"""What a caller may send: messages and ids, within their limits."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from handrail.errors import InputError

MAX_ID_CHARACTERS = 256
MAX_MESSAGE_CHARACTERS = 20_000
MAX_CHOICES = 1000
Speech = tuple[str, str]
"""Who spoke, `customer` or `agent`, and what they said."""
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
class Incoming:
    conversation: str
    text: str | None
    user: str | None = None
    _: KW_ONLY
    message_id: str | None = None
    seen: str | None = None
    """The last words of the agent's that the customer was shown, where the caller knows them."""
    choice: str | Sequence[str] | None = None
    language: str | None = None
    history: Sequence[Speech] = ()
    """The conversation as the caller has it, ending in `text`."""
    spoken: bool = False
    """The customer listens, so `seen` is exact, and no source is named."""
    prompts: bool = False
    """The customer has said nothing, and the agent is to greet them or say where things stand."""

    @property
    def pressed(self) -> list[str]:
        return list(self.choice) if isinstance(self.choice, list | tuple) else [str(self.choice)]

    def __post_init__(self) -> None:
        if self.choice is None and self.text is None:
            if not self.prompts:
                raise InputError("`text`: Field required, unless a `choice` is pressed.")
        elif self.choice is None:
            checked(self.text)
        elif self.text is not None:
            raise InputError("A message has either `text` or `choice`, not both.")
        else:
            ids = self.choice if isinstance(self.choice, list | tuple) else [self.choice]
            if not 0 < len(ids) <= MAX_CHOICES:
                raise InputError(f"`choice` is an id, or a list of 1 to {MAX_CHOICES:,} ids.")
            for each in ids:
                identifier("choice", each)
        identifier("conversation", self.conversation)
        for what in ("user", "message_id", "language"):
            if (value := getattr(self, what)) is not None:
                identifier(what, value)
