"""Fits a prompt's sections into its budget, keeping what bears most on the message."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from handrail.understanding.model import Prompt
from handrail.understanding.words import words

_BYTES_A_TOKEN = 3
"""English takes about four, and JSON and other scripts about three."""
_NOTICE = 80


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[str]
    weight: float = 1
    """Its share of the room, where not everything fits. With 0 it is never cut."""
    order: Sequence[int] | None = None
    """Its lines by importance. With none, those that share words with the message come first."""
    briefs: Sequence[str] = ()
    """A short form of each line. A line is left out only where even these do not fit."""

    @property
    def size(self) -> int:
        return sum(map(_size, (self.title, *self.lines))) + 1 if self.lines else 0


def fixed(*lines: str, title: str = "") -> Section:
    return Section(title, [line for line in lines if line], weight=0)


def _size(line: str) -> int:
    return len(line.encode(errors="replace")) + 1


def fitted(system: Sequence[Section], user: Sequence[Section], about: str, tokens: int) -> Prompt:
    rooms = iter(_rooms([*system, *user], tokens * _BYTES_A_TOKEN))
    texts = ([_text(section, next(rooms), about) for section in part] for part in (system, user))
    return [
        (role, "\n\n".join(filter(None, t)))
        for role, t in zip(("system", "user"), texts, strict=True)
    ]


def _rooms(sections: Sequence[Section], room: float) -> list[float]:
    """What one section leaves of its share goes to the others."""
    rooms: list[float] = [section.size for section in sections]
    room -= sum(section.size for section in sections if not section.weight)
    shared = [index for index, section in enumerate(sections) if section.weight]
    weight = sum(sections[index].weight for index in shared)
    for index in sorted(shared, key=lambda index: rooms[index] / sections[index].weight):
        rooms[index] = min(rooms[index], max(room, 0) * sections[index].weight / weight)
        room, weight = room - rooms[index], weight - sections[index].weight
    return rooms


def _text(section: Section, room: float, about: str) -> str:
    lines = list(section.lines)
    if section.size > room:
        kept, room = {}, room - _size(section.title) - _NOTICE
        order, briefs = section.order or _by_relevance(lines, about), section.briefs or lines
        for index in order:
            if _size(briefs[index]) <= room:
                kept[index] = briefs[index]
            elif not kept and room > _NOTICE:
                kept[index] = _shortened(briefs[index], int(room))
            room -= _size(kept[index]) if index in kept else 0
        for index in (index for index in order if index in kept):
            if (extra := _size(lines[index]) - _size(kept[index])) <= room:
                kept[index], room = lines[index], room - extra
        more = len(lines) - len(kept)
        lines = [kept[index] for index in sorted(kept)]
        lines += [f"({more} more exist, and are not shown for lack of room.)"] if more else []
    return "\n".join(filter(None, [section.title and f"{section.title}:", *lines])) if lines else ""


def _shortened(line: str, room: int) -> str:
    """Requests stand at a letter's ends."""
    data, gap = line.encode(errors="replace"), " [… more is not shown …] "
    half = (room - _size(gap)) // 2
    return data[:half].decode(errors="ignore") + gap + data[-half:].decode(errors="ignore")


def _by_relevance(lines: Sequence[str], about: str) -> list[int]:
    wanted = {word[:5] for word in words(about)}
    shared = [wanted.intersection(word[:5] for word in words(line)) for line in lines]
    counts = Counter(word for found in shared for word in found)
    return sorted(range(len(lines)), key=lambda n: -sum(1 / counts[word] for word in shared[n]))
