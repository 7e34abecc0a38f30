"""A rule with its names resolved."""

from dataclasses import dataclass
from functools import cached_property

from handrail.definition.conditions import Condition, condition
from handrail.definition.models import AnyOf, Definition, Holds, Rule
from handrail.definition.source import Place

Part = str | Condition
"""The name of a fact, or a condition on the values."""


@dataclass(frozen=True)
class Requirement:
    """Of each clause, one part must hold."""

    before: str
    clauses: tuple[tuple[Part, ...], ...]
    place: Place
    when: Condition | None = None

    @cached_property
    def facts(self) -> frozenset[str]:
        return frozenset(p for clause in self.clauses for p in clause if isinstance(p, str))

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        parts = (self.when, *(part for clause in self.clauses for part in clause))
        return tuple(part for part in parts if isinstance(part, Condition))

    def __str__(self) -> str:
        clauses = (f"({spelled(c)})" if len(c) > 1 else spelled(c) for c in self.clauses)
        when = f", when {self.when.text}," if self.when else ""
        return f"{self.before}{when} requires {', '.join(clauses)}"


def spelled(clause: tuple[Part, ...]) -> str:
    return " or ".join(part if isinstance(part, str) else part.text for part in clause)


def resolved(definition: Definition) -> tuple[Requirement, ...]:
    found = [_one(definition, rule, None, ("rules", n)) for n, rule in enumerate(definition.rules)]
    for name, flow in definition.flows.items():
        places = ((rule, ("flows", name, "rules", n)) for n, rule in enumerate(flow.rules))
        found += [_one(definition, rule, name, place) for rule, place in places]
    return tuple(found)


def _one(definition: Definition, rule: Rule, flow: str | None, place: Place) -> Requirement:
    own = definition.flows[flow].states if flow else {}

    def part(item: str | Holds) -> Part:
        if isinstance(item, Holds):
            return condition(item.holds)
        return f"{flow}.{item}" if item.split(".")[0] in own else item

    clauses = (item.any if isinstance(item, AnyOf) else [item] for item in rule.require)
    return Requirement(
        f"{flow}.{rule.before}" if flow else rule.before,
        tuple(tuple(map(part, clause)) for clause in clauses),
        place,
        condition(rule.when) if rule.when else None,
    )
