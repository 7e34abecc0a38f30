"""Messages that no reader need read: a bare yes, no or value."""

import re

from handrail.english import thresholds
from handrail.english.dialogue.reader import abridged
from handrail.machine.commands import Act, Command
from handrail.slots import MASK, Found
from handrail.understanding import consent, repairs, values
from handrail.understanding.assent import Assent
from handrail.understanding.situation import Situation
from handrail.understanding.words import words

_LONGEST_BARE = 200  # characters
_SURELY_PLAIN, _LIKELY_PLAIN = 3, 5  # words


def read(situation: Situation, text: str, has_model: bool) -> list[Command] | None:
    language, slots = situation.language, situation.blueprint.slots
    if MASK in text and not words(text.replace(MASK, "")):
        return []
    if situation.asked_type == "text" and len(words(text)) >= thresholds.LONG_ACCOUNT:
        is_short = abridged(text) == text and language.is_english
        among = situation.among if is_short else [str(situation.snapshot.asking)]
        readings = slots.read(text, among, situation.setting)
        return [values.command(situation, reading) for reading in readings] or [Act.UNCLEAR]
    if len(text) > _LONGEST_BARE or situation.in_open_state or situation.snapshot.clarifying:
        return None
    if consent.given(situation, text) == Assent():
        return [Act.AFFIRM]
    asks_for_more = situation.asked_type == "list"
    if asks_for_more and consent.is_plain_yes(language, text):
        return [Act.AFFIRM]
    if (situation.confirming or asks_for_more) and consent.is_plain_no(language, text):
        return [Act.DENY]
    if "?" in text or not situation.active or (situation.confirming and language.has(text, "yes")):
        return None
    readings = slots.read(text, situation.among, situation.setting, warily=False)
    if len(readings) != 1 or not isinstance(readings[0], Found):
        return None
    is_bare = slots.is_bare(text, readings[0]) and not repairs.small_talk(language, text)
    if not is_bare or (situation.asks_for_words and _is_a_move(situation, text)):
        return None
    # A value can span words that it has not read: "3 muffins, no wait 4, and a scone".
    is_long = len(words(text)) > _SURELY_PLAIN
    if is_long and slots.read(text, situation.among, situation.setting) != readings:
        return None
    is_beyond_doubt = not has_model or _needs_no_language(situation, text, readings[0])
    return [values.command(situation, readings[0])] if is_beyond_doubt else None


def _is_a_move(situation: Situation, text: str) -> bool:
    """Any few words could be a name, even "start over"."""
    language = situation.language
    lists = ("skip", "dont_know", "no", "change", "cancel")
    return bool(repairs.repair(language, text, ())) or language.has(text, *lists)


def _needs_no_language(situation: Situation, text: str, found: Found) -> bool:
    """The parsers know English, and would take "quiero cancelar" for a name."""
    said, kind = text[slice(*found.span)], situation.blueprint.definition.slots[found.slot].type
    if kind in ("name", "text"):
        names = re.findall(r"[^\W\d_]{3,}", said)
        is_proper = all(name[0].isupper() for name in names)
        return is_proper and (situation.language.is_english or len(names) > 1)
    if kind not in ("email", "phone", "pattern", "address") and len(words(said)) > _LIKELY_PLAIN:
        return False  # "Friday is her birthday, so the night before"
    if situation.language.is_english or kind in ("email", "phone", "pattern", "boolean"):
        return True
    labels = situation.blueprint.slots.options(found.slot, situation.setting)
    return said.isdecimal() or said.casefold() in map(str.casefold, labels)
