"""What an agent's author promises about each write, in terms that an onlooker can check."""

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


Evidence = Check | Confirmation | Approval


@dataclass(frozen=True)
class Guard:
    requires: tuple[tuple[Evidence, ...], ...]
    """One of each group."""
    flow_writes: frozenset[str] = frozenset()
    """The writes of its flow. A late yes does not reach back past one."""
    assigned: frozenset[str] = frozenset()
    """The arguments that a `set` may fill."""


@dataclass(frozen=True)
class Promises:
    guards: Mapping[str, Guard]
    """By the name of the tool that writes."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    labels: Mapping[str, Any] = field(default_factory=dict)
    """The value for each word that a question shows in place of one."""
