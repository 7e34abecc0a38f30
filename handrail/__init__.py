"""Business agents that cannot skip a step.

What this module exports is the whole public Python API. Names are imported on first use, so that
`handrail --help` and `handrail check` do not wait for LangGraph.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handrail.agent import Agent
    from handrail.definition.models import Definition, Flow, Rule, State
    from handrail.errors import DefinitionError, HandrailError, InputError, StoreError
    from handrail.runtime.reply import Reply
    from handrail.slots import Card, Slot
    from handrail.store.step import Step
    from handrail.tools.tool import Outcome, tool
    from retrieval import Excerpt

__all__ = [
    "Agent",
    "Card",
    "Definition",
    "DefinitionError",
    "Excerpt",
    "Flow",
    "HandrailError",
    "InputError",
    "Outcome",
    "Reply",
    "Rule",
    "Slot",
    "State",
    "Step",
    "StoreError",
    "tool",
]

_MODULES = {
    ".agent": ("Agent",),
    ".definition.models": ("Definition", "Flow", "Rule", "State"),
    ".errors": ("DefinitionError", "HandrailError", "InputError", "StoreError"),
    ".runtime.reply": ("Reply",),
    ".slots": ("Card", "Slot"),
    ".store.step": ("Step",),
    ".tools.tool": ("Outcome", "tool"),
    "retrieval": ("Excerpt",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(module, __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
