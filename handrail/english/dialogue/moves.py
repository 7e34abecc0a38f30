"""The moves that work in every flow: cancel, go back, read back, "I don't know", a person."""

from collections.abc import Sequence

from handrail.english import thresholds
from handrail.english.dialogue import changes, fits, questions
from handrail.english.dialogue.clauses import Clause, Label, body
from handrail.english.dialogue.utterance import Taken, Utterance
from handrail.machine.commands import Act, Command, DontKnow, Question, SmallTalk
from handrail.slots import Found
from handrail.understanding import clarifying, consent, repairs, values
from handrail.understanding.words import blank, leftover, words

_HARMLESS = (Label.PERSON, Label.WHY, Label.REPEAT, Label.RECAP)
"""These give nothing up, so they are taken on the classifier's word, whatever else is said."""
_GOING_BACK = (Label.CANCEL, Label.RESTART, Label.BACK, Label.UNDO, Label.REDO)


def find(message: Utterance) -> Taken:
    situation, everything = message.situation, [(0, len(message.text))]
    if _passes_over(message):
        return Taken([DontKnow()], everything)
    if _stalls(message):
        return Taken([SmallTalk("hold_on")], everything)
    found = [(clause, move) for clause in message.clauses if (move := _move(message, clause))]
    if _wants_advice(message, [move for _, move in found]):
        return Taken([Question(message.text)], everything)
    spans = [_extent(message, clause, move) for clause, move in found]
    if situation.asked_type == "text" and len(found) < len(_said(message)):
        # In a customer's own account, "stop" is just a word. But none opens with "never mind,".
        first = message.clauses[0]
        is_over = (first, Act.CANCEL) in found and len(words(first.text)) > 1
        is_over = is_over and not message.language.has(first.text, "second_thoughts")
        if not is_over or len(message.clauses) > thresholds.SHORT_ACCOUNT:
            found = [(c, move) for c, move in found if move is Act.PERSON and c.is_listed]
            return Taken([move for _, move in found], [clause.span for clause, _ in found])
        spans = everything
    commands = list(dict.fromkeys(move for _, move in found))
    restarts = Act.RESTART in commands
    return Taken([move for move in commands if not (restarts and move is Act.CANCEL)], spans)


def _wants_advice(message: Utterance, found: Sequence[Command]) -> bool:
    """ "I forgot my PIN, what do I do?" gives nothing up, where the manuals say what to do."""
    is_stuck = any(isinstance(move, DontKnow) for move in found)
    asks = is_stuck and any(clause.is_asked or clause.is_question for clause in message.clauses)
    return asks and questions.has_answer(message, message.text)


def _said(message: Utterance) -> list[Clause]:
    return [c for c in message.clauses if c.is_listed or leftover(message.language, c.text)]


def _has_values(message: Utterance) -> bool:
    return any(map(message.values_in, message.clauses))


def _extent(message: Utterance, clause: Clause, move: Command) -> tuple[int, int]:
    """ "Not sure maybe Friday" goes on to give a day."""
    phrase = message.language.pattern("dont_know").search(message.text, *clause.span)
    has_more = isinstance(move, DontKnow) and phrase and message.values_in(clause)
    return phrase.span() if phrase and has_more else clause.span


def _move(message: Utterance, clause: Clause) -> Command | None:
    situation, label = message.situation, clause.label
    if declined := _declines(message, clause):
        return declined
    if situation.flow and not situation.active and (found := _about_waiting(message, clause)):
        return found
    is_sure = label in _HARMLESS and clause.chance(label) >= thresholds.SURE
    is_sure = is_sure and message.language.is_english and not message.values_in(clause)
    if label not in (*_HARMLESS, *_GOING_BACK) or not (clause.is_listed or is_sure):
        return None
    act = Act(label)
    if not _is_meant(message, clause, act) or _is_a_flow(message, clause, act):
        return None
    # With nothing under way, "cancel that" can only mean what has just been done.
    is_over = not situation.flow and situation.snapshot.finished
    points_back = " ".join(words(clause.text)).endswith(("cancel that", "cancel it"))
    return Act.UNDO if act is Act.CANCEL and is_over and points_back else act


def by_meaning(message: Utterance) -> Command | None:
    """A move in words that no list has, where nothing else explains the message."""
    situation, language = message.situation, message.language
    for clause in message.clauses if language.is_english else ():
        label = clause.label
        if clause.is_listed or clause.chance(label) < thresholds.LIKELY:
            continue
        if label is Label.DONT_KNOW and situation.snapshot.asking:
            return DontKnow()
        if label is Label.PERSON and clause.chance(label) < thresholds.SURE:
            return clarifying.offer_a_person(situation, "near_flow")
        # Nothing is given up on a question, which may only be about the rules.
        is_unsure = clause.is_asked or clause.chance(label) < thresholds.GIVING_UP
        is_doubtful = label in (Label.CANCEL, Label.UNDO) and is_unsure
        if label in (Label.RECAP, Label.REPEAT) and is_remembered(message, clause.text):
            return None
        if label in (*_HARMLESS, *_GOING_BACK) and not is_doubtful:
            is_idle = label in (Label.BACK, Label.RESTART, Label.WHY) and not situation.flow
            return None if is_idle else Act(label)
    return None


