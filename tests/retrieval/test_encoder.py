import numpy as np
import pytest

from retrieval import Encoder, RetrievalError, default_encoder
from retrieval.hub import ENCODER


def test_similar_texts_get_similar_unit_vectors():
    vectors = default_encoder().encode(["my dog", "a puppy", "interest rates"])
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_a_vector_does_not_depend_on_its_batch():
    alone = default_encoder().encode_once(["a table for two"])[0]
    among = default_encoder().encode_once(
        ["a table for two at nine", "a table for two", "x " * 300]
    )
    assert among[1] == pytest.approx(alone, abs=1e-5)


def test_words_past_the_tokenizers_own_limit_count():
    first, second = default_encoder().encode(
        [f"{'the ' * 140}{end * 50}" for end in ("dog ", "tax ")]
    )
    assert first @ second < 0.9


def test_odd_input_is_embedded():
    assert default_encoder().encode([]).shape == (0, 384)
    assert np.isfinite(default_encoder().encode(["", "\ud800\x00", "a" * 10**6])).all()


def test_a_caller_cannot_corrupt_the_cache():
    default_encoder().encode(["cached"])[0][:] = 0
    assert default_encoder().encode(["cached"]).any()


def test_a_local_folder_replaces_the_download(tmp_path):
    with pytest.raises(RetrievalError, match=r"has no tokenizer\.json"):
        Encoder(tmp_path).encode(["hello"])
    (tmp_path / "tokenizer.json").symlink_to(ENCODER.file("tokenizer.json"))
    (tmp_path / "model.onnx").write_bytes(b"cut short")
    with pytest.raises(RetrievalError, match="cannot be loaded"):
        Encoder(tmp_path).encode(["hello"])
    (tmp_path / "model.onnx").unlink()
    (tmp_path / "model.onnx").symlink_to(ENCODER.file("onnx/model.onnx"))
    assert Encoder(tmp_path).embed_query("hello") == default_encoder().embed_query("hello")


ENCODE = """
import sys, retrieval
print(sorted({"chromadb", "onnxruntime", "langchain_core", "numpy"} & set(sys.modules)))
try:
    print(retrieval.default_encoder().encode(["hello"]).shape)
except retrieval.RetrievalError as error:
    print(error)
"""


def test_import_is_light_and_a_cached_model_needs_no_network(spawn, monkeypatch, closed_url):
    default_encoder().encode(["download it"])
    monkeypatch.setenv("HF_ENDPOINT", closed_url)
    assert spawn(ENCODE).communicate()[0] == "[]\n(1, 384)\n"


def test_a_failed_download_says_what_to_do(spawn, monkeypatch, tmp_path):
    monkeypatch.delenv("HANDRAIL_ENCODER_FOLDER", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    output = spawn(ENCODE).communicate()[0]
    assert "Could not download" in output
    assert "HANDRAIL_ENCODER_FOLDER" in output
