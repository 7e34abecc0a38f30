"""Matches an answer to a choice's options by meaning, where it names none of them."""

from collections.abc import Sequence

import retrieval
from handrail.english import thresholds
from handrail.language import Language
from handrail.slots import Ambiguous, Found, Reading
from handrail.understanding.situation import Situation
from handrail.understanding.words import blank, leftover, words

_MOST_OPTIONS, _MOST_WORDS = 30, 8


def _is_doubtful(language: Language, text: str) -> bool:
    return language.has(language.pattern("value_yes").sub(" ", text), "no", "hedges", "dont_know")


def like_a_phrase(situation: Situation, text: str) -> Reading | None:
    """Asked why an order is to go, "I no longer need it" may be an option and no giving up."""
    asking = str(situation.snapshot.asking)
    is_choice = situation.asked_type == "choice"
    entries = situation.blueprint.slots.entries(asking, situation.setting) if is_choice else []
    named = [
        (e.value, n) for e in entries[:_MOST_OPTIONS] for n in (e.label, *e.aliases) if " " in n
    ]
    if not named or len(words(text)) < 3 or situation.blueprint.definition.slots[asking].many:
        return None
    encode = retrieval.default_encoder().encode
    scores = encode([name for _, name in named]) @ encode([text])[0]
    value = named[int(scores.argmax())][0]
    return (
        Ambiguous(asking, (value,), (0, len(text)))
        if scores.max() >= thresholds.LIKE_A_PHRASE
        else None
    )


def by_meaning(situation: Situation, text: str, readings: Sequence[Reading]) -> list[Reading]:
    """ "A concert" for Music. Never a person: Robert is near Bob, and may be someone else."""
    asking, slots, language = (
        situation.snapshot.asking,
        situation.blueprint.slots,
        situation.language,
    )
    if asking is None or situation.asked_type != "choice" or not slots.has_meanings(asking):
        return []
    if any(asking in getattr(r, "slots", [getattr(r, "slot", None)]) for r in readings):
        return []
    rest = blank(text, (reading.span for reading in readings))
    offered = slots.options(asking, situation.setting)
    if not 1 < len(offered) <= _MOST_OPTIONS or _is_doubtful(language, rest):
        return []
    label = words(slots.label(asking))
    said = leftover(language, rest, "value_fillers", "value_grammar", known=label)
    said = [word for word in said if word.isalpha()]
    if not 0 < len(said) <= _MOST_WORDS:
        return []
    encode = retrieval.default_encoder().encode
    labels = encode(list(offered))
    scores = encode([" ".join(said), *said]) @ labels.T
    nearness = scores[int(scores.max(axis=1).argmax())]
    runner_up, best = (int(index) for index in nearness.argsort()[-2:])
    # Spanish is as near to French as one option is to another, and is not a word for it.
    siblings = float(sorted(labels @ labels[best])[-2])
    taken, asked = (
        nearness[best] >= max(near, nearness[runner_up] + margin, siblings)
        for near, margin in (thresholds.OPTION_TAKEN, thresholds.OPTION_ASKED)
    )
    reading = slots.parse(asking, str(list(offered.values())[best]), situation.setting)
    if not (asked and isinstance(reading, Found)):
        return []
    start = len(rest) - len(rest.lstrip())
    span = (start, start + len(rest.split(maxsplit=1)[0]))
    is_sure = taken and not (slots.is_risky(asking) or slots.has_records(asking, situation.setting))
    return [
        Found(asking, reading.value, span) if is_sure else Ambiguous(asking, (reading.value,), span)
    ]
