"""Takes turns for `sentences.py`, with whichever copy of Handrail is on the path."""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from types import FrameType
from typing import Any

from handrail import Agent

_OURS = tuple(f"{Path.cwd() / package}/" for package in ("handrail", "retrieval"))
_COUNTED = {
    ("onnxruntime_inference_collection.py", "run"): "encoder runs",
    ("Collection.py", "query"): "Chroma queries",
    ("Collection.py", "get"): "Chroma queries",
    ("ranking.py", "search"): "searches",
    ("candidates.py", "candidates"): "parses of slots",
    ("message.py", "__init__"): "texts tokenised for parsers",
}


class _Trace:
    def __init__(self) -> None:
        self.counts, self.files = Counter[str](), set[str]()

    def __call__(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            file = frame.f_code.co_filename
            self.files.add(file)
            if counted := _COUNTED.get((file.rpartition("/")[2], frame.f_code.co_name)):
                self.counts[counted] += 1


def _take(agent: Agent, name: str, texts: list[str], traced: bool) -> dict[str, Any]:
    for text in texts[:-1]:
        agent.send(name, text)
    trace, started = _Trace(), time.process_time()
    sys.setprofile(trace if traced else None)
    reply = agent.send(name, texts[-1])
    sys.setprofile(None)
    modules = Counter("modules" for file in trace.files if file.startswith(_OURS))
    return {
        "ms": (time.process_time() - started) * 1000,
        "filled": {"party_size", "date", "time"} <= reply.slots.keys(),
        "answered": bool(reply.sources),
        "counts": trace.counts + modules,
    }


def main() -> None:
    with Agent.load(Path("graphs/reservation"), model="") as agent:
        for line in sys.stdin:
            print(json.dumps(_take(agent, **json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
