"""Lets internal manuals steer a model's choices, and keeps them out of its words."""

from collections.abc import Callable, Iterator, Sequence

from handrail.understanding.model import Prompt
from handrail.understanding.model.replies import Parsed
from retrieval import Excerpt


def heeding(
    notes: Sequence[Excerpt],
    prompt: Callable[[Sequence[Excerpt]], Prompt],
    ask: Callable[[Prompt], Parsed],
) -> Parsed:
    """A reply made in sight of `notes` stands only if it just picks from the rest of its prompt.

    No filter could tell a paraphrase or a translation of them, so any other is asked for afresh.
    """
    plain = prompt(())
    if notes:
        reply, public = ask(prompt(notes)), "\n".join(text for _, text in plain).casefold()
        if all(text.casefold() in public for text in _texts(reply.model_dump())):
            return reply
    return ask(plain)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _texts(each)
    elif isinstance(value, str):
        yield value
