"""Finds a value of the type `email`."""

import re
from collections.abc import Iterator

from handrail.english.values.finder import Context, Finder, Fit, Mention
from handrail.english.values.message import Message
from handrail.english.values.scan.claims import EMAIL
from handrail.slots.readings import Span
from handrail.slots.types.email import Email

_SPOKEN = {"dot": ".", "period": ".", "underscore": "_", "dash": "-", "hyphen": "-", "plus": "+"}
_SIGNS = {**_SPOKEN, **{sign: sign for sign in _SPOKEN.values()}}
_ATTEMPT = re.compile(r"\S{0,64}@\S{0,64}|\b\w{1,64}\.(?:com|org|net)\b")
# The next sentence, with no space before it: "ann@example.com.thanks". A country has two letters.
_GLUED = re.compile(
    r"@.+\.(?:com|org|net|edu|gov|uk|[\w-]+(?=\.(?:thanks|please)$))(\.[a-z]{3,})$", re.IGNORECASE
)
_LONGEST = 40  # tokens on either side of the "at"


class EmailFinder(Finder, Email):
    nouns = "email"

    def find(self, context: Context) -> Iterator[Mention]:
        message = context.message
        typed = [(match.span(), match[0]) for match in EMAIL.finditer(message.text)]
        found = typed or self._spoken(message)
        for span, address in found[:10]:
            if glued := _GLUED.search(address):
                span, address = (span[0], span[1] - len(glued[1])), address.removesuffix(glued[1])
            # Nothing shows whether the "jo" of "jo reed at example dot com" belongs to it.
            first = message.indexes(span)[0]
            is_open = (
                not typed
                and message.is_content(first - 1)
                and not self.cues.weight(message.term(first - 1))
            )
            forms = [message.word(first - 1) + joint + address for joint in ("", ".")] * is_open
            try:
                values = (
                    self.canonical(form.lstrip("'."), context.setting) for form in (*forms, address)
                )
                yield Mention(span, tuple(values))
            except ValueError:
                yield self.refusal(span, "invalid_email", Fit.LIKELY)
        if not found and (attempt := _ATTEMPT.search(message.text)):
            yield self.refusal(attempt.span(), "invalid_email", Fit.BARE)

    def _spoken(self, message: Message) -> list[tuple[Span, str]]:
        """Addresses such as "ann dot lee at example dot com"."""
        found = []
        for at, word in enumerate(message.words):
            if word not in ("at", "@"):
                continue
            pad = int(message.word(at - 1) in ("(", "["))
            name, domain = self._side(message, at - pad, -1), self._side(message, at + pad, 1)
            address = "@".join(
                "".join(self._spelling(message, i) for i in side) for side in (name, domain)
            )
            # "I work at example.com" has a sentence where the name would be.
            is_sentence = len(name) == 1 and self.lexicon.is_plain(message.word(name[0]))
            if name and re.search(r"@.+\.[a-z]{2,}$", address) and not (is_sentence and name[0]):
                found.append((message.cover(name[0], domain[-1] + 1), address))
        return found

    def _spelling(self, message: Message, at: int) -> str:
        token = message.tokens[at]
        typed = message.text[token.start : token.end].lower()
        return _SIGNS.get(token.text, token.text if token.spelled else typed)

    def _side(self, message: Message, at: int, step: int) -> list[int]:
        """The tokens that belong together, going outward from the "at"."""
        side: list[int] = []
        for index in range(at + step, at + step * _LONGEST, step):
            word, inner = message.word(index), message.word(index - step)
            if word == "." and not message.is_glued(index + 1) and message.is_glued(index):
                break
            if not (word.isalnum() or word in _SIGNS):
                break
            is_joined = message.is_glued(max(index, index - step)) or inner in _SIGNS
            is_spelled = len(word) == 1 == len(inner) or word.isdecimal()
            is_spelled = is_spelled and (
                step < 0 or not any(message.word(i) in _SIGNS for i in side)
            )
            is_name = step < 0 and inner.isdecimal() and not self.lexicon.is_plain(word)
            # A domain goes on until its dot: "g mail dot com".
            is_host = step > 0 and len(side) == 1 and message.word(index + 1) == "dot"
            if side and not (is_joined or is_spelled or is_name or is_host or word in _SIGNS):
                break
            side.append(index)
        while side and message.word(side[-1]) in _SIGNS:
            side.pop()
        return sorted(side)
