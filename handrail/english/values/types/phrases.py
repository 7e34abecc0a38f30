"""Finds the edges of names and other values that have no shape."""

import re
from collections.abc import Iterator, Sequence

from handrail.english.thresholds import SYNONYM
from handrail.english.tokens import word_set
from handrail.english.values.finder import Context, Finder
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims, starts_address
from handrail.english.values.scan.dates import MONTH
from handrail.english.values.types.counting import unit_after
from handrail.slots.readings import Span

Stretch = tuple[int, int]  # the index of a first token, and of the one after the last

_ABBREVIATIONS = word_set("mr mrs ms dr prof st jr sr mt")
_SUFFIXES = word_set("inc ltd llc co corp jr sr")
_CONNECTORS = word_set("of the de la del van von der da di du le el al bin & - ' # .")
_EDGES = frozenset(".,;:!?\"'-=")
_LONGEST = 24


def is_full_stop(message: Message, at: int) -> bool:
    """Whether a token ends a sentence, unlike the dot of "J. Smith" or "acme.com"."""
    word, before = message.word(at), message.word(at - 1)
    if word != ".":
        return word in ("!", "?", ";") or (word == "-" and not message.is_glued(at))
    is_initial = len(before) == 1 and before.isalpha()
    is_inner = message.is_glued(at + 1) and message.word(at + 1).isalnum()
    is_inner = is_inner and not message.is_capital(at + 1)
    return not (is_initial or is_inner or before in _ABBREVIATIONS)


def is_cue(context: Context, at: int, but: Finder | None = None) -> bool:
    """Whether a word in lower case names some slot."""
    term = context.message.term(at)
    others = (other for other in context.among if other is not but)
    is_name = context.message.is_proper(at) and not context.message.opens_sentence(at)
    return not is_name and any(other.cues.weight(term) >= SYNONYM for other in others)


def trim(message: Message, first: int, end: int) -> Stretch:
    """Drops punctuation at both ends, and a closing courtesy."""
    words = message.words
    while first < end and words[first] in _EDGES:
        first += 1
    while end > first:
        if end - first > 2 and words[end - 2 : end] == ("thank", "you"):
            end -= 2
        elif words[end - 1] in _EDGES or (
            words[end - 1] in ("please", "thanks") and end - first > 1
        ):
            end -= 1
        else:
            break
    return first, end


def without_noises(message: Message, first: int, end: int) -> Stretch:
    """Drops the "um" and the "lol" at the ends of a text. A capital makes "ER" a word."""

    def is_noise(at: int) -> bool:
        said = message.said(message.cover(at, at + 1))
        return message.words[at] in message.lexicon["noises"] and said[1:].islower()

    said = [at for at in range(first, end) if message.words[at] not in _EDGES and not is_noise(at)]
    if not said:
        return first, end
    is_led, is_trailed = (
        any(map(is_noise, edge)) for edge in (range(first, said[0]), range(said[-1], end))
    )
    return said[0] if is_led else first, said[-1] + 1 if is_trailed else end


def without_lead_in(message: Message, first: int, end: int) -> int:
    """The index after "yes, it is" and the like."""
    lexicon, word, is_leftover = message.lexicon, message.word, first > 0
    while first < end:
        size = lexicon["lead_ins"].starting(message.words, first)
        # "Yes" is an aside before a comma or a lead-in, and otherwise may open a title.
        is_aside = word(first) in lexicon["courtesies"] and (
            not word(first + 1).isalnum()
            or lexicon["lead_ins"].starting(message.words, first + 1)
            or (word(first) in ("yes", "ok", "sure", "um", "uh") and first + 1 < end)
        )
        is_joint = is_leftover and word(first) in ("and", "for", "with")
        if not (size or is_aside or is_joint or word(first) in _EDGES):
            break
        first += size or 1
    return min(first, end)


def _goes_on_after_comma(message: Message, at: int) -> bool:
    """The comma of "Acme, Inc", "Austin, TX" or "Third Ave, East 86th Street"."""
    streets = message.lexicon["streets"]
    if (
        message.word(at - 1) in streets
        and message.is_proper(at + 1)
        and streets.within(message.words[at + 2 : at + 4])
    ):
        return True
    following = message.word(at + 1)
    is_state = len(following) == 2 and message.said(message.cover(at + 1, at + 2)).isupper()
    return following in _SUFFIXES or (is_state and following != "ok")


def starts_with_a_number(message: Message, at: int) -> bool:
    """Whether digits open a name: "45 Park Lane", "3rd Cousin", "770 9th avenue"."""
    is_digits = message.words[at][0].isdecimal() and not message.tokens[at].spelled
    is_day = not message.words[at].isdecimal() and re.fullmatch(MONTH, message.word(at + 1))
    return is_digits and not is_day and (message.is_proper(at + 1) or starts_address(message, at))


