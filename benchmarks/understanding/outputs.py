"""Keeps a model's raw outputs by prompt, so that a run can be resumed or scored again."""

from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from langchain_core.caches import BaseCache
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, Generation


class Outputs(BaseCache):
    def __init__(self, folder: Path, model: str) -> None:
        self._folder, self._model = folder, model
        folder.mkdir(parents=True, exist_ok=True)

    def _path(self, prompt: str) -> Path:
        return self._folder / f"{sha256((self._model + prompt).encode()).hexdigest()}.txt"

    def lookup(self, prompt: str, llm_string: str) -> list[Generation] | None:
        path = self._path(prompt)
        if not path.exists():
            return None
        return [ChatGeneration(message=AIMessage(path.read_text(encoding="utf-8")))]

    def update(self, prompt: str, llm_string: str, return_val: Sequence[Generation]) -> None:
        # An output that came as a tool call has no text to keep.
        if text := return_val[0].text:
            self._path(prompt).write_text(text, encoding="utf-8")

    def clear(self, **kwargs: Any) -> None:
        for path in self._folder.glob("*.txt"):
            path.unlink()
