"""Finds the name of a place or thing in an answer, without the sentence around it."""

from collections.abc import Iterator, Sequence

from handrail.english.values.corrections import is_repair
from handrail.english.values.cues import Role
from handrail.english.values.finder import Context, Finder
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import claims, is_pronoun
from handrail.english.values.types.phrases import (
    Stretch,
    is_full_stop,
    is_joint,
    proper_names,
    trim,
)

NEARBY = ("in", "near", "around")
_JOINING = ("and", "of", "the", "for")
_REMARKING = (",", "for", "but", "because", "so", "i", "im", "we", "its", "lol")
_MOST_WORDS, _MOST_SMALL_WORDS = 7, 3


def title(context: Context, kind: Finder) -> Stretch | None:
    """A whole answer that is a name, though its words are ordinary: "Best Western"."""
    message, lexicon, words = context.message, context.message.lexicon, context.message.words
    first = 2 if message.word(0) in lexicon["courtesies"] and message.word(1) == "," else 0
    first, end = trim(message, first, len(words))
    inner = range(first + 1, end)
    if not inner or any(is_full_stop(message, at) or words[at] == "," for at in inner):
        return None
    if "?" in words or not message.is_capital(first):
        return None
    small = [at for at in inner if words[at].isalpha() and not message.is_proper(at)]
    if words[first] in lexicon["leading"] or lexicon["lead_ins"].starting(words, first):
        # Only a title gives a capital to the grammar that follows: "Call Me Maybe".
        is_title = words[first + 1] in lexicon["grammar"] and words[first + 1] != "the"
        return (first, end) if is_title and not small else None
    if all(is_joint(context, kind, at) for at in small):
        return first, end
    is_short = end - first <= _MOST_SMALL_WORDS and len(small) == len(inner)
    is_phrase = is_short and words[first + 1] in lexicon["joints"] and words[first] != "the"
    return (first, end) if is_phrase and kind.cues.is_about("things") else None


def small_tail(context: Context, kind: Finder, first: int, end: int) -> int:
    """Where a name that was announced ends, if it closes its sentence: "…is Leave for home"."""
    message, at = context.message, end
    others = [other for other in context.among if other is not kind]
    while message.word(at).isalnum() and message.word(at) != "please":
        at += message.word(at) in message.lexicon["joints"] and message.word(at) != "and"
        if not message.is_content(at) or at - first >= _MOST_WORDS:
            return end
        if claims(message, message.cover(at, at + 1), context.setting):
            return end
        term = message.terms[at]
        is_cue = term not in kind.cues.own and any(term in other.cues.own for other in others)
        if is_cue or any(other.starts_at(context, at) for other in others):
            return end
        at += 1
    return at if kind.cues.is_about("things") else end


def entity(context: Context, kind: Finder, stretches: list[Stretch]) -> Stretch | None:
    message, (first, end) = context.message, stretches[0]
    small = [at for at in range(first, end) if _is_sentence(message, at)]
    if "address" in kind.cues.title:
        start = next((at for at in range(first, end) if at not in small), None)
        return None if start is None else (start, end)
    # "Best Buy" and "Bank of the West" hold small words, yet are no sentences.
    is_title = all(message.words[at] in _JOINING for at in small) and (
        first not in small or message.words[first] == "the"
    )
    # Beside a capital, a small word in lower case is no part of the name: "leaving Vegas".
    is_pair = end - first <= 2 and not any(
        message.words[at] in message.lexicon["grammar"]
        or (at == first < end - 1 and message.words[at] in message.lexicon["leading"])
        or (not message.is_capital(at) and any(map(message.is_capital, range(first, end))))
        for at in small
    )
    # "Bank of America unfortunately"
    has_tail = message.is_proper(first) and end - first > 3 and not message.is_capital(end - 1)
    has_tail = has_tail and message.words[end - 1].endswith(("ly", "lol"))
    if len(stretches) == 1 and (is_title or is_pair) and not has_tail:
        return first, end
    if found := [name for stretch in stretches for name in names(context, kind, *stretch)]:
        first, end = max(found, key=lambda name: _prominence(kind, message, *name))
        has_article = message.word(first - 1) == "the" and message.is_capital(first - 1)
        return first - (has_article and "title" in kind.cues.title), end
    # Whoever gives one name its capital would give this one its capital too.
    has_names = any(
        message.is_proper(at) and message.is_content(at) and not message.opens_sentence(at)
        for at in range(len(message.words))
        if not claims(message, message.cover(at, at + 1), context.setting)
    )
    return None if has_names else _content(kind, message, stretches)


