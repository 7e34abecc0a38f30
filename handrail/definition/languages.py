"""What must be right, and what may be missing, in an agent that speaks several languages."""

import re
from collections.abc import Iterator

from babel import Locale, UnknownLocaleError

from handrail.definition.models import Definition
from handrail.definition.source import Place, Problem
from handrail.definition.template import references, template
from handrail.errors import suggest
from handrail.language import default_sentences, packs
from handrail.language.translated import Translated, texts

MISSING, UNTRANSLATED = "missing-language", "untranslated"


def locale_of(definition: Definition, language: str) -> str:
    """How values are shown. `locale` stands for the language that it is of."""
    own = definition.locale.replace("-", "_")
    is_plain = packs.base(language) == language
    if not definition.languages or (is_plain and packs.base(own) == language):
        return own
    return language.replace("-", "_")


def faults(definition: Definition) -> Iterator[Problem]:
    for index, code in enumerate(definition.languages):
        try:
            Locale.parse(code.replace("-", "_"))
        except (UnknownLocaleError, ValueError):
            yield Problem(("languages", index), f"{code!r} is no language. Write one such as es.")
    for place, text in texts(definition):
        wordings = text.wordings if isinstance(text, Translated) else {}
        for code in wordings.keys() - definition.spoken:
            hint = suggest(code, definition.spoken)
            yield Problem((*place, code), f"{code!r} is not among `languages`. {hint}")
        # The proof is of one machine, whatever the language, and a yes must be to the same values.
        shown = {code: _shown(place, wording) for code, wording in wordings.items()}
        for code, names in shown.items():
            if missing := sorted(set[str]().union(*shown.values()) - names):
                message = f"Another language shows {{{missing[0]}}}, so this one must too."
                yield Problem((*place, code), message)


def _shown(place: Place, wording: str) -> set[str]:
    """Outside a confirmation, a tool may have a field for each language."""
    found = references(wording) if place[0] != "sentences" else ()
    return {str(r) for r in found if not r.path or place[-1] == "confirm"}


def gaps(definition: Definition) -> Iterator[Problem]:
    """Where a customer would be given the default language in place of their own."""
    for place, text in texts(definition):
        has = text.wordings.keys() if isinstance(text, Translated) else definition.spoken[:1]
        missing = ", ".join(code for code in definition.spoken if code not in has)
        code = MISSING if isinstance(text, Translated) else _cost(place, text)
        if missing and code:
            yield Problem(place, f"{'.'.join(map(str, place))} is missing in {missing}.", code)
    for index, code in enumerate(definition.languages):
        own = {
            n for n, text in definition.sentences.items() if code in getattr(text, "wordings", ())
        }
        said = {name for name in default_sentences() if not name.startswith(packs.WIDGET)}
        if lacking := said - packs.pack(code).sentences.keys() - own:
            message = (
                f"{len(lacking)} built-in sentences have no wording in {code}, and are said in "
                "English. Give them under `sentences`, and its yes and no under `words`."
            )
            yield Problem(("languages", index), message, UNTRANSLATED)


def _cost(place: Place, text: str) -> str | None:
    """Of a plain text. An option's label may be a name, and a template may have no words."""
    if not any(re.search(r"[^\W\d]", p) for p in template(text).parts if isinstance(p, str)):
        return None
    match place:
        case ("disclosure",) | ("sentences", _) | ("slots", _, "ask" | "rephrase" | "why"):
            return MISSING
        case ("flows", _, "states", _, "say" | "confirm") | ("slots", _, "show"):
            return MISSING
        case (
            ("slots", _, "label") | ("flows", _, "description") | ("flows", _, "states", _, "label")
        ):
            return UNTRANSLATED
    return None
