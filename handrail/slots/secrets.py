"""Cuts secrets out of a message before anything else sees it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from handrail.slots.cues import SYNONYM, name_in_words
from handrail.slots.lexicon import Phrases, phrases
from handrail.slots.message import Message
from handrail.slots.placing import Settle, place
from handrail.slots.readings import Cut, Found, Invalid, Span, inside, overlap
from handrail.slots.scan.claims import claims
from handrail.slots.scan.dates import MONTH
from handrail.slots.scan.numbers import Run, runs
from handrail.slots.types.base import Context, Mention, SlotType
from handrail.slots.types.card import CardType, card_numbers
from handrail.slots.types.custom import Custom
from handrail.slots.types.pattern import chunks
from handrail.slots.types.text import Text

MASK = "[secret]"
_CODED = ("pattern", "integer", "number", "phone", "card")  # types whose values show as digits
_CARD_WORDS = frozenset(
    "exp expiry expires expire expiring expiration date valid through until cvv cvc csc cid "
    "security code back slash card number".split()
)
_COPULAS = ("is", "was", ":", "=", "its", "to", "be")


@dataclass(frozen=True)
class _Secret:
    span: Span
    kind: SlotType | None = None  # the secret slot that it is meant for


class Cutter:
    """`context.among` has the slots that may be filled, and `declared` all the secret ones."""

    def __init__(self, context: Context, declared: Sequence[SlotType], settle: Settle) -> None:
        self._message, self._setting, self._settle = context.message, context.setting, settle
        self._declared = declared
        self._fillable = [kind for kind in context.among if kind.slot.secret]
        self._open = [kind for kind in context.among if not kind.slot.secret]

    def cut(self) -> Cut:
        asked = next((kind for kind in self._declared if kind.name == self._setting.asking), None)
        secrets = [*self._cards(), *self._cued()]
        readings: dict[str, Found | Invalid] = {}
        if asked:
            attempts, reading = self._answer(asked, secrets)
            secrets += [_Secret(span) for span in attempts]
            if reading:
                readings[asked.name] = reading
        for secret in secrets:
            kind = secret.kind
            if kind and kind in self._fillable and kind is not asked and kind.name not in readings:
                reading = self._read(kind, [secret.span])
                if isinstance(reading, Found):
                    readings[kind.name] = reading
        return self._masked([secret.span for secret in secrets], list(readings.values()))

    def _answer(
        self, asked: SlotType, known: list[_Secret]
    ) -> tuple[list[Span], Found | Invalid | None]:
        message = self._message
        if not message.words:
            return [], None
        whole = message.cover(0, len(message.words))
        cued = [secret.span for secret in known if secret.kind is asked]
        if asked.slot.type not in _CODED:
            if isinstance(asked, Text):
                lead = message.plain.startswith(("it is ", "its ")) and 1 + (
                    message.words[0] == "it"
                )
                return [whole], self._read(
                    asked, cued[:1] or [message.cover(lead, len(message.words))]
                )
            return [whole], self._read(asked, [whole])
        spared = self._spared(asked) + [s.span for s in known if s.kind not in (None, asked)]
        attempts = [span for span in self._digits() if not any(inside(span, s) for s in spared)]
        if isinstance(asked, CardType):
            attempts += [
                message.span(m)
                for m in re.finditer(rf"\b{MONTH}(?=,? (?:of )?'?\d)", message.plain)
            ]
            return attempts, self._read(asked, _without(whole, spared)) if attempts else None
        reading = self._read(asked, _without(whole, spared))
        if reading is None and attempts:
            reading = Invalid(asked.name, asked.sentence("invalid_value"), attempts[0])
        return attempts + ([reading.span] if isinstance(reading, Found) else []), reading

    def _digits(self) -> Iterator[Span]:
        """Every run of digits, with any letters that are attached to it."""
        message = self._message
        for run in message.scan(runs):
            if len(run.digits) > 1 or "pronoun" not in claims(message, run.span, self._setting):
                yield run.span
        for chunk in message.scan(chunks):
            if any(
                message.words[at][0].isdecimal() and not message.tokens[at].spelled for at in chunk
            ):
                yield message.cover(chunk.start, chunk.stop)

    def _spared(self, asked: SlotType) -> list[Span]:
        """The values of other slots that are named so clearly that they are no attempt."""
        message, spared = self._message, []
        if not self._open:
            return []
        context = Context(message, replace(self._setting, asking=None), self._open)
        for reading in place(context, self._settle):
            kind = next((k for k in self._open if k.name == getattr(reading, "slot", None)), None)
            if kind is None or not isinstance(reading, Found) or isinstance(kind, Text):
                continue
            first, end = message.indexes(reading.span)
            is_worded = (
                any(w.isalpha() or w in "$€£" for w in message.words[first:end])
                and kind.slot.type != "pattern"
            )
            is_worded = is_worded and not (isinstance(asked, CardType) and kind.slot.type == "date")
            is_counted = (
                kind.cues.weight(message.terms[end]) >= SYNONYM
                if end < len(message.words) and kind.slot.type == "integer"
                else False
            )
            is_named = kind.cues.announcing(message, first) > asked.cues.announcing(message, first)
            is_named = is_named and not (
                isinstance(asked, CardType)
                and _CARD_WORDS.intersection(message.clause_before(first, 3)) - {"number"}
            )
            if (is_worded or is_counted or is_named) and not any(
                overlap(reading.span, span) for span, _ in message.scan(card_numbers)
            ):
                spared.append(reading.span)
        return spared

    def _read(self, kind: SlotType, spans: list[Span]) -> Found | Invalid | None:
        """Reads some parts of the message as the answer to a secret slot's question."""
        message = self._message
        if isinstance(kind, Text) and not isinstance(kind, Custom):
            reading = self._settle(kind, Mention(spans[0], (message.said(spans[0]),)))
        else:
            text = ""
            for start, end in sorted(spans):
                text += ";"[: start - len(text)].ljust(start - len(text)) if text else " " * start
                text += message.text[start:end]
            setting = replace(self._setting, asking=kind.name, values={})
            readings = place(Context(Message(text, message.lexicon), setting, [kind]), self._settle)
            if not readings:
                return None
            reading = readings[0]
        if isinstance(reading, Found | Invalid):
            return reading
        # Asking which of two was meant would repeat them both.
        return Invalid(kind.name, kind.sentence("invalid_several"), reading.span)

    def _cards(self) -> Iterator[_Secret]:
        message = self._message
        all_runs = message.scan(runs)
        valid = [span for span, _ in message.scan(card_numbers)]
        card = next(
            (kind for kind in [*self._fillable, *self._declared] if isinstance(kind, CardType)),
            None,
        )
        for at, run in enumerate(all_runs):
            if len(run.digits) < 12:
                continue
            clause = message.clause_before(message.indexes(run.span)[0])
            is_called_card = bool({"card", "visa", "mastercard", "amex"} & set(clause))
            is_grouped = [len(group) for group in run.groups[:4]] == [4, 4, 4, 4]
            if not (is_called_card or is_grouped or any(overlap(run.span, span) for span in valid)):
                continue
            if message.word_before(run.span) == "+" or (
                not is_called_card and self._is_open_value(run.span)
            ):
                continue
            parts = [
                run,
                *self._beside(run, all_runs[at + 1 : at + 5]),
                *self._beside(run, all_runs[max(0, at - 4) : at][::-1]),
            ]
            yield _Secret((min(p.span[0] for p in parts), max(p.span[1] for p in parts)), card)

    def _beside(self, number: Run, others: list[Run]) -> Iterator[Run]:
        """The expiry and code next to a card's number, going outward."""
        message, last = self._message, number
        for run in others:
            gap = message.between(*sorted((last.span, run.span)))
            is_card_talk = all(
                not w.isalpha()
                or w in _CARD_WORDS
                or w in message.lexicon["grammar"]
                or re.fullmatch(MONTH, w)
                for w in gap
            )
            is_other = claims(message, run.span, self._setting) & {"money", "time", "address"}
            is_date_part = "/" in (message.word_after(run.span), message.word_before(run.span))
            if (
                len(gap) > 8
                or not is_card_talk
                or is_other
                or len(run.digits) > 10
                or (len(run.digits) < 2 and not is_date_part)
            ):
                return
            yield (last := run)

    def _is_open_value(self, span: Span) -> bool:
        """Whether digits are a valid value of a slot that was asked for or named."""
        message = self._message
        for kind in self._open:
            is_meant = kind.name == self._setting.asking or kind.cues.announcing(
                message, message.indexes(span)[0]
            )
            if is_meant and (kind.slot.type in ("pattern", "phone") or isinstance(kind, Custom)):
                if isinstance(self._read(kind, [span]), Found):
                    return True
        return False

    def _cued(self) -> Iterator[_Secret]:
        """Values beside a word such as "PIN", or beside a secret slot's name."""
        message = self._message
        kinds = sorted(self._declared, key=lambda kind: kind not in self._fillable)
        names = [(kind, _names(kind)) for kind in kinds if not isinstance(kind, CardType)]
        for at in range(len(message.words)):
            kind, size = next(
                ((k, n) for k, cues in names if (n := cues.starting(message.words, at))), (None, 0)
            )
            size = size or message.lexicon["secrets"].starting(message.words, at)
            if not size:
                continue
            is_wordy = message.words[at].startswith("pass") or (
                kind is not None and kind.slot.type not in _CODED
            )
            span = self._word_after(at + size, kind) if is_wordy else None
            if span := span or self._digits_after(at + size) or self._digits_before(at):
                yield _Secret(span, kind)

    def _digits_after(self, at: int) -> Span | None:
        message, lexicon = self._message, self._message.lexicon
        for index in range(at, min(at + 10, len(message.words))):
            word = message.words[index]
            code = self._code_at(index)
            if code:
                is_direct = all(w in lexicon["links"] for w in message.words[at:index])
                is_other = claims(message, code, self._setting) & {"money", "address"}
                return None if is_other or (not is_direct and self._is_open_value(code)) else code
            if word.isalpha() and not (
                lexicon.is_plain(word)
                or word in lexicon["links"]
                or word.startswith(("rememb", "digit"))
            ):
                return None
        return None

    def _code_at(self, at: int) -> Span | None:
        message = self._message
        start = message.tokens[at].start
        run = message.scan(_runs_by_start).get(start)
        end = re.compile(r"[^\W_]*").match(message.text, run.span[1] if run else start)
        span = start, end.end() if end else start
        digits = len(run.digits) if run else 0
        return span if digits >= 3 or sum(map(str.isdecimal, message.said(span))) >= 3 else None

    def _digits_before(self, at: int) -> Span | None:
        """ "4321 is my PIN"."""
        message = self._message
        first = at
        while first > at - 5 and message.word(first - 1) in (
            "is",
            "was",
            "my",
            "the",
            "new",
            "thats",
            "be",
            "should",
            "as",
            "for",
            ",",
            "(",
        ):
            first -= 1
        if first == at or not message.word(first - 1).isdecimal():
            return None
        run = next(
            run for run in message.scan(runs) if run.span[1] == message.tokens[first - 1].end
        )
        is_said = {"is", "was", "thats", "be", "as", "for", "("} & set(message.words[first:at])
        is_named = any(k.cues.announcing(message, message.indexes(run.span)[0]) for k in self._open)
        return run.span if len(run.digits) >= 3 and is_said and not is_named else None

    def _word_after(self, at: int, kind: SlotType | None) -> Span | None:
        """The "hunter2" of "password is hunter2", but not the "wrong" of "password is wrong"."""
        message, lexicon = self._message, self._message.lexicon
        start = at
        while at < start + 3 and message.word(at) in (*_COPULAS, "should", "now", ",", "it"):
            at += 1
        if at >= len(message.words):
            return None
        is_phrase = kind is not None and kind.name == self._setting.asking
        match = re.compile(r".+" if is_phrase else r"\S+").match(
            message.text, message.tokens[at].start
        )
        text = (match[0] if match else "").rstrip().rstrip(".,")
        word = message.words[at]
        is_ordinary = (
            lexicon.is_plain(word) or word in lexicon["not_names"] or word.endswith(("ing", "ed"))
        )
        is_odd = any(map(str.isdecimal, text))
        is_stated = bool(set(message.words[start:at]) & set(_COPULAS))
        if not any(map(str.isalnum, text)) or not (is_odd or (is_stated and not is_ordinary)):
            return None
        if message.tokens[at].text.isdecimal() and (code := self._code_at(at)):
            return code[0], max(code[1], code[0] + len(text))
        return message.tokens[at].start, message.tokens[at].start + len(text)

    def _masked(self, spans: list[Span], readings: list[Found | Invalid]) -> Cut:
        message = self._message
        merged: list[Span] = []
        for start, end in sorted(spans):
            if merged and not message.text[merged[-1][1] : start].strip(" /-"):
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        text = MASK.join(message.said(span) for span in _between(merged, len(message.text)))
        raw = [message.said(span) for span in merged]
        for run in message.scan(runs) if merged else ():
            if len(run.digits) > 2 and any(overlap(run.span, span) for span in merged):
                raw += [message.said(run.span), run.digits]
        raw += [
            digits
            for span, digits in message.scan(card_numbers)
            if any(overlap(span, s) for s in merged)
        ]
        for reading in readings:
            if isinstance(reading, Found):
                parts = (
                    reading.value.values() if isinstance(reading.value, dict) else [reading.value]
                )
                raw += map(str, parts)
        # Longest first, so that scrubbing one leaves no part of another.
        raw = sorted(dict.fromkeys(raw), key=len, reverse=True)
        return Cut(text, tuple(readings), tuple(raw))


def _runs_by_start(message: Message) -> dict[int, Run]:
    return {run.span[0]: run for run in message.scan(runs)}


def _names(kind: SlotType) -> Phrases:
    return phrases((name_in_words(kind.name), kind.label, *kind.slot.cues))


def _between(spans: list[Span], length: int) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in span), length]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without(whole: Span, spans: list[Span]) -> list[Span]:
    return [(start, end) for start, end in _between(sorted(spans), whole[1]) if start < end]
