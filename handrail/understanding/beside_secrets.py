"""A secret that goes to a write sets it off, as a yes does. So nothing beside it may be ignored."""

import re
from collections.abc import Collection

from handrail.slots import MASK
from handrail.understanding import consent
from handrail.understanding.situation import Situation
from handrail.understanding.words import leftover, words

_BREAKS = re.compile(rf"{re.escape(MASK)}|[,.;:!?\n()]")
_HARMLESS = ("handing_over", "value_card_talk", "value_number_labels", "politeness", "thanks")
_OWN_NAME = re.compile(r"(?i:\b(?:name|cardholder)(?: on (?:the card|it)| is|:)*)(?: [A-Z]\S*)+")


def unexplained(situation: Situation, text: str, given: Collection[str]) -> str | None:
    """The first part of a masked message that does more than hand these secrets over."""
    run, blueprint, language = situation.snapshot.run, situation.blueprint, situation.language
    if run is None or not given:
        return None
    parts = [part.strip() for part in _BREAKS.split(_OWN_NAME.sub("name", text))]
    if blueprint.written(run.flow).isdisjoint(given):
        # A secret that is only checked sets nothing off, so only a wish is worth a mention.
        return next((p for p in parts if language.has(p, "value_changes", "forbidding")), None)
    known = words(" ".join([situation.question, *map(blueprint.slots.label, situation.among)]))
    for part in parts:
        says_more = leftover(language, part, *_HARMLESS, known=known)
        is_doubtful = says_more or language.has(part, "negations")
        if is_doubtful and not consent.is_plain_yes(language, part):
            return part
    return None
