"""Calls any provider's chat model for a validated object, within a time limit."""

from handrail.understanding.model.asking import DEFAULT_CONTEXT, DEFAULT_TIMEOUT, Model
from handrail.understanding.model.clients import RECOMMENDED
from handrail.understanding.model.exchange import Exchange
from handrail.understanding.model.failures import ModelError, public_cause
from handrail.understanding.model.formats import Prompt

__all__ = [
    "DEFAULT_CONTEXT",
    "DEFAULT_TIMEOUT",
    "RECOMMENDED",
    "Exchange",
    "Model",
    "ModelError",
    "Prompt",
    "public_cause",
]
