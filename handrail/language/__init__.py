"""Default sentences and word lists, as data that an agent can override."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

_FIELD = re.compile(r"\{(\w+)\}")


@cache
def _defaults(folder: str) -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in sorted((Path(__file__).parent / folder).glob("*.toml")):
        merged |= tomllib.loads(path.read_text(encoding="utf-8"))
    return merged


def default_sentences() -> Mapping[str, str]:
    return _defaults("sentences")


def default_words() -> Mapping[str, Sequence[str]]:
    return _defaults("words")


def fields_of(sentence: str) -> set[str]:
    return set(_FIELD.findall(sentence))


class Language:
    """The defaults with one agent's `sentences` and `words` laid over them."""

    def __init__(
        self,
        sentences: Mapping[str, str] | None = None,
        words: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self._sentences = {**default_sentences(), **(sentences or {})}
        self._words = {**default_words(), **(words or {})}
        self._patterns: dict[str, re.Pattern[str]] = {}

    def sentence(self, name: str, /, **fields: object) -> str:
        return _FIELD.sub(lambda match: str(fields[match[1]]), self._sentences[name])

    def template(self, name: str) -> str:
        return self._sentences[name]

    def words(self, name: str) -> Sequence[str]:
        return self._words[name]

    def pattern(self, name: str) -> re.Pattern[str]:
        """Finds a list's phrases as whole words: longest first, any case, apostrophes optional."""
        if name not in self._patterns:
            phrases = sorted(self._words[name], key=len, reverse=True)
            body = "|".join(
                re.escape(phrase).replace("'", "['’]?").replace(r"\ ", r"\s+") for phrase in phrases
            )
            self._patterns[name] = re.compile(
                rf"(?<![\w'’])(?:{body or '(?!)'})(?!\w|['’]\w)", re.IGNORECASE
            )
        return self._patterns[name]
