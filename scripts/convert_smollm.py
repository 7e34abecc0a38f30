"""Converts a SmolLM2 instruct model from Hugging Face to GGUF, without PyTorch.

python convert_smollm.py 135M out.gguf
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import snapshot_download

# GGUF's key for each setting of config.json.
COUNTS = {
    "block_count": "num_hidden_layers",
    "context_length": "max_position_embeddings",
    "embedding_length": "hidden_size",
    "feed_forward_length": "intermediate_size",
    "attention.head_count": "num_attention_heads",
    "attention.head_count_kv": "num_key_value_heads",
}
FLOATS = {"rope.freq_base": "rope_theta", "attention.layer_norm_rms_epsilon": "rms_norm_eps"}


def tensors(file: Path) -> Iterator[tuple[str, np.ndarray]]:
    """A safetensors file is a JSON header, then data. A bfloat16 is the top half of a float32."""
    with file.open("rb") as stream:
        (length,) = struct.unpack("<Q", stream.read(8))
        header = json.loads(stream.read(length))
    header.pop("__metadata__", None)
    data = np.memmap(file, np.uint8, "r", offset=8 + length)
    for name, entry in header.items():
        if entry["dtype"] != "BF16":
            sys.exit(f"{name} is {entry['dtype']}, and only BF16 is read.")
        halves = data[slice(*entry["data_offsets"])].view("<u2")
        yield name, (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


def convert(size: str, target: str) -> None:
    wanted = ["*.json", "merges.txt", "model.safetensors"]
    source = Path(
        snapshot_download(f"HuggingFaceTB/SmolLM2-{size}-Instruct", allow_patterns=wanted)
    )
    config = json.loads((source / "config.json").read_text())
    width = config["hidden_size"] // config["num_attention_heads"]

    writer = gguf.GGUFWriter(target, "llama")
    for key, setting in COUNTS.items():
        writer.add_uint32(f"llama.{key}", config[setting])
    for key, setting in FLOATS.items():
        writer.add_float32(f"llama.{key}", config[setting])
    writer.add_uint32("llama.rope.dimension_count", width)

    tokenizer = json.loads((source / "tokenizer.json").read_text(encoding="utf-8"))
    by_number = {number: token for token, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(by_number)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_number[number] for number in range(len(by_number))])
    writer.add_token_types(kinds)
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(source, load_merges=True).add_to_gguf(writer)

    # For rotary positions, llama.cpp wants row i of a head next to row i + width / 2.
    paired = np.arange(width).reshape(2, -1).T.ravel()
    renaming = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, values in tensors(source / "model.safetensors"):
        if ".q_proj." in name or ".k_proj." in name:
            values = values[np.add.outer(np.arange(0, len(values), width), paired).ravel()]
        stored = values.astype(np.float16) if values.ndim > 1 else values
        writer.add_tensor(renaming.get_name(name.removesuffix(".weight")) + ".weight", stored)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
