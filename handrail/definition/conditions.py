"""Conditions on values. One is written as in Python, and never run as Python."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, Protocol

from handrail.definition.template import Reference

MAX_CHARACTERS = 1000
ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.Is: "=="}
_OPPOSITES = {ast.NotEq: ast.Eq(), ast.IsNot: ast.Is(), ast.NotIn: ast.In()}
_WORDS = {"true": True, "false": False, "null": None}
_NUMBER = re.compile(r"-?\d{1,30}(?:\.\d{1,30})?")
_ALLOWED = "A condition has slots, fields, constants, comparisons, in, and, or, not and len()."


@dataclass(frozen=True)
class Constant:
    value: Any


@dataclass(frozen=True)
class Length:
    of: Reference

    def __str__(self) -> str:
        return f"len({self.of})"


Operand = Constant | Reference | Length


@dataclass(frozen=True)
class Test:
    sign: str
    """One of ORDERINGS, `==`, `in`, or `is` for an operand that stands alone."""
    left: Operand
    right: Operand = Constant(True)


@dataclass(frozen=True)
class Not:
    part: "Expression"


@dataclass(frozen=True)
class Joined:
    needs_all: bool
    parts: tuple["Expression", ...]


Expression = Test | Not | Joined


class Judge(Protocol):
    def compare(self, sign: str, left: Any, right: Any) -> bool: ...

    def length(self, value: Any) -> Any: ...


@dataclass(frozen=True)
class Condition:
    text: str
    expression: Expression

    @cached_property
    def tests(self) -> tuple[Test, ...]:
        return tuple(_tests(self.expression))

    @cached_property
    def references(self) -> tuple[Reference, ...]:
        operands = (side for test in self.tests for side in (test.left, test.right))
        read = (side.of if isinstance(side, Length) else side for side in operands)
        return tuple(dict.fromkeys(side for side in read if isinstance(side, Reference)))

    def holds(self, read: Callable[[Reference], Any], judge: Judge) -> bool:
        """Raises what `read` does, and ValueError for values that cannot be compared."""

        def value(operand: Operand) -> Any:
            if isinstance(operand, Constant):
                return operand.value
            return judge.length(read(operand.of)) if isinstance(operand, Length) else read(operand)

        def is_true(expression: Expression) -> bool:
            match expression:
                case Test(sign, left, right):
                    return judge.compare(sign, value(left), value(right))
                case Not(part):
                    return not is_true(part)
                case Joined(needs_all, parts):
                    return (all if needs_all else any)(map(is_true, parts))

        return is_true(self.expression)


def _tests(expression: Expression) -> Iterator[Test]:
    if isinstance(expression, Test):
        yield expression
        return
    for part in expression.parts if isinstance(expression, Joined) else [expression.part]:
        yield from _tests(part)


@lru_cache(maxsize=4096)
def condition(text: str) -> Condition:
    """Raises ValueError, with the cause."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"A condition has at most {MAX_CHARACTERS:,} characters.")
    try:
        return Condition(text, _expression(ast.parse(text.strip(), mode="eval").body))
    except (SyntaxError, RecursionError, MemoryError):
        raise ValueError(f"{text!r} is no condition. {_ALLOWED}") from None


def _expression(node: ast.expr) -> Expression:
    match node:
        case ast.BoolOp(op, values):
            return Joined(isinstance(op, ast.And), tuple(map(_expression, values)))
        case ast.UnaryOp(ast.Not(), operand):
            return Not(_expression(operand))
        case ast.Compare(left, signs, others):
            pairs = zip(signs, pairwise([left, *others]), strict=True)
            return Joined(True, tuple(_comparison(sign, *pair) for sign, pair in pairs))
    return Test("is", _operand(node))


def _comparison(sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Expression:
    if type(sign) in _OPPOSITES:
        return Not(_comparison(_OPPOSITES[type(sign)], left, right))
    if not isinstance(sign, ast.In):
        return Test(_SIGNS[type(sign)], _operand(left), _operand(right))
    if isinstance(right, ast.List | ast.Tuple | ast.Set):
        return Joined(False, tuple(Test("==", _operand(left), _operand(e)) for e in right.elts))
    return Test("in", _operand(left), _operand(right))


def _operand(node: ast.expr) -> Operand:
    match node:
        case ast.Constant(str() | bool() | None as value):
            return Constant(value)
        case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())):
            if (found := number(ast.unparse(node))) is not None:
                return Constant(found)
        case ast.Name(name):
            return Constant(_WORDS[name]) if name in _WORDS else Reference(name)
        case ast.Attribute(owner, name) if isinstance(whole := _operand(owner), Reference):
            return Reference(whole.name, (*whole.path, name))
        case ast.Call(ast.Name("len"), [of], []) if isinstance(whole := _operand(of), Reference):
            return Length(whole)
    raise ValueError(f"{ast.unparse(node)!r} cannot stand in a condition. {_ALLOWED}")


def number(value: object) -> Decimal | None:
    """Money is stored as text, and so are the decimals that a tool returns."""
    is_plain = isinstance(value, str | int | float | Decimal) and not isinstance(value, bool)
    text = format(Decimal(str(value)), "f") if isinstance(value, float | Decimal) else str(value)
    return Decimal(text) if is_plain and _NUMBER.fullmatch(text) else None


def compare(sign: str, left: Any, right: Any) -> bool:
    """An empty value is neither above nor below any other."""
    numbers = number(left), number(right)
    if sign == "is":
        return bool(left if numbers[0] is None else numbers[0])
    if sign == "in":
        if isinstance(right, str):
            return left is not None and str(left) in right
        if not isinstance(right, list | dict | None):
            raise ValueError(f"{right!r} is no list.")
        members = (m.get("value", m.get("id")) if isinstance(m, dict) else m for m in right or ())
        return any(compare("==", left, member) for member in members)
    # Two codes such as "007" and "7" stay apart.
    are_codes = sign == "==" and all(isinstance(v, str) and "." not in v for v in (left, right))
    if None not in numbers and not are_codes:
        left, right = numbers
    elif sign != "==" and None not in (left, right) and {type(left), type(right)} != {str}:
        raise ValueError(f"{left!r} and {right!r} cannot be compared.")
    if sign == "==":
        return bool(left == right)
    return None not in (left, right) and ORDERINGS[sign](left, right)


def length(value: Any) -> int:
    if not isinstance(value, list | dict | str | None):
        raise ValueError(f"{value!r} has no length.")
    return len(value or ())
