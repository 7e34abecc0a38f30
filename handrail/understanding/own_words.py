"""Whether a request has a flow's own verb, and no word that is foreign to the flow."""

from handrail.english.tokens import stem
from handrail.understanding import values
from handrail.understanding.clauses import blank, leftover, words
from handrail.understanding.situation import Situation


def _synonyms(situation: Situation, terms: set[str]) -> set[str]:
    entries = [{*map(stem, words(entry))} for entry in situation.language.words("request_synonyms")]
    return {term for entry in entries if entry & terms for term in entry}


def wording_fits(situation: Situation, flow: str, said: str) -> bool:
    language, body = situation.language, situation.blueprint.definition.flows[flow]
    if language.has(said, "negations"):
        return False
    description, slots = situation.wording.flow(flow), situation.blueprint.slots
    core = [*map(stem, leftover(language, description, "request_verbs"))]
    # "Make a table reservation" has its verb in a noun, which the synonyms know.
    verbs = {*core[:1], *_synonyms(situation, {*core})}
    labels = [*map(slots.label, situation.blueprint.askable(flow))]
    known = {*verbs, *map(stem, words(" ".join([description, *body.examples, *labels])))}
    readings = values.read_opening(situation, flow, said)
    if readings:
        # Beside a value, as in "status of CLM-1001", its subject will do.
        verbs |= {*core} - {*map(stem, words(" ".join(labels)))}
    rest = blank(said, (reading.span for reading in readings))
    terms = {*map(stem, leftover(language, rest, "request_verbs"))}
    return bool(terms & verbs) and terms <= known
