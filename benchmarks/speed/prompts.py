"""How often `bank` calls a model, and how long its prompts are."""

import json
import os
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks.crashes.leaks import Listener
from handrail import Agent

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
_SCRIPT = (
    ("other", "hello, I need to send some money to a friend"),
    ("bare", "12345678"),
    ("bare", "4321"),
    ("other", "it's for Bob, and he needs it soon"),
    ("answer", "is there a fee for a transfer?"),
    ("bare", "20"),
    ("other", "wait, make that 30 dollars, and to Alice"),
    ("answer", "how long does a transfer take to arrive?"),
    ("bare", "yes"),
    ("other", "could you tell me my balance now"),
    ("other", "now I want to send Bob 5 dollars as well"),
    ("other", "no, sorry, I meant fifteen dollars"),
    ("bare", "no"),
)


def model(_: Path, __: int) -> dict[str, Any]:
    """The model is a stand-in that proposes nothing, so what the parsers read stands."""
    listener, calls = Listener(), dict[str, list[int]]()
    os.environ.update(OPENAI_BASE_URL=listener.url, OPENAI_API_KEY="none")
    with Agent.load("bank", model="openai:mock") as agent:
        for kind, text in _SCRIPT:
            calls.setdefault(kind, []).append(agent.send("c", text).model_calls)
    listener.shutdown()
    tokenizer = Tokenizer.from_file(hf_hub_download(TOKENIZER, "tokenizer.json")).compile()
    prompts = [
        [len(tokenizer.encode(message["content"]).ids) for message in request["messages"]]
        for request in map(json.loads, listener.bodies["model requests"])
        if "commands" in request["response_format"]["json_schema"]["schema"]["properties"]
    ]
    totals = [sum(prompt) for prompt in prompts]
    return {
        "calls for each turn": calls,
        "tokens to understand": {"mean": sum(totals) / len(totals), "most": max(totals)},
        "of them in the constant opening": sorted({prompt[0] for prompt in prompts}),
    }
