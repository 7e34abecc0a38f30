"""What to call a slot that has no `label`. Its name may be no word that a customer knows."""

import re
from collections.abc import Mapping

from handrail.language import Language, in_words
from handrail.slots.definition import Slot

_PLAIN_WORD = re.compile(r"(?=.*[aeiouy])[a-z]{4,}|day|age|zip|tip|fee|car|pet")


def called(name: str, slots: Mapping[str, Slot], language: Language) -> str:
    slot = slots[name]
    if slot.label:
        return slot.label
    if _reads_as_a_noun(name, slot, language):
        return in_words(name)
    is_alone = sum(other.type == slot.type for other in slots.values()) == 1
    if is_alone and language.has_sentence(f"noun_{slot.type}"):
        return language.sentence(f"noun_{slot.type}")
    if slot.ask and "{" not in slot.ask:
        return language.sentence("answer_to", question=slot.ask)
    return language.sentence("noun_other")


def _reads_as_a_noun(name: str, slot: Slot, language: Language) -> bool:
    """One ordinary word does, and so do words that the author has put to the customer."""
    words = in_words(name).split()
    is_plain = language.is_english and len(words) == 1 and _PLAIN_WORD.fullmatch(words[0])
    if slot.type == "boolean" or language.opens(" ".join(words), "prepositions", "question_verbs"):
        return False
    said = " ".join(filter(None, (slot.ask, slot.rephrase, slot.why, slot.description)))
    is_said = set(words) <= set(re.findall(r"\w+", said.casefold()))
    return is_said or bool(is_plain)