def names(context: Context, kind: Finder, first: int, end: int) -> Iterator[Stretch]:
    """Proper names, with two as one where a small word joins them."""
    held: Stretch | None = None
    for start, stop in proper_names(context.message, first, end):
        gap = range(held[1], start) if held else ()
        if held and gap and all(is_joint(context, kind, at) for at in gap):
            start = held[0]
        elif held:
            yield held
        held = start, stop
    if held:
        yield held


def _prominence(kind: Finder, message: Message, first: int, end: int) -> tuple[bool, bool]:
    # A sentence's first word has a capital anyway, so it counts only as the subject.
    is_subject = message.word(end) in ("is", "would", "sounds", ",", ".")
    is_name = is_subject or end - first > 1 or not message.opens_sentence(first)
    is_placed = message.word(first - 1) in ("from", "to", "of", *NEARBY)
    return is_name, is_placed and kind.cues.is_about("places")


def _content(kind: Finder, message: Message, stretches: Sequence[Stretch]) -> Stretch | None:
    """With no capitals to go by: the row of words that is corrected to, led up to, or first."""
    rows = [row for stretch in stretches for row in _rows(kind, message, *stretch)]
    for earlier, row in zip(rows[-2:-1], rows[-1:], strict=False):
        if is_repair(message, message.cover(*earlier), message.cover(*row)):
            return row
    return max(rows, key=lambda row: _is_led_up_to(kind, message, row[0]), default=None)


def _rows(kind: Finder, message: Message, first: int, end: int) -> Iterator[Stretch]:
    """Words that say something, with what joins them: "bank of america", "kansas city"."""
    row: list[int] = []
    for at in range(first, end):
        if not message.words[at].isalnum() or _is_sentence(message, at):
            continue
        gap = range(row[-1] + 1, at) if row else ()
        if not all(message.words[each] in (*_JOINING[:3], "&", "-", "'", ".") for each in gap):
            yield row[0], row[-1] + 1
            row = []
        if row or not (kind.cues.weight(message.terms[at]) or _is_asked_for(message, at)):
            row.append(at)
    if row:
        yield row[0], row[-1] + 1


def _is_led_up_to(kind: Finder, message: Message, at: int) -> bool:
    before = message.word(at - 1 - (message.word(at - 1) == "the"))
    if not kind.cues.is_about("places"):
        return before in ("for", "at", "with", "called", "named")
    if kind.cues.role is Role.START:
        return before == "from"
    return before == "to" or (kind.cues.role is not Role.END and before in NEARBY)


def is_ragged(kind: Finder, message: Message, first: int, end: int) -> bool:
    """Whether nothing shows that these words are the name, and all of it."""
    is_proper = message.is_proper(first) and (first or message.is_proper(end - 1))
    if is_proper or "address" in kind.cues.title:
        return False
    if {"somewhere", "anywhere", "something", "anything"} & {*message.clause_before(first, 2)}:
        return True
    if any(is_pronoun(message, at) for at in range(end)) or message.word(end - 1) == "ones":
        # "The one with the blue cover"
        return True
    is_described = message.word(first - 1) in ("a", "an") or message.word(first) in ("a", "an")
    is_long = end - first > _MOST_SMALL_WORDS + 1 and not message.is_capital(first)
    if is_long or (is_described and end - first > 2):
        return True
    if message.word(end) == "or" or any(
        message.words[at] in message.lexicon["turning"] for at in range(first, end)
    ):
        return True
    before = message.clause_before(first)
    is_marked = _is_led_up_to(kind, message, first) or message.lexicon["repairs"].within(before)
    others = [row for row in _rows(kind, message, 0, len(message.words)) if row[1] <= first]
    if not (is_marked or message.word(end) in _REMARKING):
        others += _rows(kind, message, end, len(message.words))
    return bool(others) and not is_marked


def _is_asked_for(message: Message, at: int) -> bool:
    """The "table" of "book a table" is what the customer wants, and names nothing."""
    return message.word(at - 1) in ("a", "an") and message.words[at] in message.lexicon["not_names"]


def _is_sentence(message: Message, at: int) -> bool:
    is_name = message.is_proper(at) and not message.opens_sentence(at)
    word = message.words[at]
    return not is_name and (message.lexicon.is_plain(word) or word in ("?", "!", ";"))
