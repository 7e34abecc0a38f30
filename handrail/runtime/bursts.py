"""Finds what has not been heard yet in a history that a client sends whole with each turn."""

from collections.abc import Sequence

from handrail.runtime.incoming import Speech, checked
from handrail.runtime.output import bare
from handrail.slots import MASK

_COMPARED = 200


def unheard(theirs: Sequence[Speech], ours: Sequence[Speech]) -> str:
    """The customer's new messages as one, so that no yes outruns a correction beside it."""
    replies = [index for index, (speaker, _) in enumerate(theirs) if speaker == "agent"]
    shared = (
        (index, own)
        for index in reversed(replies[-len(ours) - 1 :])
        for own in reversed(range(len(ours)))
        if ours[own][0] == "agent" and _is_reply(theirs[index][1], ours[own][1])
    )
    index, own = next(shared, (max(replies, default=-1), None))
    new = _customers(theirs[index + 1 :])
    if own is None:
        last = _customers(ours)[-1:]
        heard = [n + 1 for n, text in enumerate(new[:-1]) if last and _is_in(text, last[0])]
        new = new[max(heard, default=0) :]
    # The client has dropped the replies to these.
    for said in _customers(ours[own + 1 :]) if own is not None else ():
        count = 1 + said.count("\n") - new[0].count("\n") if _is_in(new[0], said) else 0
        new = new[min(count, len(new) - 1) :]
    return checked("\n".join(new))


def lacks_every_reply(theirs: Sequence[Speech], ours: Sequence[Speech]) -> bool:
    """They send again, or go on from, messages whose replies they have dropped.

    A client that sends only the newest message is not one of those.
    """
    if not theirs or any(speaker == "agent" for speaker, _ in theirs):
        return False
    first, said = theirs[0][1], [bare(text) for text in _customers(ours)]
    if len(theirs) > 1:
        return any(bare(first) in text or bare(first).startswith(text) for text in said)
    return bool(said) and all(bare(first).startswith(text) for text in said)


def _customers(history: Sequence[Speech]) -> list[str]:
    return [text for speaker, text in history if speaker == "customer" and text.strip()]


def _is_reply(shown: str, said: str) -> bool:
    return bool(bare(said)) and bare(said)[:_COMPARED] in bare(shown)


def _is_in(text: str, stored: str) -> bool:
    """What is stored has lost its secrets."""
    return MASK in stored or f"\n{text[:_COMPARED]}" in f"\n{stored}"
