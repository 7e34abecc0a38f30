"""The optional reranker: a cross-encoder, which reads the question and a chunk together.

Its six layers run in NumPy from the published weights, so turning it on installs nothing.
"""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from retrieval.chunks import searchable
from retrieval.encoder import Vectors
from retrieval.errors import RetrievalError, first_line
from retrieval.excerpt import Excerpt
from retrieval.hub import RERANKER

CANDIDATES = 10
# Its logits span about 20. It adds to the first score, which alone knows the conversation.
_WEIGHT = 0.03
_LAYERS, _HEADS, _MAX_TOKENS = 6, 12, 320
_LOADING = threading.Lock()


def rerank(query: str, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    with _LOADING:
        model = _cross_encoder()
    rescored = [
        replace(each, score=each.score + _WEIGHT * model.relevance(query, searchable(each)))
        for each in excerpts
    ]
    return sorted(rescored, key=lambda each: -each.score)


class CrossEncoder:
    def __init__(self) -> None:
        vocabulary, weights = RERANKER.file("tokenizer.json"), RERANKER.file("model.safetensors")
        try:
            tokenizer = Tokenizer.from_file(str(vocabulary))
            loaded = load_file(weights)
        except Exception as error:  # Neither library has a base class for its errors.
            raise RetrievalError(
                f"The reranker in {weights.parent} cannot be loaded ({first_line(error)}). "
                "Delete that copy and fetch it again."
            ) from error
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._weights = {name.removeprefix("bert."): array for name, array in loaded.items()}

    def relevance(self, query: str, text: str) -> float:
        """A logit: above 0 the text probably answers."""
        tokens = self._tokenizer.encode((query, text))
        states = self._normalise(
            "embeddings",
            self._weights["embeddings.word_embeddings.weight"][tokens.ids]
            + self._weights["embeddings.token_type_embeddings.weight"][tokens.type_ids]
            + self._weights["embeddings.position_embeddings.weight"][: len(tokens)],
        )
        for layer in range(_LAYERS):
            # Only the first token is classified, so the last layer need not update the others.
            updated = states[:1] if layer == _LAYERS - 1 else states
            states = self._layer(f"encoder.layer.{layer}", updated, states)
        return float(
            self._linear("classifier", np.tanh(self._linear("pooler.dense", states)))[0, 0]
        )

    def _layer(self, name: str, updated: Vectors, states: Vectors) -> Vectors:
        def heads(part: str, source: Vectors) -> Vectors:
            projected = self._linear(f"{name}.attention.self.{part}", source)
            return projected.reshape(len(source), _HEADS, -1).transpose(1, 0, 2)

        queries, keys = heads("query", updated), heads("key", states)
        attention = queries @ keys.transpose(0, 2, 1) * keys.shape[-1] ** -0.5
        attention = np.exp(attention - attention.max(axis=-1, keepdims=True))
        mixed = attention @ heads("value", states) / attention.sum(axis=-1, keepdims=True)
        mixed = mixed.transpose(1, 0, 2).reshape(len(updated), -1)
        attended = self._residual(f"{name}.attention.output", mixed, updated)
        hidden = self._linear(f"{name}.intermediate.dense", attended)
        # GELU, in its tanh form, since NumPy has no erf.
        hidden *= 0.5 + 0.5 * np.tanh(hidden * (0.7978846 + 0.0356774 * hidden * hidden))
        return self._residual(f"{name}.output", hidden, attended)

    def _residual(self, name: str, change: Vectors, states: Vectors) -> Vectors:
        return self._normalise(name, self._linear(f"{name}.dense", change) + states)

    def _linear(self, name: str, states: Vectors) -> Vectors:
        weight, bias = self._weights[f"{name}.weight"], self._weights[f"{name}.bias"]
        return np.asarray(states @ weight.T + bias, np.float32)

    def _normalise(self, name: str, states: Vectors) -> Vectors:
        centred = states - states.mean(axis=-1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + 1e-12)
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return np.asarray(scaled * weight + bias, np.float32)


_cross_encoder = cache(CrossEncoder)