def is_joint(context: Context, kind: Finder, at: int) -> bool:
    """The "by" of "Doubletree by Hilton", unless what follows it is another slot's."""
    message, joints = context.message, context.message.lexicon["joints"]
    if message.word(at) not in joints or kind.slot.type != "text" or kind.cues.is_about("regions"):
        return False
    after = at + 1 + (message.word(at + 1) in ("a", "the"))
    if not message.is_proper(after) or (
        message.words[at] in ("to", "at") and kind.cues.is_about("places")
    ):
        return False
    if claims(message, message.cover(after, after + 1), context.setting):
        return False
    return not any(other.starts_at(context, after) for other in context.among if other is not kind)


def phrase_end(context: Context, kind: Finder, first: int) -> int:
    """Where a value that starts at `first` gives way to the rest of the sentence."""
    last = min(len(context.message.words), first + _LONGEST)
    return next((at for at in range(first + 1, last) if _ends(context, kind, first, at)), last)


def _ends(context: Context, kind: Finder, first: int, at: int) -> bool:
    message = context.message
    word, is_address = message.words[at], "address" in kind.cues.title
    is_proper = message.is_proper(first) or message.is_proper(first + 1)
    if is_full_stop(message, at):
        return True
    if word == ",":
        return not (
            _goes_on_after_comma(message, at) or (is_address and message.is_content(at + 1))
        )
    if claimed := claims(message, message.cover(at, at + 1), context.setting) - {"pronoun"}:
        return "address" not in claimed
    if at == first + 1 and message.words[first] == "the" and message.is_content(at):
        return False
    if message.is_proper(at - 1) and word in message.lexicon["asides"]:
        return True
    if is_proper and word != "the" and is_joint(context, kind, at):
        return False
    if word == "the" and message.word(at - 1) != "of" and is_joint(context, kind, at - 1):
        return False
    if word in ("and", "of", "the"):
        joined = at + 2 if (word, message.word(at + 1)) == ("of", "the") else at + 1
        is_alike = message.is_proper(joined) or not is_proper
        return not (is_alike and message.is_content(joined)) or is_cue(context, joined)
    if not word.isalpha() or message.is_glued(at) or message.is_proper(at) or word in _CONNECTORS:
        return False
    if len(word) == 1 and message.word(at + 1) == ".":
        return False  # an initial
    if not message.is_content(at) or is_cue(context, at, but=kind):
        return True
    # After a capital, lower case ends a name, unless only the last word lacks its capital.
    following = message.word(at + 1)
    is_last = not following.isalnum() or following in ("and", "my", "i", "im")
    is_last = is_last and at == first + 1 and not word.endswith("ing")
    return is_proper and not is_address and not is_last


def proper_names(message: Message, first: int, end: int) -> Iterator[Stretch]:
    """Rows of capitalised words, with the numbers and small words that names hold."""
    at = first
    while at < end:
        is_name = message.is_proper(at) and (
            message.is_content(at) or not message.opens_sentence(at)
        )
        if not (is_name or starts_with_a_number(message, at)):
            at += 1
            continue
        start, stop = at, at + 1
        while at < end and not is_full_stop(message, at):
            word = message.words[at]
            is_number = word[0].isdecimal() and not message.tokens[at].spelled
            if at > start and word in message.lexicon["asides"]:
                break
            is_street = at < start + 3 and starts_address(message, start) and message.is_content(at)
            if (
                message.is_proper(at)
                or is_street
                or is_number
                or (word.isalnum() and message.is_glued(at))
            ):
                stop = at + 1
            elif not (
                word in _CONNECTORS
                or word == "and"
                or (word == "," and _goes_on_after_comma(message, at))
            ):
                break
            at += 1
        at = stop
        yield start, stop


def free_stretches(message: Message, taken: Sequence[Span]) -> Iterator[Stretch]:
    """What is left of a message around some spans, and around what their numbers count."""
    at = 0
    for span in sorted(taken):
        first, end = message.indexes(span)
        if at < first:
            yield at, first
        unit = unit_after(message, span) if message.word(end - 1).isdecimal() else range(0)
        at = max(at, unit[0] + 1 if unit and not message.is_capital(unit[0]) else end)
    if at < len(message.words):
        yield at, len(message.words)


def answers(context: Context, kind: Finder, taken: Sequence[Span]) -> list[Stretch]:
    """The stretches that could answer a slot's question, without lead-ins and dangling words."""
    message, found = context.message, []
    for start, end in free_stretches(message, taken):
        first = without_lead_in(message, start, end)
        if end < len(message.words):
            # These lead up to the next value: "and for", "at".
            while end > first and not _is_own(context, kind, end - 1):
                end -= 1
        first, end = trim(message, first, end)
        # Beside another slot's value, its cues and mere grammar are no answer.
        if first < end and (
            not taken or any(_is_own(context, kind, at) for at in range(first, end))
        ):
            found.append((first, end))
    return found


def _is_own(context: Context, kind: Finder, at: int) -> bool:
    message = context.message
    is_word = message.is_content(at) or message.words[at][0].isdecimal()
    is_name = message.is_proper(at) and not message.opens_sentence(at)
    return (is_word or is_name) and not is_cue(context, at, but=kind)
