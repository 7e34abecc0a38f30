"""Default sentences and word lists, as data that an agent can override."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache

from handrail.language.packs import ENGLISH, pack
from handrail.language.phrases import Grammar, literal

OPEN_LISTS = (
    *("yes", "no", "hedges", "conditions"),
    *("cancel", "restart", "back", "undo", "redo", "repeat", "why", "dont_know", "skip", "person"),
    *("greeting", "thanks", "goodbye", "wellbeing", "identity", "capabilities", "hold_on"),
)
"""The word lists that an agent may change. The others are the parsers' own."""
_TWINS = {"yes": ["value_yes"], "no": ["value_no"], "hedges": ["value_hedges"]}
"""What a `boolean` slot reads in place of an open list."""
_FIELD = re.compile(r"\{(\w+)\}")
_IF_KNOWN = re.compile(r"\[([^][]*\{(\w+)\}[^][]*)\]")
"""In a built-in sentence, a part that is left out where its field is empty."""
_REPLACED_WITH = {"ended": "done", "stopped": "unhandled_cancel"}
"""An agent that words the second is taken to have worded the first."""


def default_sentences() -> Mapping[str, str]:
    return pack(ENGLISH).sentences


def default_words() -> Mapping[str, Sequence[str]]:
    return pack(ENGLISH).words


def offered_fields(name: str) -> set[str]:
    """What a replacement for a built-in sentence may use."""
    is_about_a_value = name.startswith(("invalid_", "hint_"))
    return fields_of(default_sentences()[name]) | ({"label"} if is_about_a_value else set())


def _tidy(phrases: Iterable[str]) -> tuple[str, ...]:
    tidied = (" ".join(phrase.lower().replace("’", "'").split()) for phrase in phrases)
    return tuple(filter(None, tidied))


def in_words(name: str) -> str:
    """`PAYMENT_PENDING` and `paymentPending` are "payment pending"."""
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", " ", name).lower().split())


def fields_of(sentence: str) -> set[str]:
    return set(_FIELD.findall(sentence))


class Language:
    """A pack, with one agent's `sentences` and `words` laid over it. English fills any gaps."""

    def __init__(
        self,
        sentences: Mapping[str, str] | None = None,
        added: Mapping[str, Sequence[str]] | None = None,
        removed: Mapping[str, Sequence[str]] | None = None,
        code: str = ENGLISH,
    ) -> None:
        self.code, self._pack = code, pack(code)
        own = dict(sentences or {})
        self._own = {name: own[like] for name, like in _REPLACED_WITH.items() if like in own} | own
        self._sentences = {**default_sentences(), **self._pack.sentences, **self._own}
        self._words, self._changes = dict(default_words()), (added or {}, removed or {})
        for name, phrases in self._pack.words.items() if not self.is_english else ():
            for each in (name, *_TWINS.get(name, ())):
                self._words[each] = [*self._words[each], *phrases]
        self._removed = {name: _compiled(_tidy(gone)) for name, gone in (removed or {}).items()}
        for name, gone in self._removed.items():
            for each in (name, *_TWINS.get(name, ())):
                self._words[each] = [kept for kept in self._words[each] if not gone.fullmatch(kept)]
        for name, phrases in (added or {}).items():
            for each in (name, *_TWINS.get(name, ())):
                self._words[each] = [*self._words[each], *_tidy(phrases)]
        self._patterns: dict[tuple[str, ...], re.Pattern[str]] = {}

    def sentence(self, name: str, /, **fields: object) -> str:
        text = self._sentences[name]
        if name not in self._own:
            text = _IF_KNOWN.sub(lambda part: part[1] if fields[part[2]] else "", text)
        return _FIELD.sub(lambda match: str(fields[match[1]]), text)

    def has_sentence(self, name: str) -> bool:
        return name in self._sentences

    def is_own(self, name: str) -> bool:
        return name in self._own

    @property
    def is_english(self) -> bool:
        return self._pack is pack(ENGLISH)

    @property
    def signs(self) -> Mapping[str, Sequence[str]]:
        return self._pack.signs

    @cached_property
    def grammar(self) -> Grammar:
        """Of a yes, with the agent's own changes to its words."""
        added, removed = self._changes
        blocking = ("no", "hedges", "conditions")
        changes = {
            "firm": added.get("yes", ()),
            "overruled": [
                *removed.get("yes", ()),
                *(p for n in blocking for p in added.get(n, ())),
            ],
            "courtesy": [phrase for name in blocking for phrase in removed.get(name, ())],
        }
        own = {part: map(literal, texts) for part, texts in changes.items()}
        return Grammar(self._pack.assent).extended(own)

    def template(self, name: str) -> str:
        return self._sentences[name]

    def words(self, name: str) -> Sequence[str]:
        return self._words[name]

    def pattern(self, *names: str) -> re.Pattern[str]:
        """Finds these lists' phrases as whole words."""
        if names not in self._patterns:
            phrases = tuple(phrase for name in names for phrase in self._words[name])
            self._patterns[names] = _compiled(phrases)
        return self._patterns[names]

    def has(self, text: str, *names: str) -> bool:
        return any(self.pattern(name).search(text) for name in names)

    def has_removed(self, text: str, name: str) -> bool:
        return name in self._removed and bool(self._removed[name].search(text))

    def opens(self, text: str, *names: str) -> bool:
        return any(self.pattern(name).match(text) for name in names)


@lru_cache(maxsize=512)
def _compiled(phrases: tuple[str, ...]) -> re.Pattern[str]:
    """Longest first, any case, apostrophes optional. Grouping by first letter makes it quick."""
    tails = defaultdict(list)
    for phrase in sorted(set(filter(None, phrases)), key=lambda phrase: (-len(phrase), phrase)):
        tail = re.escape(phrase[1:]).replace("'", "['’]?").replace(r"\ ", r"\s+")
        tails[re.escape(phrase[0].lower())].append(tail)
    body = "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in tails.items())
    return re.compile(rf"(?<![\w'’])(?:{body or '(?!)'})(?!\w|['’]\w)", re.IGNORECASE)
