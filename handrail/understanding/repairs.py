"""Repairs and small talk in a word list's own phrases, which need no encoder and know any pack."""

from collections.abc import Collection

from handrail.language import Language
from handrail.machine.commands import Act, SmallTalk
from handrail.understanding.words import is_only, leftover, words

# Each is named after its word list. Earlier ones win: "go back to the start" restarts.
_ACTS = (Act.RESTART, Act.REDO, Act.UNDO, Act.CANCEL, Act.BACK)
SMALL_TALK = ("identity", "wellbeing", "hold_on", "goodbye", "thanks", "capabilities", "greeting")


def asks_for_person(language: Language, text: str) -> bool:
    if language.has(text, "identity", "person_counts"):
        return False
    is_called = language.has(text, "persons") and language.has(text, "person_verbs")
    lists = ("person", "persons", "person_verbs", "person_links")
    return (is_called or language.has(text, "person")) and not leftover(language, text, *lists)


def repair(language: Language, text: str, known: Collection[str]) -> Act | None:
    """The repair that this part of a message is, with nothing else in it but `known` words."""
    if asks_for_person(language, text):
        return Act.PERSON
    if language.has(text, "why") or is_only(language, text, "why_alone"):
        return Act.WHY
    if small_talk(language, text):
        return None
    for act in _ACTS:
        if is_only(language, text, act.value, known):
            # A flow's own words may hold a "not", and "don't cancel" must not cancel.
            rest = language.pattern(act.value).sub(" ", text)
            return None if language.has(rest, "negations") else act
    # A lone "what?" asks to repeat, but not "what is it?", though the rest of that is filler.
    phrase = language.pattern("repeat").search(text)
    asks = phrase and words(phrase[0]) == ["what"] and words(text)[-1] != "what"
    return Act.REPEAT if is_only(language, text, "repeat") and not asks else None


def is_instead(language: Language, text: str, known: Collection[str] = ()) -> bool:
    """Whether a request takes the place of the one under way, whose words are `known`."""
    found = language.pattern("instead").search(text)
    after = text[found.end() :].partition(",")[0] if found else ""
    if words(after)[:1] != ["of"]:
        return found is not None
    return not leftover(language, " ".join(words(after)[:3]), known=known)


def small_talk(language: Language, text: str) -> SmallTalk | None:
    if leftover(language, text, *SMALL_TALK):
        return None
    return next((SmallTalk(name) for name in SMALL_TALK if language.has(text, name)), None)
