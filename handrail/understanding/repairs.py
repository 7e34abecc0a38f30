"""Recognises the moves that work in every flow: cancel, go back, ask for a person, small talk."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

import retrieval
from handrail.language import Language
from handrail.machine.commands import Act, Command, DontKnow, SmallTalk
from handrail.understanding.clauses import body, is_only, leftover, words
from handrail.understanding.intents import Vector

# Each is named after its word list. Earlier ones win: "go back to the start" restarts.
_ACTS = (Act.RESTART, Act.REDO, Act.UNDO, Act.CANCEL, Act.BACK, Act.REPEAT)
SMALL_TALK = ("identity", "wellbeing", "hold_on", "goodbye", "thanks", "capabilities", "greeting")
_LIKENESSES = ("cancel", "restart", "back", "repeat", "why", "dont_know", "person")
_LIKE_A_REPAIR, _LONGEST_REPAIR = 0.66, 16


def asks_for_person(language: Language, text: str) -> bool:
    if language.has(text, "identity"):
        return False
    for person in language.pattern("persons", "person").finditer(text):
        before, after = text[: person.start()], text[person.end() :]
        if language.has(" ".join(words(before)[-7:]), "negations"):
            continue
        # "A table for one person" asks for nobody.
        if language.has(" ".join(words(before)[-1:]), "person_counts"):
            return False
        verbs = list(language.pattern("person_verbs").finditer(before))
        if verbs and not leftover(language, before[verbs[-1].end() :], "person_links"):
            return language.has(before, "speaking") or not leftover(language, after, "person_links")
        if language.has(after, "speaking") and not leftover(language, before, "person_links"):
            return not leftover(language, after, "speaking", "person_links", "relatives")
    return is_only(language, text, "person", language.words("person_links"))


def _asks_to_repeat(language: Language, text: str) -> bool:
    """A lone "what?" does, but not "what is it?", though all the rest of that is filler."""
    phrase = language.pattern("repeat").search(text)
    if phrase is None or leftover(language, text, "repeat", "repeat_words"):
        return False
    is_question_word = language.pattern("question_words").fullmatch(phrase[0])
    return not is_question_word or len(words(body(language, text))) == 1


def repair(language: Language, text: str, known: Collection[str]) -> Act | None:
    """The repair that this part of a message is, with nothing else in it but `known` words."""
    if asks_for_person(language, text):
        return Act.PERSON
    if language.has(text, "why") or is_only(language, text, "why_alone"):
        return Act.WHY
    if small_talk(language, text):
        return None
    for act in _ACTS[:-1]:
        if is_only(language, text, act.value, known):
            # A flow's own words may hold a "not", and "don't cancel" must not cancel.
            rest = language.pattern(act.value).sub(" ", text)
            return None if language.has(rest, "negations") else act
    return Act.REPEAT if _asks_to_repeat(language, text) else None


def is_instead(language: Language, text: str) -> bool:
    """Whether a request takes the place of the one under way: "just return it instead"."""
    found = language.pattern("instead").search(text)
    return found is not None and words(text[found.end() :])[:1] != ["of"]


def small_talk(language: Language, text: str) -> SmallTalk | None:
    if leftover(language, text, *SMALL_TALK):
        return None
    return next((SmallTalk(name) for name in SMALL_TALK if language.has(text, name)), None)


@lru_cache(maxsize=8)
def _vectors(phrases: tuple[str, ...]) -> Vector:
    return retrieval.default_encoder().encode_once(phrases)


def by_meaning(language: Language, text: str) -> Command | None:
    """The last resort, for a wording that no list has. The encoder knows only English."""
    if len(words(text)) > _LONGEST_REPAIR or not language.is_english:
        return None
    meanings: dict[str, Command] = {act.value: act for act in _ACTS if act is not Act.REDO}
    meanings |= {"why": Act.WHY, "dont_know": DontKnow()}
    meanings |= {name: SmallTalk(name) for name in SMALL_TALK}
    phrases = [(name, p) for name in meanings for p in language.words(name) if " " in p]
    meanings["person"] = Act.PERSON
    phrases += [(name, p) for name in _LIKENESSES for p in language.words(f"like_{name}")]
    vector = retrieval.default_encoder().encode([text])[0]
    scores = _vectors(tuple(phrase for _, phrase in phrases)) @ vector
    name, phrase = phrases[int(np.argmax(scores))]
    # An encoder hardly tells "stop" from "don't stop".
    agrees = language.has(text, "negations") == language.has(phrase, "negations")
    agrees = agrees and not language.has_removed(text, name)
    return meanings[name] if agrees and scores.max() >= _LIKE_A_REPAIR else None
