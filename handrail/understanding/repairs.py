"""Recognises the moves that work in every flow: cancel, go back, ask for a person, small talk."""

import re
from collections.abc import Collection

import numpy as np

import retrieval
from handrail.language import Language
from handrail.machine.commands import Act, Command, DontKnow, SmallTalk
from handrail.understanding.clauses import leftover, words

# Each is named after its word list. Earlier ones win: "go back to the start" restarts.
_ACTS = (Act.REDO, Act.RESTART, Act.UNDO, Act.CANCEL, Act.BACK, Act.REPEAT)
_SMALL_TALK = ("identity", "wellbeing", "hold_on", "goodbye", "thanks", "capabilities", "greeting")
_NEGATED = re.compile(r"\b(?:not|never|no need|without)\b|n['’]?t\b", re.IGNORECASE)
_LIKE_A_REPAIR = 0.66


def _is(language: Language, text: str, name: str, known: Collection[str] = ()) -> bool:
    return bool(language.pattern(name).search(text)) and not leftover(
        language, text, name, known=known
    )


def asks_for_person(language: Language, text: str) -> bool:
    if language.pattern("identity").search(text):
        return False
    verb = language.pattern("person_verbs").search(text)
    if verb and not _NEGATED.search(text[: verb.start()]):
        nearby = " ".join(words(text[verb.end() :])[:6])
        if language.pattern("persons").search(nearby) or language.pattern("persons_alone").search(
            nearby
        ):
            return True
    return _is(language, text, "persons_alone", ("help", "available"))


def repair(language: Language, text: str, known: Collection[str]) -> Command | None:
    """The repair that this part of a message is, with nothing else in it but `known` words."""
    if asks_for_person(language, text):
        return Act.PERSON
    if language.pattern("why").search(text) or _is(language, text, "why_alone"):
        return Act.WHY
    if small_talk(language, text):
        return None
    for act in _ACTS:
        if _is(language, text, act.value, () if act is Act.REPEAT else known):
            bare_word = act is Act.REPEAT and re.search(r"\bwhat\W+\w", text, re.IGNORECASE)
            phrase = language.pattern(act.value).search(text)
            if not (bare_word and phrase and " " not in phrase[0]):
                return act
    return None


def small_talk(language: Language, text: str) -> SmallTalk | None:
    if leftover(language, text, *_SMALL_TALK):
        return None
    return next((SmallTalk(n) for n in _SMALL_TALK if language.pattern(n).search(text)), None)


def by_meaning(language: Language, text: str) -> Command | None:
    """The last resort, for a wording that no list has."""
    meanings: dict[str, Command] = {act.value: act for act in _ACTS if act is not Act.REDO}
    meanings |= {"why": Act.WHY, "dont_know": DontKnow()}
    meanings |= {name: SmallTalk(name) for name in _SMALL_TALK}
    phrases = [(name, p) for name in meanings for p in language.words(name) if " " in p]
    vectors = retrieval.default_encoder().encode([text, *(phrase for _, phrase in phrases)])
    scores = vectors[1:] @ vectors[0]
    name, phrase = phrases[int(np.argmax(scores))]
    # An encoder hardly tells "stop" from "don't stop".
    agrees = bool(_NEGATED.search(text)) == bool(_NEGATED.search(phrase))
    return meanings[name] if agrees and scores.max() >= _LIKE_A_REPAIR else None


def shares_phrase(language: Language, command: Command, example: str) -> bool:
    """Whether a flow's example is itself worded like this repair."""
    return isinstance(command, Act) and bool(language.pattern(command.value).search(example))
