"""What the environment configures, and where the bundled agents are."""

import os
from pathlib import Path
from typing import Literal


def _variable(name: str) -> str | None:
    return os.environ.get(f"HANDRAIL_{name}", "").strip() or None


def home() -> Path:
    return Path(_variable("HOME") or ".handrail").expanduser().absolute()


def model() -> str | None:
    return _variable("MODEL")


def model_timeout() -> str | None:
    return _variable("MODEL_TIMEOUT")


def store_url() -> str | None:
    return _variable("STORE")


def key() -> str | None:
    return _variable("KEY")


def api_key() -> str | None:
    return _variable("API_KEY")


def operator_key() -> str | None:
    return _variable("OPERATOR_KEY")


def rate_limit() -> str | None:
    return _variable("RATE_LIMIT")


def chroma_url() -> str | None:
    return _variable("CHROMA")


def embeddings() -> str | None:
    return _variable("EMBEDDINGS")


def rerank() -> bool:
    return (_variable("RERANK") or "").lower() in {"1", "true", "yes", "on"}


def bundled(kind: Literal["graphs", "knowledge"]) -> Path:
    """Inside the package when installed from a wheel, and beside it in a clone."""
    package = Path(__file__).parent
    installed = package / "bundled" / kind
    return installed if installed.is_dir() else package.parent / kind
