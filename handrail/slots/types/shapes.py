"""Makes strings that match a regular expression."""

import re
import string
from random import Random
from typing import Any

from handrail.slots.types.matching import LONGEST, Expression

_ALPHABET = string.digits + string.ascii_uppercase + string.ascii_lowercase + " -_.#/@"
_CATEGORIES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}
_CATEGORIES |= {f"NOT_{name}": escape.upper() for name, escape in _CATEGORIES.items()}


def samples(pattern: Expression, count: int) -> list[str]:
    """Up to `count` distinct matches, always the same. Lookarounds are met by trial."""
    tree, random = pattern.tree, Random(0)
    tried: dict[str, bool] = {"": False}
    for _ in range(40 * count):
        if sum(tried.values()) < count and (text := _write(tree, random, {})) not in tried:
            tried[text] = pattern.fullmatch(text)
    return [text for text, matches in tried.items() if matches]


def _write(tree: Any, random: Random, groups: dict[int, str]) -> str:
    text = ""
    for code, argument in tree:
        match str(code):
            case "LITERAL":
                text += chr(argument)
            case "ANY" | "NOT_LITERAL":
                text += random.choice(string.ascii_uppercase)
            case "IN":
                text += _member(argument, random)
            case "BRANCH":
                text += _write(random.choice(argument[1]), random, groups)
            case "SUBPATTERN":
                groups[argument[0]] = _write(argument[3], random, groups)
                text += groups[argument[0]]
            case "ATOMIC_GROUP":
                text += _write(argument, random, groups)
            case "GROUPREF":
                text += groups.get(argument, "")
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, body = argument
                times = random.randint(least, most) if most <= 20 else max(least, 4)
                for _ in range(min(times, LONGEST + 1)):
                    text += _write(body, random, groups) if len(text) <= LONGEST else ""
    return text


def _member(members: Any, random: Random) -> str:
    """One character of a class, preferring digits and capitals, as codes do."""
    allowed, is_negated = "", False
    for code, argument in members:
        match str(code):
            case "NEGATE":
                is_negated = True
            case "LITERAL":
                allowed += chr(argument)
            case "RANGE":
                allowed += "".join(map(chr, range(argument[0], argument[1] + 1)[:26]))
            case "CATEGORY":
                escape = _CATEGORIES[str(argument).removeprefix("CATEGORY_")]
                allowed += "".join(re.findall(escape, _ALPHABET))
    if is_negated:
        allowed = "".join(c for c in _ALPHABET if c not in allowed)
    return random.choice([c for c in allowed if c.isdigit() or c.isupper()] or allowed or "?")
