"""Finds a secret in bytes, however it is spelled."""

import re

WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_FRAMING = re.compile(
    rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|Content-Length: \d+|length=\d+"
)
_LONG = 8


def spelled(digits: str) -> str:
    return " ".join(WORDS[int(digit)] for digit in digits)


def occurrences(secret: str, data: bytes) -> list[bytes]:
    """Each with its surroundings. Half of a card number counts too."""
    if not secret.isdecimal():
        pattern = re.escape(secret)
    elif len(secret) > _LONG:
        pattern = f"{_digits(secret[:_LONG])}|{_digits(secret[-_LONG:])}"
    else:
        # Hashes, durations and vectors hold a few given digits by chance, but not between
        # characters that end a number in text.
        data = _FRAMING.sub(b"", data)
        edge = r"""[\s"'=(),\[\]{}/_\\g-z]"""
        pattern = rf"(?<={edge}|:){_digits(secret)}(?={edge}|[.!?;:]\D)"
    found = re.finditer(pattern.encode(), data, re.IGNORECASE)
    return [data[max(match.start() - 60, 0) : match.end() + 30] for match in found]


def _digits(digits: str) -> str:
    return r"(?:[ ,.-]|\\n){0,2}".join(f"(?:{digit}|{WORDS[int(digit)]})" for digit in digits)
