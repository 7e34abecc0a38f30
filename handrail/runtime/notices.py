"""What a turn tells the business. The notices are saved with it, and `webhook` sends them."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from handrail.runtime import ledger
from handrail.runtime.inbox import Item
from handrail.runtime.reply import Reply
from handrail.runtime.turn import Turn

_TYPES = {"handoff": "handoff.started", "request": "request.waiting", "unknown": "write.unknown"}


def announce(turn: Turn, reply: Reply, new: Sequence[Item]) -> None:
    """For a turn whose reply has just been logged."""
    # A host, or a caller who is being prompted, gets the reply itself.
    is_answer = turn.trigger.text is not None or turn.trigger.prompts or turn.hosted
    if not is_answer and (text := turn.output.fresh()):
        acts = ledger.only(ledger.Operated, turn.record.unsaved())
        person = next((act for act in acts if act.action == "reply"), None)
        said = {
            "conversation": reply.conversation,
            "user": turn.record.user,
            "number": turn.record.length,
            "speaker": "person" if person else "agent",
            "operator": person and person.operator,
            "text": text,
            "status": reply.status,
            "asking": reply.asking,
            "choices": reply.choices,
        }
        _notify(turn, "message.outgoing", said)
    for item in new:
        _notify(turn, _TYPES[item.kind], item.model_dump(mode="json"))


def _notify(turn: Turn, kind: str, data: Mapping[str, Any]) -> None:
    agent, at = turn.scene.blueprint.definition.name, turn.scene.now.isoformat()
    body = {"type": kind, "timestamp": at, "agent": agent, "data": data}
    turn.record.notify(json.dumps(body).encode())
