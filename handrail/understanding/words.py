"""The words of a text, and what is left of them once some are accounted for."""

import re
from collections.abc import Iterable

from handrail.language import Language
from handrail.slots import Span

WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


def words(text: str) -> list[str]:
    return [word.replace("’", "'") for word in WORD.findall(text.casefold())]


def blank(text: str, spans: Iterable[Span]) -> str:
    """Takes spans out, and keeps every other offset."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def leftover(language: Language, text: str, *lists: str, known: Iterable[str] = ()) -> list[str]:
    """The words that remain without these lists' phrases, filler and known words."""
    text = language.pattern("filler").sub(" ", language.pattern(*lists).sub(" ", text))
    stems = {word[:5] for word in known}
    return [word for word in words(text) if word[:5] not in stems]


def is_only(language: Language, text: str, name: str, known: Iterable[str] = ()) -> bool:
    """Whether a text has a phrase of this list, and says nothing else."""
    return language.has(text, name) and not leftover(language, text, name, known=known)
