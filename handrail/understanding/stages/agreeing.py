"""Takes a no to a confirmation. A yes is `consent`'s to give."""

import re
from collections.abc import Sequence

from handrail.language import Language
from handrail.machine.commands import Act, ClearSlot, Command
from handrail.understanding.clauses import Clause, Mood, body, is_only
from handrail.understanding.stages import changes
from handrail.understanding.stages.sheet import Sheet

_NAME_OR_NUMBER = re.compile(r"(?<=\w )[A-Z]\w+|\d+")


def take(sheet: Sheet) -> None:
    if sheet.situation.confirming and Act.WHY not in sheet.commands:
        blanked = [Clause(sheet.rest[slice(*c.span)], c.span, c.mood) for c in sheet.clauses]
        if refuses(sheet.language, blanked):
            sheet.commands.append(_unread_change(sheet) or Act.DENY)


def refuses(language: Language, clauses: Sequence[Clause]) -> bool:
    stated = " . ".join(clause.text for clause in clauses if clause.mood is Mood.STATEMENT)
    # "No problem" has a no in it.
    plain = language.pattern("yes").sub(lambda m: "ok" if " " in m[0] else m[0], stated)
    if language.has(stated, "hedges") or not language.has(plain, "no"):
        return False
    # "Yes, but not today" is both, while "absolutely not" is a no.
    text = body(language, stated)
    yes = language.pattern("firm_yes").match(text)
    return not yes or language.opens(text[yes.end() :].lstrip(" "), "negations")


def _unread_change(sheet: Sheet) -> Command | None:
    """ "No, I need it for Basil" wants something changed, though no slot took the name."""
    language, rest = sheet.language, sheet.rest
    if sheet.commands or sheet.situation.snapshot.retreat or language.has(rest, "cancel"):
        return None
    stated = [clause.text for clause in sheet.remaining() if clause.mood is Mood.STATEMENT]
    wishes = [text for text in stated if language.has(text, "wanting", "change")]
    has_value = any(
        _NAME_OR_NUMBER.search(text) and not language.has(text, "negations") for text in wishes
    )
    if has_value or is_only(language, rest, "pausing", language.words("no")):
        return changes.which(sheet)
    faulted = [] if wishes else changes.faulted(sheet, " ".join(stated))
    return ClearSlot(faulted[0]) if faulted else None
