"""Where the secret asked for is a word, all of the reply is cut out, even a "cancel".

So the raw reply is read here, by word lists alone, and only commands with no text come back.
"""

import re
from collections.abc import Sequence

from handrail.machine.commands import Command, DontKnow
from handrail.slots import Found, Reading
from handrail.understanding import repairs
from handrail.understanding.situation import Situation
from handrail.understanding.words import is_only, words

_LONGEST = 500
_BREAK = re.compile(r"[,.;!?\n]|\s[-–—]+\s")


def instead(situation: Situation, raw: str, readings: Sequence[Reading]) -> Command | None:
    """What the customer does in place of answering."""
    if not situation.asks_for_words or len(raw) > _LONGEST:
        return None
    language, asking = situation.language, str(situation.snapshot.asking)
    known = words(f"{situation.question} {situation.blueprint.slots.label(asking)}")
    if is_only(language, raw, "dont_know", known):
        return DontKnow()
    if act := repairs.repair(language, raw, ()):
        return act
    # Any sentence may be a passphrase, but a sentence with no name in it is no name.
    given = {found.slot for found in readings if isinstance(found, Found)}
    if situation.asked_type == "text":
        return None
    if language.has(raw, "dont_know") or (given and asking not in given):
        return DontKnow()
    if given and len(words(raw)) > 3:
        return None
    parts = _BREAK.split(language.pattern("joints").sub(",", raw))
    acts = (repairs.repair(language, part, ()) for part in parts)
    return next(filter(None, acts), None) or repairs.small_talk(language, raw)
