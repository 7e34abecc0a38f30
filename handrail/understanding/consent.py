"""The answer to a confirmation. It is a rule, whoever reads the rest of the message."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rapidfuzz.distance import OSA

import retrieval
from handrail.language import Language, phrases
from handrail.language.phrases import Grammar, Token
from handrail.machine.commands import Act, Command, Question, Start
from handrail.slots import MASK
from handrail.slots.readings import inside, overlap
from handrail.understanding import assent, verbs
from handrail.understanding.assent import VALUE, Assent
from handrail.understanding.restating import Confirmation, marked
from handrail.understanding.situation import Situation

_LONGEST = 400
_MOST_SLIPS = 3
_ASSENTING = ("firm", "weak", "courtesy")


def is_plain_yes(language: Language, text: str) -> bool:
    """For a yes that answers no confirmation, and so has nothing to say again."""
    return len(text) <= _LONGEST and assent.is_bare_yes(language.grammar, text)


def is_plain_no(language: Language, text: str) -> bool:
    core = language.pattern("politeness").sub(" ", re.sub("[.,!¡]", " ", text)).strip()
    return language.pattern("no").fullmatch(core) is not None


def given(situation: Situation, text: str, has_question: bool = False) -> Assent | None:
    """The yes that a message is, with the questions and requests that come with it.

    With `has_question`, a sentence that ends in a question mark need not open as the grammar's do.
    """
    if not situation.confirming or len(text) > _LONGEST:
        return None
    if text.strip(" .!").isalpha() and is_plain_yes(situation.language, text):
        return Assent()  # the usual case, which needs none of the question's words
    question, tokens = Confirmation(situation), phrases.tokenize(text)
    grammar = _grammar(situation, question, question.sayable_alone)
    if (found := assent.judge(grammar, tokens)) == Assent():
        return found
    restated, others = question.mentions(text, tokens)
    tokens = list(marked(tokens, [*restated]))
    if restated and question.words != question.sayable_alone:
        grammar = _grammar(situation, question, question.words)
    found = assent.judge(grammar, tokens, has_question)
    if found is None and situation.language.is_english:
        with suppress(retrieval.RetrievalError):
            found = assent.judge(grammar, _mended(grammar, tokens))
    if found is None or not all(any(overlap(one, r) for r in found.requests) for one in others):
        return None
    said = [t for t in tokens if not any(inside((t.start, t.end), each) for each in found.asides)]
    return found if not restated or question.is_kept_to(said, restated) else None


def enforced(situation: Situation, text: str, commands: Sequence[Command]) -> list[Command]:
    """A reader can withhold a yes, and never give one."""
    if Act.AFFIRM not in commands or not situation.confirming:
        return list(commands)
    asks = any(isinstance(command, Question) for command in commands)
    # Other languages' grammars know few openings. There, only a model finds both in a message.
    found = given(situation, text, asks and not situation.language.is_english)
    starts = any(isinstance(command, Start) for command in commands)
    if found is not None and (starts or not found.requests):
        asked = " ".join(text[slice(*span)] for span in found.questions)
        return [*commands, *([Question(asked)] if asked and not (starts or asks) else [])]
    return [Act.UNCLEAR if command is Act.AFFIRM else command for command in commands]


def _grammar(situation: Situation, confirmation: Confirmation, sayable: set[str]) -> Grammar:
    """With the verb of this question, and those of its words that are `sayable`."""
    language, flow = situation.language, situation.flow
    grammar, is_undo = language.grammar, situation.snapshot.retreat is not None
    about = [situation.wording.flow(flow)] if flow and not is_undo else []
    asked = re.findall(r"[^.?!\n]+\?", situation.question)[-1:]
    firsts = {verb for sentence in (*asked, *about) for verb in _verb(grammar, sentence)}
    reversing = grammar.vocabulary("reversing")
    said = [t.text for t in phrases.tokenize(" ".join([situation.question, *about]))]
    shown = {word for value in confirmation.values for word in value.words}
    own = {word for word in said if word.isalpha()} - shown - reversing
    own = {w for w in own - grammar.vocabulary("yes", "i") if not grammar.on([w]).has("doubt")}
    own |= {w for sign, names in language.signs.items() if sign in said for w in (sign, *names)}
    deeds = [] if firsts & reversing or is_undo else ["<deeds>"]
    deeds += (firsts & own) - grammar.vocabulary("is", "will", "asking", "lead")
    own -= confirmation.words - sayable
    undoing = {*firsts, *(said if is_undo else ())} & reversing
    parts = {"word": own, "deed": deeds, "undoing": undoing, "value": [VALUE]}
    parts["sending"] = {"send"} if {"send", "<deeds>"} & {*deeds} else set()
    if verbs.inflects(grammar):
        question = asked[0] if asked and not is_undo else situation.question
        parts = {"word": verbs.neutral(grammar, question, own), "value": [VALUE]}
        parts |= verbs.sayable(grammar, question, " ".join(about), is_undo)
    if is_undo:
        parts["veto"] = ["<undoing> <value>"]  # its values are the new ones, which are to stay
    return grammar.extended(parts | {"courtesy": [f"<words_for_secret>? {phrases.literal(MASK)}"]})


def _verb(grammar: Grammar, sentence: str) -> list[str]:
    words = [token.text for token in phrases.tokenize(sentence) if token.text.isalnum()]
    matcher = grammar.on(words)
    after = [end for at in range(len(words)) for end in matcher.ends("asks_leave", at)]
    return words[max(after, default=0) :][:1]


def _mended(grammar: Grammar, tokens: Sequence[Token]) -> list[Token]:
    """Puts right a slip of the finger in a word of assent. A real word is no slip."""
    usual, doubts = grammar.vocabulary(*_ASSENTING), grammar.vocabulary("doubt")
    odd = {t.text for t in tokens if t.text.isalpha() and len(t.text) > 3} - usual
    mended = {}
    for word in sorted(odd):
        near = sorted(w for w in usual | doubts if w[0] == word[0] and OSA.distance(w, word) == 1)
        is_clear = near and (doubts - usual).isdisjoint(near)
        if is_clear and not retrieval.default_encoder().knows(word):
            mended[word] = near[0]
    fixes = mended if len(mended) <= _MOST_SLIPS else {}
    return [replace(token, text=fixes.get(token.text, token.text)) for token in tokens]
