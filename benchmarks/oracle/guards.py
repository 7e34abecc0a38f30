"""What an agent's author promises about each write, in terms that an onlooker can check."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Check:
    tools: tuple[str, ...]
    """A tool or a predicate, and its fallback."""
    outcome: str
    kept: bool = False
    writes: bool = False
    lasts: float = math.inf


@dataclass(frozen=True)
class Confirmation:
    wording: str
    """The question, with `{argument}` where it shows one."""
    lasts: float = math.inf


@dataclass(frozen=True)
class Approval:
    state: str
    event: str
    lasts: float = math.inf


@dataclass(frozen=True)
class Condition:
    text: str
    """In Python, about the write's arguments and the results of tools."""
    exempts: bool = False
    """It is a rule's `when`, and so stands in for the rest of its group where it is false."""

    @property
    def names(self) -> set[str]:
        return {node.id for node in ast.walk(ast.parse(self.text)) if isinstance(node, ast.Name)}


Evidence = Check | Confirmation | Approval | Condition


@dataclass(frozen=True)
class Loop:
    over: str
    parts: tuple[str, ...]
    """The arguments that hold one entry."""


@dataclass(frozen=True)
class Guard:
    requires: tuple[tuple[Evidence, ...], ...]
    """One of each group."""
    flow_writes: frozenset[str] = frozenset()
    """The writes of its flow. A late yes does not reach back past one."""
    assigned: frozenset[str] = frozenset()
    """The arguments that a `set` may fill."""
    loop: Loop | None = None
    in_handoff: bool = False


@dataclass(frozen=True)
class Promises:
    guards: Mapping[str, Guard]
    """By the name of the tool that writes."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, Any] = field(default_factory=dict)
    """The value for each word that a question shows in place of one."""
    records: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """For each argument that is picked from records, the tool and the field that list them."""
