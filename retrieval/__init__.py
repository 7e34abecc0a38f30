"""Documents in, cited excerpts out, and what each user said before.

Names are imported on first use, because Chroma and ONNX Runtime take a second or two to load.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from retrieval.encoder import Encoder, default_encoder
    from retrieval.errors import RetrievalError
    from retrieval.excerpt import Excerpt
    from retrieval.index import Index
    from retrieval.link import ChromaServer
    from retrieval.memory import Memory, Recollection
    from retrieval.quotation import Quotation, quote
    from retrieval.report import Report
    from retrieval.scopes import in_scope, scope_names, unmatched

__all__ = [
    "ChromaServer",
    "Encoder",
    "Excerpt",
    "Index",
    "Memory",
    "Quotation",
    "Recollection",
    "Report",
    "RetrievalError",
    "default_encoder",
    "in_scope",
    "quote",
    "scope_names",
    "unmatched",
]

_MODULES = {
    "ChromaServer": "link",
    "Encoder": "encoder",
    "Excerpt": "excerpt",
    "Index": "index",
    "Memory": "memory",
    "Quotation": "quotation",
    "Recollection": "memory",
    "Report": "report",
    "RetrievalError": "errors",
    "default_encoder": "encoder",
    "in_scope": "scopes",
    "quote": "quotation",
    "scope_names": "scopes",
    "unmatched": "scopes",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
