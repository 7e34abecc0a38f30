"""The built-in sentences and words of each language, which has a folder here."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = "en"
WIDGET = "widget_"
"""Begins the name of each sentence that the widget shows and the agent never says."""
_FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Pack:
    """Empty for a language that has no folder."""

    sentences: Mapping[str, str]
    words: Mapping[str, Sequence[str]]
    assent: Mapping[str, Sequence[str]]
    """The parts of the grammar of a yes."""
    signs: Mapping[str, Sequence[str]]


def base(code: str) -> str:
    """`es-MX` is `es`."""
    return re.split("[-_]", code)[0].lower()


def among(code: str, spoken: Sequence[str]) -> str | None:
    """The language itself, or else another variety of it."""
    same = (each for each in spoken if each.lower() == code.lower().replace("_", "-"))
    return next(same, None) or next((each for each in spoken if base(each) == base(code)), None)


def pack(code: str) -> Pack:
    return _load(base(code))


@cache
def _load(name: str) -> Pack:
    folder = _FOLDER / name
    assent = _merged(folder.glob("assent.toml"))
    signs, parts = assent.pop("signs", {}), assent.pop("parts", {})
    files = ("dialogue.toml", "values.toml", "widget.toml")
    sentences = _merged(file for name in files for file in folder.glob(name))
    return Pack(sentences, _merged(folder.glob("words/*.toml")), assent | parts, signs)


def _merged(files: Iterable[Path]) -> dict[str, Any]:
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in sorted(files))
    return {name: entry for table in tables for name, entry in table.items()}
