"""A generated agent: its definition, its tools, and a plain description of what guards them."""

import json
from dataclasses import dataclass, field
from typing import Any

from benchmarks.oracle.backend import Signature
from benchmarks.oracle.guards import Guard, Promises
from benchmarks.oracle.vocabulary import DEFAULTS, LABELS, RECORDS


@dataclass
class Plan:
    definition: dict[str, Any]
    signatures: dict[str, Signature] = field(default_factory=dict)
    guards: dict[str, Guard] = field(default_factory=dict)

    @property
    def promises(self) -> Promises:
        return Promises(self.guards, DEFAULTS, LABELS, RECORDS)

    def __str__(self) -> str:
        lines = [f"{key}: {json.dumps(self.definition.get(key))}" for key in ("handoff", "rules")]
        for name, flow in self.definition["flows"].items():
            lines.append(f"{name}: {json.dumps({k: v for k, v in flow.items() if k != 'states'})}")
            lines += [f"  {state}: {json.dumps(body)}" for state, body in flow["states"].items()]
        options = self.definition["tools"]
        lines += [f"{tool} {options.get(name, '')}" for name, tool in self.signatures.items()]
        return "\n".join(lines)

    def declare(self, signature: Signature, **options: Any) -> str:
        self.signatures[signature.name] = signature
        if signature.kind != "predicate":
            self.definition["tools"][signature.name] = {
                "read_only": signature.kind == "read",
                **options,
            }
        return signature.name
