"""One thing that a write requires, as a rule says it and as the judge looks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from benchmarks.oracle.guards import Condition, Confirmation, Evidence


@dataclass(frozen=True)
class Clause:
    parts: Mapping[str, Evidence]
    """Any one will do. Each is under the name of its fact, or the text of its condition."""
    when: str | None = None

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        exemption = [Condition(self.when, exempts=True)] if self.when else []
        return (*self.parts.values(), *exemption)

    @property
    def names(self) -> set[str]:
        """What its conditions read."""
        return {name for e in self.evidence if isinstance(e, Condition) for name in e.names}

    @property
    def is_yes(self) -> bool:
        return any(isinstance(part, Confirmation) for part in self.parts.values())


def rules(before: str, clauses: Sequence[Clause]) -> list[dict[str, Any]]:
    required: dict[str | None, list[Any]] = {}
    for clause in clauses:
        parts = [{"holds": k} if isinstance(e, Condition) else k for k, e in clause.parts.items()]
        required.setdefault(clause.when, []).append({"any": parts} if parts[1:] else parts[0])
    return [
        {"before": before, "require": require} | ({"when": when} if when else {})
        for when, require in required.items()
    ]
