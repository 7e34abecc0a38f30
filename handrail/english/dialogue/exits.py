"""Matches a message to the exits of an open state, by meaning."""

import retrieval
from handrail.definition.nodes import Node
from handrail.english import thresholds
from handrail.english.dialogue import answers, clauses
from handrail.english.dialogue.clauses import Label
from handrail.understanding import consent, repairs
from handrail.understanding.situation import Situation
from handrail.understanding.words import leftover


def _paraphrases(situation: Situation, text: str) -> list[str]:
    """A short reply such as "no thanks" is nothing like the words that describe it."""
    language = situation.language
    talk = repairs.small_talk(language, text)
    agrees = consent.is_plain_yes(language, text)
    refuses = answers.refuses(language, [text])
    if repairs.asks_for_person(language, text):
        return list(language.words("exit_person"))
    declines = refuses and not leftover(language, text, "no", "goodbye", "cancel")
    if declines or (talk and talk.sentence in ("goodbye", "thanks") and not (agrees or refuses)):
        return list(language.words("exit_closing"))
    return list(language.words("exit_agreeing")) if agrees else []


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
        return described[int(best.argmax())][0] if best.max() >= thresholds.EXIT_ASKED else None
    negated, opposite = language.has(text, "no"), thresholds.EXIT_OPPOSITE
    # A refusal in so many words rules out the exit that it names.
    penalty = 1 if any(clause.label is Label.REFUSAL for clause in found) else opposite
    best = scores.max(axis=0) - [penalty * (language.has(w, "no") != negated) for _, w in described]
    if all(clause.is_question for clause in found):
        # "Is the demo free?" is about a demo, and does not ask for one.
        expects = (language.has(w, "asking") or clauses.asks(language, w) for _, w in described)
        best -= [0 if is_expected else opposite for is_expected in expects]
    least = thresholds.EXIT_STATED
    if any(c.is_question or (c.is_asked and c.label is not Label.REQUEST) for c in found):
        is_answered = situation.look_up(text).quotation is not None
        least = thresholds.EXIT_OVER_AN_ANSWER if is_answered else thresholds.EXIT_ASKED
    return described[int(best.argmax())][0] if best.max() >= least else None
