"""Holds the figures and links in a model's words to those that it was given."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations

from handrail.english.tokens import tokenize

_FIGURE = re.compile(r"\d{1,3}(?:[\u00a0\u202f]\d{3})+(?:,\d+)?|\d+(?:[.,]\d+)*")
_CLOCK = re.compile(r"(?<!\d)([01]?\d|2[0-3]):[0-5]\d")
_LINK = re.compile(r"(?:https?://|www\.)\S*\w|[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_LONGEST_FIGURE, _LONGEST_SUM, _MOST_SUMS = 24, 200, 12
_MOST_ALIKE, _MOST_ADDED = 40, 3
"""With more to combine, nearly any figure would be some sum."""
_CENT = Decimal("0.01")
_OPERATORS: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def _readings(figure: str) -> set[Decimal]:
    """ "1.250" is one number in English and another in German. "1.2.3" is three."""
    figure, found = re.sub(r"\s", "", figure)[:_LONGEST_FIGURE].rstrip(".,"), set[Decimal]()
    for group, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d+|\d{{1,3}}(?:\{group}\d{{3}})+)(?:\{point}\d+)?", figure):
            found.add(Decimal(figure.replace(group, "").replace(point, ".")))
    return found or set(map(Decimal, re.findall(r"\d+", figure)))


def _figures(text: str) -> list[str]:
    # "One" is as often a pronoun.
    spelled = [t.text for t in tokenize(text) if t.spelled and t.text.isdecimal() and t.text != "1"]
    return [*_FIGURE.findall(_LINK.sub(" ", text)), *spelled]


def _numbers(text: str) -> set[Decimal]:
    return {number for figure in _figures(text) for number in _readings(figure)}


def has_any(text: str) -> bool:
    return bool(_figures(text))


def _leaves(value: object, name: str = "") -> Iterator[tuple[str, str]]:
    """Each value with the name of its field. How many entries a list has is a fact too."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _leaves(item, str(key))
    elif isinstance(value, list | tuple):
        yield "(count)", str(len(value))
        for item in value:
            yield from _leaves(item, name)
    elif value is not None:
        yield name, str(value)


def unfounded(
    text: str, given: Iterable[object], question: str, sums: Sequence[str] = ()
) -> list[str]:
    """The figures and links that neither stand in `given` nor follow from it.

    A figure follows if it is the result of one of the model's `sums`, the sum or difference of two
    that the text or the question names, or that of a few values of one field, such as `price`.
    """
    leaves = [leaf for item in given for leaf in _leaves(item)]
    source = " ".join(said for _, said in leaves)
    known = {number for _, said in leaves for number in _numbers(said)}
    known |= {Decimal(int(hour) % 12 or 12) for hour in _CLOCK.findall(source)}
    operands = known | _numbers(question)
    for written in sums[:_MOST_SUMS]:
        if (result := _evaluated(written, operands)) is not None:
            known, operands = known | result, operands | result
    odd = [figure for figure in _figures(text) if known.isdisjoint(_readings(figure))]
    if odd:
        named = (_numbers(text) & known) | _numbers(question)
        known |= _combined(leaves, named) | _pairs(named)
    odd = [figure for figure in odd if known.isdisjoint(_readings(figure))]
    return sorted({*odd, *(link for link in _LINK.findall(text) if link not in source)})


def _pairs(numbers: Iterable[Decimal]) -> set[Decimal]:
    pairs = combinations(sorted(numbers)[-_MOST_ALIKE:], 2)
    return {result for low, high in pairs for result in (low + high, high - low)}


def _combined(leaves: Sequence[tuple[str, str]], named: set[Decimal]) -> set[Decimal]:
    fields = defaultdict(list)
    for name, said in leaves:
        if name != "(count)" and re.fullmatch(r"-?\d{1,9}(?:\.\d{1,4})?", said):
            fields[name].append(abs(Decimal(said)))
    amounts = {number for column in fields.values() for number in column}
    found = _pairs(amounts | named) if len(amounts) <= _MOST_ALIKE else set()
    for column in fields.values():
        found.add(sum(column, Decimal()))
        if len(column) <= _MOST_ALIKE:
            found |= _pairs(column) | {sum(c, Decimal()) for c in combinations(column, _MOST_ADDED)}
    return found


def _evaluated(written: str, operands: set[Decimal]) -> set[Decimal] | None:
    """The result of "2 * 19.99 + 5", exact and rounded, if all its numbers are known."""

    def value(node: ast.expr) -> Decimal:
        if isinstance(node, ast.BinOp):
            return _OPERATORS[type(node.op)](value(node.left), value(node.right))
        number = Decimal(ast.unparse(node))
        # A percentage is a known number over a hundred.
        if number not in operands and number != 100 and number * 100 not in operands:
            raise ValueError(number)
        return number

    try:
        tree = ast.parse(written[:_LONGEST_SUM].partition("=")[0].strip(), mode="eval").body
        result = abs(value(tree))
        return {result, result.quantize(_CENT)} if isinstance(tree, ast.BinOp) else None
    except (SyntaxError, ValueError, KeyError, ArithmeticError):
        return None
