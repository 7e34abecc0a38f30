"""Finds a model's quotation in what the customer wrote."""

import re

_GAP = re.compile(r"\s*(?:…|\.{3})\s*")
_PIECE = re.compile(r"\d+|[^\W\d_]+|[^\w\s.,;:!?¿¡'’\"“”«»()-]")


def find(quote: str, text: str) -> str | None:
    """The customer's own words. Case and punctuation do not count, and "…" skips any words."""
    start, end = None, 0
    for part in _GAP.split(quote):
        if pieces := _PIECE.findall(part):
            # "2" is not in "12", nor "tip" in "multiple". Other scripts glue their particles on.
            before = r"(?<!\d)" if pieces[0].isdecimal() else r"(?<![a-z])"
            after = r"(?!\d)" if pieces[-1].isdecimal() else ""
            pattern = before + r"[\W_]*?".join(map(re.escape, pieces)) + after
            if (match := re.compile(pattern, re.IGNORECASE).search(text, end)) is None:
                return None
            start, end = match.start() if start is None else start, match.end()
    return None if start is None else text[start:end]
