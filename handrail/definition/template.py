"""Sentences with `{slot}` and `{tool.field}` in them. `{{` and `}}` are literal braces."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

_TOKEN = re.compile(r"\{\{|\}\}|\{([\w-]+(?:\.[\w-]+)*)(?::([\w-]+))?\}")


@dataclass(frozen=True)
class Reference:
    name: str
    """A slot or a tool. `Origins` tells which."""
    path: tuple[str, ...] = ()
    like: str | None = None
    """The slot in whose style it is shown, as in `{check_funds.balance:amount}`."""

    def __str__(self) -> str:
        return ".".join((self.name, *self.path))


def result_of(tool: str) -> str:
    """Names a tool's result in a way that no slot can be named."""
    return f"{tool}."


@dataclass(frozen=True)
class Template:
    parts: tuple[str | Reference, ...]

    @property
    def references(self) -> tuple[Reference, ...]:
        return tuple(part for part in self.parts if isinstance(part, Reference))

    @property
    def sole_reference(self) -> Reference | None:
        only = self.parts[0] if len(self.parts) == 1 else None
        return only if isinstance(only, Reference) else None

    def fill(self, show: Callable[[Reference], str]) -> str:
        """Values are put in once and never read again, so braces in them stay text."""
        shown = [part if isinstance(part, str) else show(part) for part in self.parts]
        for at, (part, following) in enumerate(pairwise(self.parts)):
            # A value's own full stop gives way to the sentence's.
            if isinstance(part, Reference) and str(following).startswith((".", "?", "!")):
                shown[at] = shown[at].removesuffix(".")
        return "".join(shown)


@lru_cache(maxsize=8192)
def template(text: str) -> Template:
    parts: list[str | Reference] = []
    position = 0
    for match in _TOKEN.finditer(text):
        parts.append(text[position : match.start()])
        if match[1]:
            name, *path = match[1].split(".")
            parts.append(Reference(name, tuple(path), match[2]))
        else:
            parts.append(match[0][0])
        position = match.end()
    parts.append(text[position:])
    return Template(tuple(part for part in parts if part))


def has_stray_brace(text: object) -> bool:
    return isinstance(text, str) and not {"{", "}"}.isdisjoint(_TOKEN.sub("", text))


def references(text: object) -> tuple[Reference, ...]:
    if isinstance(text, Reference):
        return (text,)
    return template(text).references if isinstance(text, str) else ()
