"""Model files: from a local folder, the Hugging Face cache, or a download, in that order."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from retrieval.errors import RetrievalError, first_line


@dataclass(frozen=True)
class Model:
    repository: str
    revision: str
    """A commit, so that an upstream change cannot silently alter the vectors of an index."""
    variable: str
    """The environment variable that names a local copy."""

    def file(self, name: str, folder: Path | None = None) -> Path:
        local = folder or os.environ.get(self.variable)
        return self._local(name, Path(local).expanduser()) if local else self._from_hub(name)

    def _local(self, name: str, folder: Path) -> Path:
        for path in (folder / name, folder / Path(name).name):
            if path.is_file():
                return path
        raise RetrievalError(
            f"The model folder {folder} has no {name}. "
            f"Copy it from {self.repository} on Hugging Face, or unset {self.variable}."
        )

    def _from_hub(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download, try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        print(f"Downloading {name} of {self.repository} (once)…", file=sys.stderr, flush=True)
        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except Exception as error:  # The hub client lets its transport's own errors through.
            raise RetrievalError(
                f"Could not download {name} of {self.repository} from Hugging Face "
                f"({first_line(error.__cause__ or error)}). Check the connection, "
                f"or set {self.variable} to a folder that holds the model."
            ) from error


ENCODER = Model(
    "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9", "HANDRAIL_ENCODER_FOLDER"
)
RERANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "HANDRAIL_RERANKER_FOLDER",
)
