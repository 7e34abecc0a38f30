"""Finds the exact words for a card or a cake, where the answer is more than those words."""

from itertools import takewhile

from handrail.english.values.finder import Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.types.phrases import trim


def dictation(message: Message) -> Mention | None:
    words, lexicon = message.words, message.lexicon
    verbs, leads = lexicon["dictating"], lexicon["dictation_leads"]
    lead = [*takewhile(lambda word: not word.isalnum() or word in verbs or word in leads, words)]
    after = max((at + 1 for at, word in enumerate(lead) if word in verbs), default=0)
    first = trim(message, after, len(words))[0] if after else 0
    is_vague = message.word(len(lead)) in ("something", "anything") or message.has("indecision")
    if first >= len(words) or not (first or is_vague):
        return None
    span, whole = message.cover(first, len(words)), message.cover(0, len(words))
    # Only the capitals show whether the verb is one of the words: "Say Cheese".
    is_apart = not first or (message.is_proper(first) and not message.is_capital(after - 1))
    spans = [span] if is_apart else [span, whole]
    values = tuple(" ".join(message.said(each).split()) for each in spans)
    return Mention(span, values, Fit.NAMED, unsure=is_vague)
