"""CLINC150 validation (Larson et al. 2019, CC BY 3.0), without `meta` and `small_talk`.

One agent has a flow for each of the 120 intents, with its first ten training sentences as examples.
Each message opens a conversation. It is right only if that flow starts at once, so a clarifying
question counts against accuracy. An out-of-scope message is refused if no flow starts and none is
offered in a clarifying question.
"""

import json
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from trials import Trial

from handrail import Definition, Reply

NOW = datetime(2019, 3, 1, 9, tzinfo=UTC)
EXAMPLES = 10
STATES = {"REST": {"wait": "forever", "on": {"done": "END"}}, "END": {"end": "done"}}


def _judge(intent: str, reply: Reply) -> str:
    if reply.state:
        return "right" if reply.state == f"{intent}.REST" else "wrong"
    if any(choice["value"] not in ("person", False) for choice in reply.choices):
        return "asked which"
    return "right" if intent == "oos" else "refused"


def requests(folder: Path) -> Iterator[Trial]:
    data = json.loads((folder / "data_full.json").read_bytes())
    domains = json.loads((folder / "domains.json").read_bytes())
    intents = [i for name in domains if name not in ("meta", "small_talk") for i in domains[name]]
    flows = {
        intent: {
            "examples": [text for text, label in data["train"] if label == intent][:EXAMPLES],
            "states": STATES,
        }
        for intent in intents
    }
    definition = Definition.model_validate({"name": "clinc", "flows": flows})
    for text, label in data["val"] + data["oos_val"]:
        if label in flows or label == "oos":
            group = "CLINC150 out of scope" if label == "oos" else "CLINC150 in scope"
            yield Trial(group, definition, NOW, text, label, partial(_judge, label))