def is_remembered(message: Utterance, text: str) -> bool:
    """ "What did I say about my allergy?" asks about another conversation, not for a read-back."""
    return message.language.has(text, "memory_cues") and bool(message.situation.recall(text))


def _stalls(message: Utterance) -> bool:
    """ "Hang on, let me ask my wife" is no answer, even where any words could be one."""
    situation, said = message.situation, _said(message)
    if not (said and situation.active) or situation.in_open_state or not situation.asks_for_words:
        return False
    return all(clause.chance(Label.HOLD_ON) >= thresholds.SURE for clause in said)


def _about_waiting(message: Utterance, clause: Clause) -> Act | None:
    """No question makes "don't book it" a plain no. The machine answers a "why" with "it waits"."""
    language, known = message.language, message.flow_words
    said = body(language, clause.text)
    if opening := language.pattern("forbidding").match(said):
        rest = said[opening.end() :]
        is_all = not leftover(language, rest, "yes", "ceasing", known=known)
        return Act.CANCEL if words(rest) and is_all else None
    if clause.label is not Label.INQUIRY:
        return None
    return None if leftover(language, said, "status", "question_words", known=known) else Act.WHY


def _is_meant(message: Utterance, clause: Clause, act: Act) -> bool:
    situation, said = message.situation, clause.text
    if act is Act.PERSON:
        is_told = _has_values(message) or (not situation.flow and fits.is_story(message.text))
        return not names_a_slot(message, said) and (clause.is_listed or not is_told)
    if not clause.is_listed and not (situation.active or act is Act.RECAP):
        return False
    if not situation.flow and fits.is_story(message.text):
        return False  # "…so please reverse it" is part of the request.
    if act is Act.RECAP and not clause.is_listed and is_remembered(message, said):
        return False
    if act is Act.RECAP:
        return bool(situation.flow or situation.snapshot.finished)
    if act is Act.WHY:
        return situation.active
    if _is_an_option(message, said) or (act is Act.CANCEL and _turns_down(message, said)):
        return False
    if act is Act.RESTART and situation.snapshot.asking in situation.blueprint.secrets:
        return "reset" not in words(said)  # "Can you reset it?" is about the PIN.
    return act is not Act.CANCEL or not (
        _only_asks_about_it(message, clause) or _changes_a_value(message, said)
    )


def _is_an_option(message: Utterance, said: str) -> bool:
    """Asked why an order is to go, "I don't need it anymore" is the answer."""
    situation = message.situation
    if situation.asked_type != "choice":
        return False
    entries = message.slots.entries(str(situation.snapshot.asking), situation.setting)
    core = message.language.pattern("cancel", "restart", "back").search(said)
    own = {*leftover(message.language, core[0] if core else said)}
    names = (name for entry in entries for name in (entry.label, *entry.aliases))
    return bool(own) and any(own <= {*words(name)} for name in names)


def _turns_down(message: Utterance, said: str) -> bool:
    """Offered an extra, "I'll pass" is a no to that, and not to the whole request."""
    situation = message.situation
    if situation.asked_type != "boolean" or {"cancel", "stop", "quit"} & {*words(said)}:
        return False
    is_about_all = not message.flow_words.isdisjoint(leftover(message.language, said, "cancel"))
    given = values.found(message.readings(said))
    is_no = given.get(str(situation.snapshot.asking)) is False or "no" in words(said)[:2]
    return is_no and not is_about_all


def _changes_a_value(message: Utterance, said: str) -> bool:
    """ "Forget the lamp" shortens a list, where something is left on it."""
    held, given = message.situation.setting.values, values.found(message.readings(said))
    is_second_thought = message.language.has(said, "second_thoughts")
    return any(
        held.get(slot, value) != value and (is_second_thought or isinstance(value, list | dict))
        for slot, value in given.items()
    )


def names_a_slot(message: Utterance, said: str) -> bool:
    """Where a slot is called "representative", that word alone asks for nobody."""
    labels = {word for slot in message.situation.among for word in words(message.slots.label(slot))}
    return not leftover(message.language, said, known=labels)


