"""Matches a message to the exits of an open state, by meaning."""

import retrieval
from handrail.definition.nodes import Node
from handrail.language import Language
from handrail.understanding import clauses, consent, repairs
from handrail.understanding.clauses import Clause, Mood
from handrail.understanding.situation import Situation
from handrail.understanding.stages import agreeing

_STATED, _ASKED, _PARAPHRASED = 0.42, 0.5, 0.5
_OPPOSITE = 0.2


def _paraphrases(situation: Situation, text: str) -> list[str]:
    """A short reply such as "no thanks" is nothing like the words that describe it."""
    language = situation.language
    talk = repairs.small_talk(language, text)
    agrees = consent.is_plain_yes(language, text)
    refuses = agreeing.refuses(language, clauses.split(language, text))
    if repairs.asks_for_person(language, text):
        return list(language.words("exit_person"))
    declines = refuses and not clauses.leftover(language, text, "no", "goodbye", "cancel")
    if declines or (talk and talk.sentence in ("goodbye", "thanks") and not (agrees or refuses)):
        return list(language.words("exit_closing"))
    return list(language.words("exit_agreeing")) if agrees else []


def _only_asks(language: Language, clause: Clause) -> bool:
    is_fact = language.opens(clauses.body(language, clause.text), "plain_question_verbs")
    return clause.mood is Mood.QUESTION or (clause.mood is Mood.PROPOSAL and is_fact)


def _expects_a_question(language: Language, wording: str) -> bool:
    return language.has(wording, "asking") or clauses.mood(language, wording) is Mood.QUESTION


def match(situation: Situation, node: Node, text: str) -> str | None:
    language = situation.language
    described = [
        (event, language.pattern("exit_subjects").sub("", wording).strip() or wording)
        for event, wordings in node.exits.items()
        for wording in wordings
    ]
    if not described:
        return None
    found = clauses.split(language, text)
    spoken = list(dict.fromkeys([text, *(clause.text for clause in found[:5])]))
    paraphrases = _paraphrases(situation, text)
    encode = retrieval.default_encoder().encode
    scores = encode([*spoken, *paraphrases]) @ encode([wording for _, wording in described]).T
    if paraphrases:
        best = scores.max(axis=0)
        return described[int(best.argmax())][0] if best.max() >= _PARAPHRASED else None
    negated = language.has(text, "no")
    # A refusal in so many words rules out the exit that it names.
    penalty = 1 if language.has(text, "refusing") else _OPPOSITE
    best = scores.max(axis=0) - [penalty * (language.has(w, "no") != negated) for _, w in described]
    if all(_only_asks(language, clause) for clause in found):
        # "Is the demo free?" is about a demo, and does not ask for one.
        best -= [0 if _expects_a_question(language, w) else _OPPOSITE for _, w in described]
    asked = any(clause.mood in (Mood.QUESTION, Mood.PROPOSAL) for clause in found)
    least = max(_ASKED, situation.look_up(text).confidence - 0.05) if asked else _STATED
    return described[int(best.argmax())][0] if best.max() >= least else None
