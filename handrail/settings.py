"""What the environment configures, and where the bundled agents are."""

import json
import os
import re
from pathlib import Path
from typing import Any, Literal

import retrieval
from handrail.errors import InputError

_ON, _OFF = ("1", "true", "yes", "on"), ("0", "false", "no", "off")


def _variable(name: str) -> str | None:
    return os.environ.get(f"HANDRAIL_{name}", "").strip() or None


def home() -> Path:
    return Path(_variable("HOME") or ".handrail").expanduser().absolute()


def model() -> str | None:
    return _variable("MODEL")


def model_timeout() -> float | None:
    given = _variable("MODEL_TIMEOUT")
    if given and not (re.fullmatch(r"\d{0,6}\.?\d{1,6}", given) and float(given)):
        raise InputError(f"HANDRAIL_MODEL_TIMEOUT is {given!r}, not a number of seconds.")
    return float(given) if given else None


def model_context() -> int | None:
    given = _variable("MODEL_CONTEXT")
    if given and not (re.fullmatch(r"[0-9]{1,9}", given) and int(given)):
        raise InputError(f"HANDRAIL_MODEL_CONTEXT is {given!r}, not a number of tokens.")
    return int(given) if given else None


def model_options() -> dict[str, Any]:
    # The value is never quoted, since it can hold a key.
    advice = 'Write it as {"temperature": 0}, in single quotes in a shell.'
    try:
        options = json.loads(_variable("MODEL_OPTIONS") or "{}")
    except json.JSONDecodeError as error:
        raise InputError(
            f"HANDRAIL_MODEL_OPTIONS is not JSON, at character {error.pos + 1}. {advice}"
        ) from None
    if not isinstance(options, dict):
        raise InputError(f"HANDRAIL_MODEL_OPTIONS is not a JSON object. {advice}")
    return options


def store_url() -> str | None:
    return _variable("STORE")


def key() -> str | None:
    return _variable("KEY")


def api_key() -> str | None:
    return _variable("API_KEY")


def operator_key() -> str | None:
    return _variable("OPERATOR_KEY")


def rate_limit() -> int | None:
    given = _variable("RATE_LIMIT")
    if given and not (given.isdecimal() and int(given)):
        raise InputError(f"HANDRAIL_RATE_LIMIT is {given!r}, not a number of messages.")
    return int(given) if given else None


def chroma() -> "retrieval.ChromaServer | None":
    if (url := _variable("CHROMA")) is None:
        return None
    tenant, database = _variable("CHROMA_TENANT"), _variable("CHROMA_DATABASE")
    return retrieval.ChromaServer(url, tenant, database, _variable("CHROMA_KEY"))


def embeddings() -> str | None:
    return _variable("EMBEDDINGS")


def rerank() -> bool:
    given = (_variable("RERANK") or "0").lower()
    if given not in (*_ON, *_OFF):
        raise InputError(f"HANDRAIL_RERANK is {given!r}. Set it to 1 or 0.")
    return given in _ON


def index(folder: Path, under: Path | None = None) -> "retrieval.Index":
    """A folder's index, where and as the environment has it."""
    return retrieval.Index(
        folder, under or home(), chroma_url=chroma(), embeddings=embeddings(), rerank=rerank()
    )


def bundled(kind: Literal["graphs", "knowledge"]) -> Path:
    """Inside the package when installed from a wheel, and beside it in a clone."""
    package = Path(__file__).parent
    installed = package / "bundled" / kind
    return installed if installed.is_dir() else package.parent / kind
