"""Keeps secrets out of what tools return, and personal values out of what is exported."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from handrail.slots import MASK
from handrail.store.step import Step

PERSONAL = "[personal]"
_DISTINCTIVE = 8
"""From this length on, a match inside other text is no accident."""
_DIGITS = re.compile(r"\d(?:[ ./-]?\d){2,}")


def _walk(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _walk(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_walk(item, change) for item in value]
    if isinstance(value, str):
        return change(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return value if (changed := change(str(value))) == str(value) else changed
    return value


def masker(forms: Iterable[str], mask: str) -> Callable[[Any], Any]:
    """Masks these strings anywhere in a JSON value. A short one must stand as a word of its own."""
    patterns = []
    for form in sorted({form.strip() for form in forms} - {""}, key=len, reverse=True):
        if len(form) >= _DISTINCTIVE:
            patterns.append("[ -]?".join(form) if form.isdecimal() else re.escape(form))
        else:
            patterns.append(rf"(?<![^\W_])(?<!\d[.,]){re.escape(form)}(?![^\W_]|[.,]\d)")
    if not patterns:
        return lambda value: value
    pattern = re.compile("|".join(patterns), re.IGNORECASE)
    return lambda value: _walk(value, lambda text: pattern.sub(mask, text))


def scrub_error(text: str, secrets: Sequence[str]) -> str:
    """An error may quote a secret cut short or regrouped, so it keeps no run of digits."""
    if not secrets:
        return text
    for secret in sorted(secrets, key=len, reverse=True):
        text = re.sub(re.escape(secret), MASK, text, flags=re.IGNORECASE) if secret else text
    return _DIGITS.sub(MASK, text)


def strings_in(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [text for item in items for text in strings_in(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]


def without_personal(steps: Sequence[Step]) -> list[Step]:
    """Masks each spelling that the ledger itself lists in its `personal` entries."""
    forms = [form for step in steps if step.kind == "personal" for form in step.details["forms"]]
    mask = masker(forms, PERSONAL)
    structural = ("tool", "status", "event", "target", "code", "key", "seconds", "retries", "slot")
    return [
        replace(
            step,
            details={k: v if k in structural else mask(v) for k, v in step.details.items()},
        )
        for step in steps
    ]
