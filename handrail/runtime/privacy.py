"""Keeps secrets out of what tools return, and personal values out of what is exported."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from handrail.runtime import ledger
from handrail.slots import MASK
from handrail.store.step import Step

PERSONAL = "[personal]"
_DISTINCTIVE = 8
"""From this length on, a match inside other text is no accident."""
_OPENING = 40
"""A longer text is known by its opening, because summaries quote it cut short."""
_QUOTED = 120
_DIGITS = re.compile(r"\d(?:[ ./-]?\d){2,}")
_CARD_LENGTH = re.compile(r"\d(?:[ -]?\d){12,}")
_NUMBER = re.compile(r"\+?[\d ().-]+")
_STRUCTURE = (
    *("tool", "status", "event", "target", "code", "key", "serial"),
    *("seconds", "retries", "slot", "asking", "sources", "method"),
)


def _walk(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {change(key): _walk(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(item, change) for item in value]
    if isinstance(value, str):
        return change(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value if (changed := change(str(value))) == str(value) else changed
    return value


def _pattern(form: str) -> str:
    digits = re.findall(r"\d", form) if _NUMBER.fullmatch(form) else []
    if len(digits) >= _DISTINCTIVE:
        return f"{re.escape(form)}|{'[ ()./-]{0,3}'.join(digits)}"
    words = r"\s+".join(map(re.escape, form.split()))
    if len(form) >= _DISTINCTIVE:
        return words
    spaced = f"|{'[ -]'.join(form)}" if form.isdecimal() and len(form) > 3 else ""
    return rf"(?<![^\W_])(?<!\d[.,])(?:{words}{spaced})(?![^\W_]|[.,]\d)"


def _without_long(text: str, form: str, mask: str) -> str:
    parts = []
    while (start := text.find(form[:_OPENING])) >= 0:
        parts += [text[:start], mask]
        end = start + _OPENING
        while end < len(text) and text[end] == form[end - start : end - start + 1]:
            end += 1
        text = text[end:]
    return "".join([*parts, text])


def masker(forms: Iterable[str], mask: str) -> Callable[[Any], Any]:
    """Masks these strings anywhere in a JSON value. A short one must stand as a word of its own."""
    spellings = {form.strip() for form in forms} - {""}
    if not spellings:
        return lambda value: value
    spellings |= {json.dumps(form, ensure_ascii=False)[1:-1] for form in spellings}
    ordered = sorted(spellings, key=len, reverse=True)
    long = [form for form in ordered if len(form) > _OPENING]
    pattern = re.compile("|".join(map(_pattern, ordered)), re.IGNORECASE)

    def change(text: str) -> str:
        # Whole ones go first, as two texts can open alike.
        for form in long:
            text = text.replace(form, mask)
        for form in long:
            text = _without_long(text, form, mask)
        return pattern.sub(mask, text)

    return lambda value: _walk(value, change)


def brief(value: Any, limit: int) -> str:
    """As JSON, cut short only where `masker` still knows what is left of a value."""
    text = json.dumps(_walk(value, lambda text: text[:_QUOTED]), ensure_ascii=False)
    if len(text) <= limit:
        return text
    whole = re.match(r'(?:(?:"(?:[^"\\]|\\.)*"|[^",])*,)*', text[:limit])
    return f"{whole[0] if whole else ''}…"


def scrub_error(text: str, secrets: Sequence[str]) -> str:
    """An error may quote a secret cut short or regrouped, so it keeps no run of digits."""
    if not secrets:
        # A back end can quote a card that it was given in an earlier turn.
        return _CARD_LENGTH.sub(MASK, text)
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(re.escape(secret), MASK, text, flags=re.IGNORECASE) if secret else text
    return _DIGITS.sub(MASK, text)


def strings_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in strings_in(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]


def exported(steps: Sequence[Step], *, personal: bool) -> list[Step]:
    """Unless `personal`, masks each spelling that the ledger lists in its `personal` entries."""
    forms = [form for entry in ledger.only(ledger.Personal, steps) for form in entry.forms]
    mask = masker([] if personal else forms, PERSONAL)

    def shown(step: Step) -> dict[str, Any]:
        # A whole reply is stored only to answer a repeated message.
        kept = {k: v for k, v in step.details.items() if (step.kind, k) != ("reply", "reply")}
        return {k: v if k in _STRUCTURE else mask(v) for k, v in kept.items()}

    return [replace(step, details=shown(step)) for step in steps]
