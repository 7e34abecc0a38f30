"""Any LangChain embedding model behind one face, with a name that an index can record."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from langchain_core.embeddings import Embeddings

from retrieval.encoder import Encoder, Vectors, default_encoder, unit
from retrieval.errors import RetrievalError, first_line

_TIMEOUT_SECONDS = 30


class Embedder:
    def __init__(self, choice: Embeddings | str | None) -> None:
        """`choice` is a model, a name for LangChain's `init_embeddings`, or None for our own."""
        self._model = _named(choice) if isinstance(choice, str) else choice or default_encoder()
        self.name = _describe(self._model)
        self.embedded = isinstance(self._model, Encoder)
        self._remote_query = lru_cache(maxsize=256)(self._ask)

    def documents(self, texts: Sequence[str]) -> Vectors:
        if isinstance(self._model, Encoder):
            return self._model.encode_once(texts)
        return self._checked(lambda: self._model.embed_documents(list(texts)), len(texts))

    def queries(self, texts: Sequence[str]) -> Vectors:
        if isinstance(self._model, Encoder):
            return self._model.encode(texts)
        return np.concatenate([self._remote_query(text) for text in texts])

    def _ask(self, text: str) -> Vectors:
        return self._checked(lambda: [self._model.embed_query(text)], 1)

    def _checked(self, call: Callable[[], list[list[float]]], count: int) -> Vectors:
        try:
            vectors = np.array(call(), np.float32)
        except Exception as error:  # Each provider has errors of its own.
            raise RetrievalError(
                f"The embedding model {self.name} failed: {first_line(error)}."
            ) from error
        if vectors.ndim != 2 or len(vectors) != count or not np.isfinite(vectors).all():
            raise RetrievalError(f"The embedding model {self.name} returned malformed vectors.")
        return unit(vectors)


def _named(name: str) -> Embeddings:
    from langchain.embeddings import init_embeddings

    try:
        if name.startswith("openai:"):
            # Chunks are short, and the length check sends token ids that only OpenAI accepts.
            return init_embeddings(name, timeout=_TIMEOUT_SECONDS, check_embedding_ctx_length=False)
        return init_embeddings(name)
    except Exception as error:  # A missing package, key or provider: each raises its own type.
        raise RetrievalError(
            f"Cannot use the embedding model {name!r}: {first_line(error)}. "
            "Name it as provider:model, such as openai:text-embedding-3-small."
        ) from error


def _describe(model: Embeddings) -> str:
    """LangChain has no common attribute for a model's name, so the usual ones are tried."""
    if isinstance(model, Encoder):
        return model.model
    values = (
        getattr(model, attribute, None)
        for attribute in ("model", "model_name", "model_id", "dimensions", "size")
    )
    details = [str(value) for value in values if isinstance(value, str | int)]
    return f"{type(model).__name__}({', '.join(details)})"
