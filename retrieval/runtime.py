"""Opens a model and its tokenizer on ONNX Runtime."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from retrieval.errors import RetrievalError, first_line

if TYPE_CHECKING:
    from tokenizers import CompiledTokenizer


def load(
    name: str, vocabulary: Path, graph: Callable[[], Path | bytes], max_tokens: int
) -> "tuple[CompiledTokenizer, Any]":
    import onnxruntime  # type: ignore[import-untyped]
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Idle threads that spin would take the cores that other workers need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    try:
        tokenizer = Tokenizer.from_file(str(vocabulary))
        session = onnxruntime.InferenceSession(graph(), options, ["CPUExecutionProvider"])
    except Exception as error:  # None of these libraries has a base class for its errors.
        raise RetrievalError(
            f"The {name} in {vocabulary.parent} cannot be loaded ({first_line(error)}). "
            "Delete that copy and fetch it again."
        ) from error
    # The published tokenizers may cut and pad to fewer tokens than the models read.
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_length=max_tokens)
    return tokenizer.compile(), session
