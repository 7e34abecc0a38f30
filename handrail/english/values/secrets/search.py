"""What the ways of finding secrets share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from handrail.english.values.finder import Context, Finder, Mention
from handrail.english.values.message import Message
from handrail.english.values.placing import Settle, place
from handrail.english.values.types.custom import CustomFinder
from handrail.slots.readings import Found, Invalid, Span, inside
from handrail.slots.types.pattern import Pattern

LONGEST_READ = 1000  # characters; no slot explains a value in a longer message


@dataclass(frozen=True)
class Hidden:
    span: Span
    kind: Finder | None = None  # the secret slot that it is meant for
    sure: bool = True  # safe to use, and not only to hide


def shows_as_digits(kind: Finder) -> bool:
    """Whether any attempt at a slot's value can be told from the words around it."""
    if isinstance(kind, Pattern):
        return not kind.has_letters
    return kind.slot.type in ("integer", "number", "phone", "card")


def between(spans: Sequence[Span], length: int) -> list[Span]:
    """The stretches of a text around some sorted spans, empty ones included."""
    edges = [0, *(edge for span in spans for edge in span), length]
    return list(zip(edges[::2], edges[1::2], strict=True))


def merged(spans: Sequence[Span]) -> list[Span]:
    """Sorted, with those that overlap made one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start < joined[-1][1]:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


class Search:
    """`context.among` has the slots that may be filled, and `kinds` all of the agent's."""

    def __init__(self, context: Context, kinds: Sequence[Finder], settle: Settle) -> None:
        declared = [kind for kind in kinds if kind.slot.secret]
        self.public = [kind for kind in kinds if not kind.slot.secret]
        self.message, self.setting, self.settle = context.message, context.setting, settle
        self.fillable = [kind for kind in context.among if kind.slot.secret]
        self.open = [kind for kind in context.among if not kind.slot.secret]
        self.declared = list(dict.fromkeys([*self.fillable, *declared]))
        self.asked = next((k for k in declared if k.name == context.setting.asking), None)

    def read(self, kind: Finder, spans: Sequence[Span]) -> Found | Invalid | None:
        """Reads some parts of the message as the answer to a slot's question."""
        message = self.message
        if kind.slot.type == "text":
            reading = self.settle(kind, Mention(spans[0], (message.said(spans[0]),)))
        else:
            offset = spans[0][0]
            text = ""
            for start, end in spans:
                # A semicolon keeps digits on either side of a gap apart.
                gap = start - offset - len(text)
                text += ";"[:gap].ljust(gap) + message.text[start:end]
            setting = replace(self.setting, asking=kind.name, values={})
            readings = place(Context(Message(text, message.lexicon), setting, [kind]), self.settle)
            if not readings:
                return None
            start, end = readings[0].span
            reading = replace(readings[0], span=(start + offset, end + offset))
        if isinstance(reading, Found | Invalid):
            return reading
        # Asking which of two was meant would repeat them both.
        return Invalid(kind.name, kind.sentence("invalid_several"), reading.span)

    @cached_property
    def _codes(self) -> list[Span]:
        """The valid values of ordinary `pattern` slots that are one word, with a letter in it."""
        message = self.message
        if len(message.text) > LONGEST_READ:
            return []
        kinds = [kind for kind in self.public if kind.slot.type == "pattern"]
        context = Context(message, replace(self.setting, asking=None, values={}), kinds)
        spans = (each.span for each in place(context, self.settle) if isinstance(each, Found))
        said = ((span, message.said(span)) for span in spans)
        return [span for span, code in said if " " not in code and any(map(str.isalpha, code))]

    def is_part_of_a_code(self, span: Span) -> bool:
        """As "7584" is of the reference JK-91B7584A, where the whole of that is valid."""
        return any(inside(span, code) and span != code for code in self._codes)

    def is_open_value(self, span: Span) -> bool:
        """Whether digits are a valid value of an ordinary slot that was asked for or named."""
        first = self.message.indexes(span)[0]
        return any(
            isinstance(self.read(kind, [span]), Found)
            for kind in self.open
            if kind.slot.type in ("pattern", "phone") or isinstance(kind, CustomFinder)
            if kind.name == self.setting.asking or kind.cues.announcing(self.message, first)
        )