def _only_asks_about_it(message: Utterance, clause: Clause) -> bool:
    """ "Can I cancel a booking?" is for the manuals, and "can we cancel this?" is not."""
    said = words(clause.text)
    if not clause.is_asked or len(said) <= 2 or message.language.has(clause.text, "this_one"):
        return False
    is_leave = not {"can", "could", "may"}.isdisjoint(said)
    return not is_leave or message.situation.look_up(clause.text.strip()).quotation is not None


def _is_a_flow(message: Utterance, clause: Clause, act: Act) -> bool:
    """An agent's own "cancel my order" flow comes before the built-in cancel."""
    situation, language, said = message.situation, message.language, clause.text
    is_bare = len(leftover(language, said)) <= 1
    if not situation.blueprint.startable or (situation.snapshot.run and is_bare):
        return False
    best = message.intents.rank(said.strip())[0]
    if not clause.is_listed:
        is_at_hand = situation.active or (act is Act.RECAP and situation.flow)
        least = thresholds.CERTAIN if is_at_hand else thresholds.LIKE_AN_EXAMPLE
        return best.confidence >= least
    if act is Act.PERSON:
        is_alike = repairs.asks_for_person(language, best.example)
        return is_alike and best.confidence >= thresholds.LIKE_AN_EXAMPLE
    if act is Act.CANCEL and changes.means_this_run(message, best.flow, said):
        return False
    least = thresholds.LIKE_AN_EXAMPLE if situation.active else thresholds.OVER_A_REPAIR
    return language.has(best.example, act.value) and best.confidence >= least


def echoes_the_flow(message: Utterance) -> bool:
    """In a flow that cancels something, "cancel it" may mean either, so it is asked again."""
    situation, text = message.situation, message.whole
    verb = message.language.pattern("reversing").search(text)
    if not (verb and situation.active) or (len(words(text)) == 1 and not situation.confirming):
        return False
    asked = situation.question if situation.confirming else ""
    is_own = verb[0].casefold() in words(f"{situation.wording.flow(str(situation.flow))} {asked}")
    return is_own and not message.language.has(blank(text, [verb.span()]), "cancel")


def may_be_a_no(message: Utterance) -> bool:
    """Offered an extra, "I'll take my chances" must not give up the whole request."""
    is_listed = any(c.is_listed and c.label is Label.CANCEL for c in message.clauses)
    return message.situation.asked_type == "boolean" and not is_listed


def _passes_over(message: Utterance) -> bool:
    """Whether the whole message turns the question down: "none", "can you call me instead?"."""
    situation, language, text = message.situation, message.language, message.text
    node, asking = situation.node, situation.snapshot.asking
    if node is None or asking is None or _is_a_plain_answer(message):
        return False
    lists = ("skip", "no", "goodbye")
    known = words(f"{message.slots.label(asking)} {situation.question}")
    is_no = language.has(text, *lists) and not leftover(language, text, *lists, known=known)
    if is_no and situation.blueprint.definition.slots[asking].optional:
        # "None" is a value of a count, and of a choice that has such an option.
        reading = message.slots.parse(asking, text, situation.setting)
        return situation.asks_for_words or not isinstance(reading, Found)
    offers = message.labelled(Label.PROPOSAL, Label.CORRECTION, Label.REQUEST)
    if len(node.groups) < 2 or not (offers or language.has(text, "correction")):
        return False
    others = {*message.slots.named(text, node.collects)} - {asking, *situation.setting.values}
    among = [slot for slot in node.collects if slot != asking or not situation.asks_for_words]
    return bool(others) and not message.readings(text, among)


def _is_a_plain_answer(message: Utterance) -> bool:
    is_plain = (consent.is_plain_yes, consent.is_plain_no)
    is_boolean = message.situation.asked_type == "boolean"
    return is_boolean and any(each(message.language, message.text) for each in is_plain)


def _declines(message: Utterance, clause: Clause) -> DontKnow | None:
    """ "I don't have a PIN" does, while "I don't have a car" may be an answer."""
    situation, language = message.situation, message.language
    asking, phrase = situation.snapshot.asking, language.pattern("dont_know").search(clause.text)
    if not (asking and phrase) or clause.is_question or _is_a_plain_answer(message):
        return None
    if any(isinstance(each, Found) and each.value == 0 for each in message.values_in(clause)):
        return None  # "We have no children" counts them.
    after = " ".join(words(clause.text[phrase.end() :])[:4])
    if named := message.slots.named(after, situation.among):
        return DontKnow(None if asking in named else named[0])
    if not leftover(language, clause.text, "dont_know"):
        return DontKnow()
    # Beside a value, "forgot about her drops" only explains it.
    is_all = len(leftover(language, after)) <= 2
    is_all = is_all and not leftover(language, clause.text[: phrase.start()])
    is_meant = (is_all or clause.label is Label.DONT_KNOW) and not _has_values(message)
    return DontKnow() if is_meant and situation.asked_type != "text" else None
