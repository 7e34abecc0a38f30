"""Long-term memory: what each user said in earlier conversations."""

from retrieval.memory.notes import Recollection
from retrieval.memory.recall import Memory

__all__ = ["Memory", "Recollection"]
