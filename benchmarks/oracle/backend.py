"""The tools of a generated agent. They answer by chance, and write their own calls in the log."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any, Literal

from benchmarks.oracle.log import Call, Entry
from benchmarks.oracle.release import HAS_RECORDS
from benchmarks.oracle.vocabulary import ITEMS, SECRETS, VALUES
from handrail import Outcome

START = datetime(2026, 3, 4, 9, tzinfo=UTC)


@dataclass(frozen=True)
class Signature:
    name: str
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    outcomes: tuple[str, ...] = ("ok",)
    kind: Literal["read", "write", "predicate"] = "read"
    gives: Literal["total", "items"] | None = None

    @property
    def parameters(self) -> tuple[str, ...]:
        return (*self.required, *self.optional)

    def __str__(self) -> str:
        parameters = ", ".join([*self.required, *(f"{name}=None" for name in self.optional)])
        return f"{self.name}({parameters}) -> {' | '.join(self.outcomes)}"


class Backend:
    """Serves one conversation at a time, and is its clock."""

    def __init__(self, signatures: Iterable[Signature]) -> None:
        self.tools = [self._function(signature) for signature in signatures]
        self.begin(Random(0))

    def begin(self, random: Random) -> None:
        self.log: list[Entry] = []
        self.seconds, self._random, self._total = 0.0, random, 200

    def now(self) -> datetime:
        return START + timedelta(seconds=self.seconds)

    def _function(self, signature: Signature) -> Callable[..., Any]:
        def function(**given: Any) -> Any:
            outcome, fields = self._outcome(signature), self._fields(signature)
            arguments = {n: given.get(n) for n in signature.parameters if n not in SECRETS}
            self.log.append(Call(self.seconds, signature.name, arguments, outcome, fields))
            return Outcome(outcome, **fields)

        by_name = inspect.Parameter.KEYWORD_ONLY
        function.__name__ = signature.name
        function.__annotations__ = {"return": Outcome[Literal[signature.outcomes]]}
        function.__signature__ = inspect.Signature(
            [inspect.Parameter(name, by_name) for name in signature.required]
            + [inspect.Parameter(name, by_name, default=None) for name in signature.optional]
        )
        return function

    def _outcome(self, signature: Signature) -> str:
        if signature.kind == "predicate":
            return self._random.choice(signature.outcomes)
        if self._random.random() < (0.75 if signature.kind == "write" else 0.9):
            return signature.outcomes[0]
        failures = ["error", "error", "unknown"] if signature.kind == "write" else ["error"]
        return self._random.choice([*signature.outcomes[-1:] * 2, *failures])

    def _fields(self, signature: Signature) -> dict[str, Any]:
        if signature.gives == "total":
            self._total += self._random.random() < 0.4
            return {"total": self._total}
        if signature.gives == "items":
            stocked = self._random.sample(list(ITEMS), self._random.choice([2, 3, 3, 3]))
            return {"items": [self._record(label) for label in stocked]}
        return {}

    def _record(self, label: str) -> dict[str, Any]:
        """Its fields differ from call to call, and now and then one is missing."""
        fields = {
            "weight": self._random.randint(41, 44),
            "grade": self._random.choice(["new", "new", "new", "used"]),
            "colours": self._random.sample(VALUES["colour"], self._random.choice([2, 3, 3])),
        }
        if self._random.random() < 0.08:
            del fields["grade"]
        return {"value": ITEMS[label], "label": label, **(fields if HAS_RECORDS else {})}
