"""Matches an author's regular expression in time that no customer's text can blow up."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib import import_module
from typing import Any

LONGEST = 64
_FEW_WAYS = 10_000
_MOST_CAPTURES = 5_000
"""Back references multiply the places, so a text that needs more captures is no match."""
# The standard library's own parser and compiler have no public names, and no type stubs.
_parser, _compiler = import_module("re._parser"), import_module("re._compiler")
_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")

_Place = tuple[int, tuple[tuple[int, str], ...]]
"""How far the text is matched, and what the groups that are referred back to have captured."""


class Expression:
    """`re` tries every way to divide a text, and `(\\w+-?)+` has millions for 26 letters.

    An expression with many ways is therefore walked here, where each place is visited once.
    """

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._compiled, self.tree = re.compile(pattern), _parser.parse(pattern)
        self._is_simple = _ways(self.tree) <= _FEW_WAYS
        self._referred = set(_references(self.tree))
        self._leaf = lru_cache(maxsize=None)(self._compile)

    def fullmatch(self, text: str) -> bool:
        if len(text) > LONGEST:
            return False
        if self._is_simple:
            return self._compiled.fullmatch(text) is not None
        try:
            ends = _Walk(self, text).sequence(self.tree, (0, ()), self.tree.state.flags)
        except OverflowError:
            return False
        return any(at == len(text) for at, _ in ends)

    def _compile(self, code: Any, argument: Any, flags: int) -> re.Pattern[str]:
        state = _parser.State()
        state.flags = flags
        leaf: re.Pattern[str] = _compiler.compile(_parser.SubPattern(state, [(code, argument)]))
        return leaf


class _Walk:
    """Gives the places where a part can end, in the order in which `re` would reach them."""

    def __init__(self, expression: Expression, text: str) -> None:
        self._leaf, self._referred, self._text = expression._leaf, expression._referred, text
        self._known: dict[tuple[int, _Place], list[_Place]] = {}
        self._captures = 0

    def sequence(self, tree: Any, start: _Place, flags: int) -> list[_Place]:
        if (key := (id(tree), start)) not in self._known:
            places = [start]
            for code, argument in tree.data:
                ends = (end for place in places for end in self._item(code, argument, place, flags))
                if not (places := list(dict.fromkeys(ends))):
                    break
            self._known[key] = places
        return self._known[key]

    def _item(self, code: Any, argument: Any, place: _Place, flags: int) -> Iterable[_Place]:
        at, captured = place
        match code.name:
            case "BRANCH":
                return [end for way in argument[1] for end in self.sequence(way, place, flags)]
            case "SUBPATTERN":
                group, added, removed, body = argument
                ends = self.sequence(body, place, _compiler._combine_flags(flags, added, removed))
                if group not in self._referred:
                    return ends
                self._captures += len(ends)
                if self._captures > _MOST_CAPTURES:
                    raise OverflowError
                return [
                    (end, tuple((dict(groups) | {group: self._text[at:end]}).items()))
                    for end, groups in ends
                ]
            case "ATOMIC_GROUP":
                return self.sequence(argument, place, flags)[:1]
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                ends = self._repeat(argument, place, flags, is_lazy=code.name == "MIN_REPEAT")
                return ends[:1] if code.name == "POSSESSIVE_REPEAT" else ends
            case "ASSERT" | "ASSERT_NOT":
                direction, body = argument
                start = at if direction > 0 else at - body.getwidth()[0]
                ends = self.sequence(body, (start, captured), flags) if start >= 0 else []
                if code.name == "ASSERT":
                    return [(at, groups) for _, groups in ends[:1]]
                return [] if ends else [place]
            case "GROUPREF_EXISTS":
                body = argument[1] if argument[0] in dict(captured) else argument[2]
                return self.sequence(body, place, flags) if body else [place]
            case "GROUPREF":
                if (again := dict(captured).get(argument)) is None:
                    return []
                here = self._text[at : at + len(again)]
                is_same = here == again or (flags & re.I and here.lower() == again.lower())
                return [(at + len(again), captured)] if is_same else []
        leaf = self._leaf(code, tuple(argument) if code.name == "IN" else argument, flags)
        return [(found.end(), captured)] if (found := leaf.match(self._text, at)) else []

    def _repeat(self, argument: Any, start: _Place, flags: int, *, is_lazy: bool) -> list[_Place]:
        least, most, body = argument
        # More rounds than there are characters can only be empty ones.
        spare, least = most - least, min(least, len(self._text) + 1)
        ends: list[_Place] = []
        seen: set[tuple[int, _Place]] = set()

        def visit(rounds: int, place: _Place) -> None:
            if (key := (min(rounds, least) if spare > LONGEST else rounds, place)) in seen:
                return
            seen.add(key)
            if is_lazy and rounds >= least:
                ends.append(place)
            for end in self.sequence(body, place, flags) if rounds < least + spare else ():
                if rounds < least or end[0] > place[0]:
                    visit(rounds + 1, end)
                else:
                    ends.append(end)
            if not is_lazy and rounds >= least:
                ends.append(place)

        visit(0, start)
        return ends


def _parts(argument: Any) -> Iterator[Any]:
    if isinstance(argument, _parser.SubPattern):
        yield argument
    elif isinstance(argument, list | tuple):
        for each in argument:
            yield from _parts(each)


def _ways(tree: Any) -> int:
    """At most how many ways `re` can try on one text, or more than `_FEW_WAYS`."""
    ways = 1
    for code, argument in tree:
        inner = sum(map(_ways, _parts(argument))) or 1
        if code.name in _REPEATS:
            least, most = (min(rounds, LONGEST) for rounds in argument[:2])
            inner = sum(inner**rounds for rounds in range(least, most + 1))
        ways = min(ways * inner, _FEW_WAYS + 1)
    return ways


def _references(tree: Any) -> Iterator[int]:
    for code, argument in tree:
        if code.name.startswith("GROUPREF"):
            yield argument if code.name == "GROUPREF" else argument[0]
        for part in _parts(argument):
            yield from _references(part)
