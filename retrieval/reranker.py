"""The optional reranker: a cross-encoder, which reads the question and a chunk together.

Its weights come as safetensors, and are bound to ONNX Runtime's own BERT operators.
"""

import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from onnx import numpy_helper, parser
from safetensors.numpy import load_file

from retrieval import runtime
from retrieval.chunks import searchable
from retrieval.excerpt import Excerpt
from retrieval.hub import RERANKER

CANDIDATES = 10
# Its logits span about 20. It adds to the first score, which alone knows the conversation.
_WEIGHT = 0.03
_LAYERS, _MAX_TOKENS = 6, 320
_LOADING = threading.Lock()

# A name in quotation marks is that of a weight in the file.
_MODEL = """
<ir_version: 9, opset_import: ["" : 17, "com.microsoft" : 1]>
reranker (int32[1, N] ids, int32[1, N] types) => (float[1, 1] logit) <int64 first = {{0}}> {{
    x0, mask = com.microsoft.EmbedLayerNormalization<epsilon = 1e-12>(
        ids, types, "embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight",
        "embeddings.token_type_embeddings.weight",
        "embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias")
    {layers}
    opening = Gather<axis = 1>(x{last}, first)
    dense = Gemm(opening, "pooler.dense.weight", "pooler.dense.bias")
    pooled = Tanh(dense)
    logit = Gemm(pooled, "classifier.weight", "classifier.bias")
}}"""
_LAYER = """
    w{n} = Concat<axis = 1>("{a}.self.query.weight", "{a}.self.key.weight", "{a}.self.value.weight")
    b{n} = Concat<axis = 0>("{a}.self.query.bias", "{a}.self.key.bias", "{a}.self.value.bias")
    heads{n} = com.microsoft.Attention<num_heads = 12>(x{n}, w{n}, b{n})
    mixed{n} = MatMul(heads{n}, "{a}.output.dense.weight")
    attended{n} = com.microsoft.SkipLayerNormalization<epsilon = 1e-12>(mixed{n}, x{n},
        "{a}.output.LayerNorm.weight", "{a}.output.LayerNorm.bias", "{a}.output.dense.bias")
    wide{n} = MatMul(attended{n}, "{layer}.intermediate.dense.weight")
    active{n} = com.microsoft.BiasGelu(wide{n}, "{layer}.intermediate.dense.bias")
    narrow{n} = MatMul(active{n}, "{layer}.output.dense.weight")
    x{next} = com.microsoft.SkipLayerNormalization<epsilon = 1e-12>(narrow{n}, attended{n},
        "{layer}.output.LayerNorm.weight", "{layer}.output.LayerNorm.bias",
        "{layer}.output.dense.bias")"""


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
        self._tokenizer, self._session = runtime.load(
            "reranker", vocabulary, lambda: _graph(weights), _MAX_TOKENS
        )

    def relevance(self, query: str, text: str) -> float:
        """A logit: above 0 the text probably answers."""
        tokens = self._tokenizer.encode((query, text))
        ids, types = (np.array([each], np.int32) for each in (tokens.ids, tokens.type_ids))
        return float(self._session.run(None, {"ids": ids, "types": types})[0].item())


def _graph(weights: Path) -> bytes:
    layers = (
        _LAYER.format(n=n, next=n + 1, layer=f"encoder.layer.{n}", a=f"encoder.layer.{n}.attention")
        for n in range(_LAYERS)
    )
    model = parser.parse_model(_MODEL.format(layers="".join(layers), last=_LAYERS))
    for name, array in load_file(weights).items():
        # PyTorch stores a linear layer's matrix transposed.
        values = array if "embeddings" in name else array.T
        model.graph.initializer.append(numpy_helper.from_array(values, name.removeprefix("bert.")))
    return bytes(model.SerializeToString())


_cross_encoder = cache(CrossEncoder)
