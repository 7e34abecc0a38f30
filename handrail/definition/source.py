"""Where in an agent file something is, and what is wrong there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from handrail.errors import DefinitionError

Place = tuple[str | int, ...]
"""The keys that lead to a part of the definition."""


@dataclass(frozen=True)
class Problem:
    place: Place
    message: str
    code: str = "definition"


@dataclass(frozen=True)
class Source:
    file: Path | None = None
    """None for a definition that was built in Python."""
    lines: Mapping[Place, int] = field(default_factory=dict)

    def line(self, place: Place) -> int | None:
        prefixes = (place[:length] for length in range(len(place), -1, -1))
        return next((self.lines[prefix] for prefix in prefixes if prefix in self.lines), None)

    def describe(self, problem: Problem) -> str:
        line = self.line(problem.place)
        file = self.file and (f"{self.file}:{line}" if line else str(self.file))
        keys = ".".join(map(str, problem.place))
        return ": ".join(part for part in (file, keys, problem.message) if part)


class LocatedError(DefinitionError):
    """Everything that is wrong with one file, a line each."""

    def __init__(self, source: Source, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(source.describe(problem) for problem in problems))
        self.source = source
        self.problems = problems
