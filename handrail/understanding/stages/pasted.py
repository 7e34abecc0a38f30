"""Takes a request that comes with the text it is about: "summarise this: …"."""

import re

from handrail.machine.commands import Command
from handrail.understanding import clauses, requests, values
from handrail.understanding.intents import Intents
from handrail.understanding.situation import Situation

_INTRODUCED = re.compile(
    r"\s*(?P<request>[^:\n]{2,160}?)\s*(?::\s|:?\n)\s*(?P<text>\S.*)", re.DOTALL
)
_FEWEST_WORDS = 4


def request(situation: Situation, intents: Intents, message: str) -> list[Command]:
    match = _INTRODUCED.match(message[:400])
    if not match or len(clauses.words(match["text"])) < _FEWEST_WORDS or situation.asks_for_words:
        return []
    blueprint, asking = situation.blueprint, match["request"]
    prose = {slot for slot in blueprint.definition.slots if blueprint.slots.is_prose(slot)}
    found = clauses.split(situation.language, asking) if prose else []
    for wanted in requests.find(situation, intents, asking, found)[:1]:
        for slot in (slot for slot in blueprint.askable(wanted.flow) if slot in prose):
            if text := blueprint.slots.parse(
                slot, message[match.start("text") :], situation.setting
            ):
                given = [*values.read_opening(situation, wanted.flow, asking), text]
                return values.start(situation, wanted.flow, given, asking, another=True)
    return []
