"""The answer to a confirmation. It is a rule, whoever reads the rest of the message."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from rapidfuzz.distance import OSA

import retrieval
from handrail.english.tokens import is_number, singular
from handrail.language import Language, phrases
from handrail.language.phrases import Grammar, Token
from handrail.machine.commands import Act, Command, Question, Start
from handrail.machine.effects import View
from handrail.slots import MASK, Found, Span
from handrail.slots.readings import inside, overlap
from handrail.slots.values import Json
from handrail.understanding import assent, verbs
from handrail.understanding.assent import VALUE, Assent
from handrail.understanding.situation import Situation
from handrail.understanding.words import words

_LONGEST = 400
_MOST_SLIPS = 3
_JOINTS = ("and", "a", "an", "the", "my", "our", "x", "of")
_ASSENTING = ("firm", "weak", "courtesy")


def is_plain_yes(language: Language, text: str) -> bool:
    """For a yes that answers no confirmation, and so has nothing to say again."""
    found = len(text) <= _LONGEST and assent.judge(language.grammar, phrases.tokenize(text))
    return found == Assent()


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
    grammar, tokens = _grammar(situation), phrases.tokenize(text)
    if (found := assent.judge(grammar, tokens)) == Assent():
        return found
    restated, others = _mentions(situation, text)
    tokens = list(_marked(tokens, [*restated, *_literally(situation, tokens, restated)]))
    found = assent.judge(grammar, tokens, has_question)
    if found is None and situation.language.is_english:
        with suppress(retrieval.RetrievalError):
            found = assent.judge(grammar, _mended(grammar, tokens))
    is_apart = found and all(any(overlap(one, r) for r in found.requests) for one in others)
    return found if is_apart else None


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


def _grammar(situation: Situation) -> Grammar:
    """With the words of this question."""
    language, flow = situation.language, situation.flow
    grammar, is_undo = language.grammar, situation.snapshot.retreat is not None
    about = [situation.wording.flow(flow)] if flow and not is_undo else []
    asked = re.findall(r"[^.?!\n]+\?", situation.question)[-1:]
    firsts = {verb for sentence in (*asked, *about) for verb in _verb(grammar, sentence)}
    reversing = grammar.vocabulary("reversing")
    said = [t.text for t in phrases.tokenize(" ".join([situation.question, *about]))]
    shown = {token.text for value in _shown(situation) for token in phrases.tokenize(value)}
    own = {word for word in said if word.isalpha()} - shown - reversing
    own = {w for w in own - grammar.vocabulary("yes", "i") if not grammar.on([w]).has("doubt")}
    own |= {w for sign, names in language.signs.items() if sign in said for w in (sign, *names)}
    deeds = [] if firsts & reversing or is_undo else ["<deeds>"]
    deeds += (firsts & own) - grammar.vocabulary("is", "will", "asking", "lead")
    undoing = {*firsts, *(said if is_undo else ())} & reversing
    parts = {"word": own, "deed": deeds, "undoing": undoing, "value": [VALUE]}
    if verbs.inflects(grammar):
        question = asked[0] if asked and not is_undo else situation.question
        parts = {"word": verbs.neutral(grammar, question, own), "value": [VALUE]}
        parts |= verbs.sayable(grammar, question, " ".join(about), is_undo)
    return grammar.extended(parts | {"courtesy": [f"<words_for_secret>? {phrases.literal(MASK)}"]})


def _verb(grammar: Grammar, sentence: str) -> list[str]:
    words = [token.text for token in phrases.tokenize(sentence) if token.text.isalnum()]
    matcher = grammar.on(words)
    after = [end for at in range(len(words)) for end in matcher.ends("asks_leave", at)]
    return words[max(after, default=0) :][:1]


def _shown(situation: Situation, sayable: bool = False) -> list[str]:
    """The values in the question, in its order.

    Where it shows the days of two records, neither is `sayable`, as it could be meant of the other.
    """
    node, scene, view = situation.node, situation.scene, View.of(situation.snapshot)
    if retreat := situation.snapshot.retreat:
        return [scene.show(slot, value, view) for slot, value in retreat.values.items()]
    shows = node.shows if node else ()
    twins = Counter(each.path[-1] for each in {*shows} if each.path and sayable)
    with suppress(LookupError):
        return [scene.reference(r, view) for r in shows if not (r.path and twins[r.path[-1]] > 1)]
    return []


def _mentions(situation: Situation, text: str) -> tuple[list[Span], list[Span]]:
    """Where the parsers read a value that is being confirmed, and where any other."""
    retreat, setting = situation.snapshot.retreat, situation.setting
    held = {**setting.values, **(retreat.values if retreat else {})}
    # A loop's question is about one entry, and not about the list that it is from.
    run, nodes = situation.snapshot.run, situation.blueprint.nodes
    looped = {nodes[state].state.each for state in run.frames[:-1]} if run else set()
    among = [slot for slot in situation.among if slot in held and slot not in looped]
    among *= situation.language.is_english
    # Any words may be read as free text, and words that ask for it are unaccounted for anyway.
    types = {slot: situation.blueprint.definition.slots[slot].type for slot in among}
    restated: dict[str, Span] = {}
    others: list[Span] = []
    for reading in situation.blueprint.slots.read(text, among, setting, False) if among else ():
        if isinstance(reading, Found) and _says_again(situation, text, reading, held[reading.slot]):
            if reading.value is False or is_plain_yes(
                situation.language, text[slice(*reading.span)]
            ):
                continue
            restated.setdefault(reading.slot, reading.span)
        elif types.get(getattr(reading, "slot", "")) != "text":
            others.append(reading.span)
    if _have_changed_places(situation, restated):
        return [], [*others, *restated.values()]
    return list(restated.values()), others


def _have_changed_places(situation: Situation, restated: Mapping[str, Span]) -> bool:
    """Whether two values of one type come in another order than in the question."""
    shows, slots = (
        situation.node.shows if situation.node else (),
        situation.blueprint.definition.slots,
    )
    names = [name for name in dict.fromkeys(each.name for each in shows) if name in restated]
    return any(
        slots[one].type == slots[other].type and restated[one] > restated[other]
        for one, other in combinations(names, 2)
    )


def _says_again(situation: Situation, text: str, reading: Found, held: Json) -> bool:
    """Coming to the same value is not enough: each word must be one of the value's own.

    A list is also the same after "without the lamp" where it had none, and the mention of a list
    or a sum takes in whatever stands between its parts. Days and times have a closed grammar.
    """
    blueprint, slot = situation.blueprint, reading.slot
    if reading.value != held or blueprint.definition.slots[slot].type in ("date", "time"):
        return bool(reading.value == held)
    shown = blueprint.slots.show(slot, held, situation.setting)
    names = (
        name for sign, some in situation.language.signs.items() if sign in shown for name in some
    )
    own = {*map(singular, (*words(f"{blueprint.slots.label(slot)} {shown}"), *names)), *_JOINTS}
    return all(singular(w) in own or is_number(w) for w in words(text[slice(*reading.span)]))


def _literally(
    situation: Situation, tokens: Sequence[Token], taken: Sequence[Span]
) -> Iterator[Span]:
    """Values in the question's own words and order, so that two cannot change places."""
    words, after = [token.text for token in tokens], 0
    grammar = situation.language.grammar
    for value in _shown(situation, sayable=True):
        whole = [token.text for token in phrases.tokenize(value)]
        if grammar.on(whole).has("doubt") or is_plain_yes(situation.language, value):
            continue  # a "no" that is shown as a value is still a no when it is said
        figures = [word for word in whole if word[0].isdecimal()]
        has_sign = not situation.language.signs.keys().isdisjoint(whole)
        is_a_sum = len(figures) == 1 and (has_sign or not any(word.isalpha() for word in whole))
        for form in (whole, figures) if is_a_sum else (whole,):
            places = range(after, len(words) if form else 0)
            if (at := next((n for n in places if words[n : n + len(form)] == form), -1)) >= 0:
                span, after = (tokens[at].start, tokens[at + len(form) - 1].end), at + len(form)
                yield from [span] * (not any(overlap(span, other) for other in taken))
                break


def _marked(tokens: Sequence[Token], values: Sequence[Span]) -> Iterator[Token]:
    done: set[Span] = set()
    for token in tokens:
        span = next((span for span in values if inside((token.start, token.end), span)), None)
        if span is None:
            yield token
        elif span not in done:
            done.add(span)
            yield Token(VALUE, *span)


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
