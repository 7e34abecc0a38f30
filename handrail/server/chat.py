"""A conversation as its customer may see it: what was said, and how the last question is answered.

The widget and the console's Chat draw this, and change with it.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from handrail.definition.blueprint import Blueprint
from handrail.language import packs
from handrail.runtime import choices, ledger
from handrail.runtime.engine import Engine
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Trigger
from handrail.server import views
from handrail.store.record import Record
from handrail.store.step import Step
from handrail.understanding import clarifying

MAX_STARTERS = 5
_DIGITS = re.compile(r"\^?(?:(?:\\d|\[0-9\])(?:\{[0-9,]+\}|\+)?)+\$?")


class Source(BaseModel):
    citation: str
    text: str


class Line(BaseModel):
    at: datetime
    speaker: Literal["customer", "agent", "person"]
    text: str
    """Without the citations, which are in `sources`."""
    seen: str
    """The text whole, as the next message must quote it."""
    sources: list[Source]
    message_id: str | None
    is_receipt: bool
    """It says only that a person has the conversation."""


class Button(BaseModel):
    id: str
    label: str


class Secret(BaseModel):
    slot: str
    label: str
    kind: Literal["card", "digits", "text"]


class Update(BaseModel):
    cursor: str
    whole: bool
    """`lines` are all of them, and not those after the cursor that was sent."""
    lines: list[Line]
    language: str
    handed_off: bool
    choices: list[Button]
    many: bool
    secret: Secret | None
    starters: list[str]


def _cursor(step: Step) -> str:
    """With the hash, a conversation that was erased and begun again is seen to be another."""
    return f"{step.number}.{step.hash[:16]}"


def _uncited(blueprint: Blueprint, text: str, answer: ledger.Answered) -> tuple[str, list[Source]]:
    """An agent whose `answer` sentence names no source has none shown."""
    sources = [Source(citation=each["citation"], text=each["text"]) for each in answer.sources]
    citations = "; ".join(dict.fromkeys(source.citation for source in sources))
    for spoken in blueprint.translations.values() if sources else ():
        sentence = spoken.language.sentence("answer", text="\0", sources=citations)
        before, _, after = sentence.partition("\0")
        if citations in sentence and before in text and after in text:
            return text.replace(before, "", 1).replace(after, "", 1), sources
    return text, []


def _lines(blueprint: Blueprint, steps: Sequence[Step]) -> Iterator[Line]:
    said = {utterance.number: utterance for utterance in views.transcript(steps)}
    receipts = {each.language.sentence("with_person") for each in blueprint.translations.values()}
    answers: list[ledger.Answered] = []
    for step in steps:
        answers += ledger.only(ledger.Answered, [step])
        if utterance := said.get(step.number):
            text, sources = utterance.text, list[Source]()
            for answer in answers:
                text, cited = _uncited(blueprint, text, answer)
                sources += [source for source in cited if source not in sources]
            answers = []
            yield Line(
                at=utterance.at,
                speaker=utterance.speaker,
                text=text,
                seen=utterance.text,
                sources=sources,
                message_id=step.details.get("message_id"),
                is_receipt=utterance.speaker == "agent" and text in receipts,
            )


def _secret(blueprint: Blueprint, name: str | None) -> Secret | None:
    if name is None or name not in blueprint.secrets:
        return None
    slot, label = blueprint.definition.slots[name], blueprint.slots.called(name)
    if slot.type == "card":
        return Secret(slot=name, label=label, kind="card")
    is_digits = _DIGITS.fullmatch(slot.pattern or "")
    return Secret(slot=name, label=label, kind="digits" if is_digits else "text")


def _steps(record: Record, after: int) -> list[Step]:
    """Up to the end of the last turn that the record's checkpoint knows of."""
    steps = [step for step in record.steps(after) if step.number <= record.length]
    while steps and steps[-1].kind != ledger.Replied.kind:
        steps.pop()
    return steps


def update(engine: Engine, conversation: str, cursor: str, language: str) -> Update | None:
    """None where no turn has ended since `cursor`. `language` is for one that has not begun."""
    record, services = engine.store.read(conversation), engine.services
    number = int(cursor.partition(".")[0] or 0)
    steps = _steps(record, number - 1) if number else []
    follows = bool(steps) and _cursor(steps[0]) == cursor
    steps = steps[1:] if follows else _steps(record, 0)
    if not steps and (follows or cursor == "0"):
        return None

    turn = services.turn(record, Trigger())
    thread = engine.thread(record) or Thread(turn.machine.begin())
    wished = packs.among(language, services.blueprint.definition.spoken)
    turn.speak(thread, thread.language or wished or "")
    blueprint = turn.scene.blueprint
    if thread.snapshot.version != blueprint.version:
        thread.snapshot = turn.machine.upgrade(thread.snapshot).snapshot
    situation, handed_off = services.situation(turn, thread), thread.snapshot.handoff is not None
    asking = None if handed_off else thread.snapshot.asking
    takes_many = asking is not None and blueprint.definition.slots[asking].many
    described = (blueprint.definition.flows[flow].description for flow in blueprint.startable)
    return Update(
        cursor=_cursor(steps[-1]) if steps else "0",
        whole=not follows,
        lines=list(_lines(blueprint, steps)),
        language=thread.language,
        handed_off=handed_off,
        choices=[Button(**each) for each in choices.offer(situation, thread, has_moved=False)],
        many=takes_many and not clarifying.offered(situation),
        secret=_secret(blueprint, asking),
        starters=[] if steps else [str(text) for text in described if text][:MAX_STARTERS],
    )
