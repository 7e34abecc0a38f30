"""Stores what a user would. For a new format: python -m tests.release.storing ARCHIVE"""

import json
import os
import sys
import tarfile
import tempfile
from contextlib import suppress
from pathlib import Path

from handrail import Agent
from handrail.runtime import actions
from tests.execution.parts import Clock, Crash

DESK = Path(__file__).with_name("desk")
KEYS = {"plain": "", "encrypted": "a passphrase"}
_VERIFIED = ["pay a bill", "12345678", "4321"]
CONVERSATIONS = {
    "asking": ["pay a bill", "12345678"],
    "confirming": [*_VERIFIED, "does paying a bill cost anything?", "20"],
    "waiting": [*_VERIFIED, "20", "yes"],
    "unknown": [*_VERIFIED, "13", "yes"],
    "interrupted": [*_VERIFIED, "20"],
    "clarifying": [*_VERIFIED, "20 or 30"],
    "unseen": [*_VERIFIED, "20", "yes"],
    "remembered": ["I am allergic to walnuts"],
    "recalling": ["what did I say I am allergic to?"],
}


def _store(home, name):
    clock = Clock()
    with Agent.load(DESK, store=home / f"{name}.sqlite", clock=clock) as agent:
        for conversation, texts in CONVERSATIONS.items():
            user = "ann" if conversation.startswith("re") else None
            for number, text in enumerate(texts):
                agent.send(conversation, text, user=user, message_id=f"m{number}")
        agent._engine.act("unseen", actions.take_over("desk 4"), delivered=False)
        run = agent._engine.services.execute

        def dying(*arguments):
            clock.fuse = 1
            return run(*arguments)

        agent._engine.services.execute = dying
        with suppress(Crash):
            agent.send("interrupted", "yes")
        return {c: [step.to_json() for step in agent.steps(c)] for c in CONVERSATIONS}


def _anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


def main(archive):
    with tempfile.TemporaryDirectory() as scratch:
        home, ledgers = Path(scratch), {}
        for name, key in KEYS.items():
            os.environ.update(HANDRAIL_HOME=scratch, HANDRAIL_KEY=key)
            ledgers[name] = _store(home, name)
        (home / "ledgers.json").write_text(json.dumps(ledgers))
        with tarfile.open(archive, "x:xz") as packed:
            packed.add(home, ".", filter=_anonymous)


if __name__ == "__main__":
    main(sys.argv[1])
