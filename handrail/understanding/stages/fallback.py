"""What a message means when no stage has taken anything from it."""

from handrail.machine.commands import Act, Command, Question, SmallTalk
from handrail.understanding import consent, repairs, values
from handrail.understanding.clauses import body, leftover, words
from handrail.understanding.stages import agreeing
from handrail.understanding.stages.sheet import Sheet

# How well the manuals must answer a statement for it to count as a question.
_OUTSIDE_FLOWS, _WITHIN_A_FLOW = 0.55, 0.65
_FLOWS_TRIED, _LONGEST_VERDICT = 20, 5


def meaning(sheet: Sheet) -> Command:
    situation, language, text = sheet.situation, sheet.language, sheet.text
    if talk := repairs.small_talk(language, text):
        return _small_talk(sheet, talk)
    if _comes_too_late(sheet):
        return SmallTalk("nothing_to_change")
    if not situation.confirming and consent.is_plain_yes(language, text):
        return Act.AFFIRM
    is_short = len(words(text)) <= _LONGEST_VERDICT
    is_all = is_short and not leftover(language, text, "yes", "no", "agreeable")
    if is_all and agreeing.refuses(language, sheet.clauses):
        return Act.DENY
    is_hedge = situation.confirming and language.has(text, "hedges", "yes")
    if is_hedge or not leftover(language, text) or not any(map(str.isalpha, text)):
        return Act.UNCLEAR
    if _is_answerable(sheet):
        return Question(text)
    if found := repairs.by_meaning(language, text) or _small_talk_in_passing(sheet):
        return found
    if situation.active:
        is_request = language.opens(body(language, text), "errands")
        return Act.OUT_OF_SCOPE if is_request and not situation.confirming else Act.UNCLEAR
    return SmallTalk("noted") if _tells_us_something(sheet) else Act.OUT_OF_SCOPE


def question(sheet: Sheet, text: str) -> Command:
    """A question that the manuals cannot answer may be a repair in unusual words."""
    situation, language = sheet.situation, sheet.language
    if not situation.active or situation.look_up(text).confidence >= _OUTSIDE_FLOWS:
        return Question(text)
    asking = [slot for slot in situation.among if slot == situation.snapshot.asking]
    if language.opens(body(language, text), "why_alone") and sheet.slots.named(text, asking):
        return Act.WHY
    # Nothing is given up on a question, which may only be about the rules.
    found = repairs.by_meaning(language, text)
    is_safe = found in (Act.WHY, Act.REPEAT, Act.PERSON, Act.BACK, Act.RESTART)
    return found if found and is_safe and not language.has(text, "conditions") else Question(text)


def _comes_too_late(sheet: Sheet) -> bool:
    """ "Sorry, I meant yes" and "make it 850" after the end must not seem to have been taken."""
    situation, language, text = sheet.situation, sheet.language, sheet.text
    if situation.flow or not situation.snapshot.serial or not language.has(text, "amending"):
        return False
    return not leftover(language, text, "amending", "yes", "no") or _gives_values(sheet)


def _gives_values(sheet: Sheet) -> bool:
    flows = sheet.situation.blueprint.startable[:_FLOWS_TRIED]
    return any(values.read_opening(sheet.situation, flow, sheet.text) for flow in flows)


def _small_talk(sheet: Sheet, talk: SmallTalk) -> Command:
    situation = sheet.situation
    if talk.sentence == "goodbye" and situation.snapshot.asking:
        # "No thanks" turns down one question, while "bye" leaves.
        return Act.CANCEL if sheet.language.has(sheet.text, "farewells") else Act.DENY
    if talk.sentence == "goodbye" and situation.confirming:
        return Act.UNCLEAR
    is_idle = talk.sentence == "greeting" and not situation.active
    return SmallTalk("greeting_idle") if is_idle else talk


def _small_talk_in_passing(sheet: Sheet) -> Command | None:
    """ "Thanks! What a week" is thanks."""
    if sheet.situation.active or sheet.language.has(sheet.text, "wanting"):
        return None
    said = (sheet.text[slice(*span)] for clause in sheet.clauses for span in sheet.parts(clause))
    found = {repairs.small_talk(sheet.language, part) for part in said}
    return next((talk for talk in map(SmallTalk, ("goodbye", "thanks")) if talk in found), None)


def _is_answerable(sheet: Sheet) -> bool:
    situation, text = sheet.situation, sheet.text
    least = _WITHIN_A_FLOW if situation.active else _OUTSIDE_FLOWS
    if not situation.confirming and situation.look_up(text).confidence >= least:
        return True
    return sheet.language.has(text, "memory_cues") and bool(situation.recall(text))


def _tells_us_something(sheet: Sheet) -> bool:
    """ "I'm Ann Lee" asks for nothing, but a flow will want it later."""
    language, text = sheet.language, sheet.text
    if language.opens(body(language, text), "errands"):
        return False
    if _gives_values(sheet):
        return True
    return language.opens(body(language, text), "telling") and not language.has(text, "wanting")
