"""A secret that a text gives as one. Refusing a reply takes better evidence than masking does."""

from handrail.english.values.scan.numbers import Digits, runs
from handrail.english.values.secrets.cards import cards
from handrail.english.values.secrets.cued import Cue, cues_in, is_link, word_after
from handrail.english.values.secrets.search import Search, shows_as_digits
from handrail.english.values.secrets.shapes import fits, is_something_else

_STOPS = frozenset(".,;!?")
_CODE_LENGTHS = range(3, 7)
_REACH = 30  # tokens


def stated(search: Search) -> str | None:
    """What the secret is called."""
    message = search.message
    if any(cards(search)):
        return "card number"
    for cue in cues_in(search):
        near = (
            run
            for run in message.scan(runs)
            if len(run.digits) > 2 and abs(message.indexes(run.span)[0] - cue.end) <= _REACH
        )
        if word_after(search, cue) or any(_is_value(search, cue, run) for run in near):
            return cue.kind.called if cue.kind else message.said(message.cover(cue.first, cue.end))
    return None


def _is_value(search: Search, cue: Cue, run: Digits) -> bool:
    message, lexicon = search.message, search.message.lexicon
    first, end = message.indexes(run.span)
    follows = cue.end <= first
    gap = message.words[cue.end : first] if follows else message.words[end : cue.first]
    if is_something_else(search, run.span):
        return False
    if follows and is_link(message, gap):
        return True
    if cue.kind is None:
        is_shaped = len(run.digits) in _CODE_LENGTHS
    else:
        is_shaped = shows_as_digits(cue.kind) and fits(cue.kind, run.digits, search.setting)
    if not is_shaped or message.word(first - 1) in ("at", "on", "in", "by", "until"):
        return False
    # In another clause, it must have no subject of its own: "It is locked. The new one is 4321".
    lead = message.clause_before(first)
    is_bare = all(lexicon.is_plain(word) or word in ("new", "1", "code", ":") for word in lead)
    return _STOPS.isdisjoint(gap) or (follows and is_bare)
