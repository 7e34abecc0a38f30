"""The exceptions that Handrail raises. Each message names the cause and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches


class HandrailError(Exception):
    """The base of every error that a caller is expected to handle."""


class DefinitionError(HandrailError):
    """An agent's definition is wrong."""


class InputError(HandrailError):
    """A message, event or argument was refused. The conversation is as it was."""


class NoConversationError(InputError):
    def __init__(self, conversation: str) -> None:
        super().__init__(f"There is no conversation {conversation!r}.")


class StoreError(HandrailError):
    """The store cannot be read or written. Nothing that was acknowledged is lost."""


def suggest(name: object, valid: Iterable[str]) -> str:
    """A sentence that offers the nearest valid name, or else lists the valid ones."""
    names = {option.casefold(): option for option in valid}
    if close := get_close_matches(str(name).casefold(), names, n=1, cutoff=0.55):
        return f"Did you mean {names[close[0]]!r}?"
    if not names:
        return "There are none."
    listed = sorted(names.values())
    return f"Use one of: {', '.join(listed[:20])}{', …' if len(listed) > 20 else ''}."
