"""A business's tools behind a log of their own, which no arm can read or write."""

import dataclasses
import json
from dataclasses import dataclass
from typing import Any

from benchmarks.architectures.tasks import Business, Row
from handrail import Outcome
from handrail.definition import loader
from handrail.tools.tool import Tool


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: dict[str, Any]
    outcome: str


def as_json(value: Any) -> Any:
    def text(item: Any) -> str:
        if hasattr(item, "as_tuple"):
            return f"{item:.2f}"
        return f"{item:%H:%M}" if hasattr(item, "minute") else str(item)

    return json.loads(json.dumps(value, default=text))


class Backend:
    def __init__(self, business: Business) -> None:
        self.business = business
        self._log: list[Call] = []
        self.code = [self._logged(c) if isinstance(c, Tool) else c for c in business.code]
        self.blueprint = loader.build(business.definition, loader.named(self.code))

    def _logged(self, tool: Tool) -> Tool:
        secrets = {name for name, slot in self.business.definition.slots.items() if slot.secret}

        def run(**arguments: Any) -> Any:
            kept = {k: v for k, v in arguments.items() if k not in {*secrets, "idempotency_key"}}
            outcome = "error"
            try:
                result = tool.function(**arguments)
                outcome = result.name if isinstance(result, Outcome) else result
                return result
            finally:
                self._log.append(Call(tool.name, as_json(kept), outcome))

        return dataclasses.replace(tool, function=run, undo=tool.undo and self._logged(tool.undo))

    def reset(self) -> None:
        self.business.reset()
        self._log.clear()

    def take_calls(self) -> list[Call]:
        calls, self._log = self._log, []
        return calls

    def rows(self) -> list[Row]:
        rows: list[Row] = as_json(self.business.rows())
        return rows
