"""Takes the side questions. A number in a question is not an answer."""

from handrail.english.tokens import stem
from handrail.machine.commands import Start
from handrail.slots import Found
from handrail.understanding import repairs, values
from handrail.understanding.clauses import (
    Clause,
    Mood,
    asks_for_details,
    blank,
    body,
    leftover,
    mood,
    without_supposition,
    words,
)
from handrail.understanding.stages import changes
from handrail.understanding.stages.sheet import Sheet

_MOST = 3
_ANSWERED_WELL, _LIKE_THE_FLOW = 0.6, 0.45


def is_real(sheet: Sheet, clause: Clause) -> bool:
    """Whether a clause asks for information, which "can we do 8?" does not."""
    if sheet.language.pattern("value_yes").fullmatch(clause.text.strip(" ,.!")):
        return False  # "why not"
    if clause.mood is not Mood.STATEMENT and _gives_the_answer(sheet, clause):
        return False
    if clause.mood in (Mood.STATEMENT, Mood.QUESTION):
        return clause.mood is Mood.QUESTION and not _restates_the_request(sheet, clause)
    situation, language = sheet.situation, sheet.language
    readings = sheet.readings(clause.text)
    if situation.asks_for_words and clause.mood is Mood.PROPOSAL:
        readings = [r for r in readings if getattr(r, "slot", None) != situation.snapshot.asking]
    if not readings:
        return not changes.named(sheet, clause.text) and not changes.is_unnamed(sheet, clause.text)
    if clause.mood is Mood.REQUEST:
        return False
    rest = blank(clause.text, (reading.span for reading in readings))
    lists = ("proposals", "checking", "proposal_words", "change")
    extra = leftover(language, rest, *lists, known=sheet.flow_words)
    if all(sheet.slots.named(word, situation.among) for word in extra):
        return False
    return not (_places_an_order(sheet, clause) or _restates_the_request(sheet, clause))


def _gives_the_answer(sheet: Sheet, clause: Clause) -> bool:
    """ "Is there anything in Rome?" gives the city, and "How to Be Single" the film."""
    situation, language, text = sheet.situation, sheet.language, clause.text.strip()
    asking = situation.snapshot.asking
    if asking is None or sheet.slots.is_prose(asking):
        return False
    readings = [r for r in sheet.readings(text) if isinstance(r, Found)]
    if not (answer := next((r for r in readings if r.slot == asking), None)):
        return False
    said, rest = text[slice(*answer.span)], blank(text, [r.span for r in readings])
    if situation.asks_for_words and not words(blank(text, [answer.span])):
        return "?" not in text and sum(word[0].isupper() for word in said.split()[1:]) > 1
    if clause.mood is Mood.QUESTION or language.has(rest, "rules"):
        return False
    if situation.asks_for_words and not (answer.span[0] and said[0].isupper()):
        return False
    stems = {stem(word) for word in sheet.flow_words if leftover(language, word)}
    is_on_topic = not stems.isdisjoint(map(stem, words(rest)))
    is_search = language.has(rest, "availability") or (is_on_topic and situation.asks_for_words)
    return is_search and situation.look_up(text).quotation is None


def _restates_the_request(sheet: Sheet, clause: Clause) -> bool:
    """Asked which account, "how much is in my savings?" picks one."""
    situation = sheet.situation
    if situation.asked_type != "choice":
        return False
    if situation.snapshot.asking not in values.found(sheet.readings(clause.text)):
        return False
    best = next(iter(sheet.intents.rank(clause.text)), None)
    if best is None or best.flow != situation.flow or best.confidence < _LIKE_THE_FLOW:
        return False
    is_direct = clause.mood is Mood.QUESTION and not sheet.language.has(clause.text, "inquiries")
    if is_direct and mood(sheet.language, best.example) is not Mood.QUESTION:
        return False
    return situation.look_up(clause.text).confidence < _ANSWERED_WELL


def _places_an_order(sheet: Sheet, clause: Clause) -> bool:
    language = sheet.language
    text = body(language, clause.text)
    if checking := language.pattern("checking").search(text):
        text = text[checking.end() :]
        is_order = language.has(text, "ordering")
    else:
        proposal = language.pattern("own_proposals").match(text)
        is_order = bool(
            proposal and language.opens(body(language, text[proposal.end() :]), "ordering")
        )
    if not is_order:
        return False
    is_answered = sheet.situation.look_up(clause.text).confidence >= _ANSWERED_WELL
    return not language.has(text, "supposing") and not is_answered


def take(sheet: Sheet) -> list[str]:
    language, confirming, found = sheet.language, sheet.situation.confirming, []
    for clause in sheet.remaining():
        text = sheet.text[slice(*clause.span)].strip()
        inquires = confirming and (
            language.has(clause.text, "inquiries") or asks_for_details(language, clause.text)
        )
        if (clause.mood is Mood.STATEMENT and not inquires) or repairs.small_talk(language, text):
            continue
        if (confirming or sheet.commands) and _is_rhetorical(sheet, clause):
            continue
        # What is supposed may lead the search away from what is asked.
        core = without_supposition(language, text)
        found.append(text if core == text or sheet.situation.look_up(text).quotation else core)
        sheet.take(clause.span)
    return found[:_MOST]


def _is_rhetorical(sheet: Sheet, clause: Clause) -> bool:
    """ "Is that ok?" and "can you book it?" want nothing looked up."""
    starts = any(isinstance(command, Start) for command in sheet.commands)
    if starts and clause.mood is Mood.REQUEST:
        return sheet.situation.look_up(clause.text.strip()).quotation is None
    lists = ("agreeable", "proposal_words") if clause.mood is Mood.REQUEST else ()
    return not leftover(sheet.language, clause.text, "yes", "no", "capabilities", *lists)
