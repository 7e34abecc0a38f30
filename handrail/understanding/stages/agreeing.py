"""Takes the answer to a confirmation."""

from handrail.machine.commands import Act, ClearSlot, Command, SmallTalk
from handrail.slots import MASK, is_number
from handrail.understanding import consent, repairs
from handrail.understanding.clauses import Clause, Mood, is_only, words
from handrail.understanding.stages import changes
from handrail.understanding.stages.sheet import Sheet


def take(sheet: Sheet) -> None:
    situation, language = sheet.situation, sheet.language
    if not situation.confirming or Act.WHY in sheet.commands:
        return
    known = {*words(situation.question), *words(MASK)}
    known = {word for word in known if not is_number(word)} | _verbs_of_the_flow(sheet)
    # The values are blanked out by now, and the machine refuses a yes beside a new one.
    blanked = [Clause(sheet.rest[slice(*c.span)], c.span, c.mood) for c in sheet.clauses]
    verdict = consent.verdict(language, blanked, known)
    if verdict is Act.AFFIRM and consent.has_reservation(language, sheet.clauses):
        return
    # "Good morning" and "have a nice day" hold a yes word, and answer nothing.
    talk = repairs.small_talk(language, sheet.text)
    is_greeting = talk in (SmallTalk("greeting"), SmallTalk("hold_on"))
    if verdict is Act.DENY and (which := _unread_change(sheet)):
        sheet.commands.append(which)
    elif verdict and not (is_greeting and not language.has(sheet.text, "firm_yes", "no")):
        sheet.commands.append(verdict)


def _unread_change(sheet: Sheet) -> Command | None:
    """ "No, I need it for Basil" wants something changed, though no slot took the name."""
    language, rest = sheet.language, sheet.rest
    if sheet.commands or sheet.situation.snapshot.retreat or language.has(rest, "cancel"):
        return None
    stated = [clause.text for clause in sheet.remaining() if clause.mood is Mood.STATEMENT]
    wishes = [text for text in stated if language.has(text, "wanting", "change")]
    has_value = any(
        consent.NAME_OR_NUMBER.search(text) and not language.has(text, "negations")
        for text in wishes
    )
    if has_value or is_only(language, rest, "pausing", language.words("no")):
        return changes.which(sheet)
    faulted = [] if wishes else changes.faulted(sheet, " ".join(stated))
    return ClearSlot(faulted[0]) if faulted else None


def _verbs_of_the_flow(sheet: Sheet) -> set[str]:
    """The flow's own name and description. Its examples hold values, which would be news."""
    flow = sheet.situation.flow
    return set(words(f"{flow} {sheet.situation.wording.flow(flow)}")) if flow else set()
