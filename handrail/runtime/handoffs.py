"""Where a handoff stands, read from the ledger: since when, who has it, and who spoke last."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from handrail.errors import InputError
from handrail.language import Language
from handrail.runtime import ledger
from handrail.store.step import Step
from handrail.understanding.repairs import asks_for_person

CLAIM, RELEASE = "claim", "release"


class ClaimedError(InputError):
    def __init__(self, operator: str) -> None:
        super().__init__(f"{operator} has claimed this conversation.")


@dataclass(frozen=True)
class Standing:
    since: datetime | None = None
    number: int = 0
    """Of the latest `handoff` entry."""
    summary: str = ""
    claimed_by: str | None = None
    unanswered_since: datetime | None = None
    """The first moment, since a person last wrote, at which the customer began to wait."""


def _present(steps: Sequence[Step]) -> Sequence[Step]:
    """The entries since the agent last had the conversation."""
    ends = (
        s.number for s in steps[::-1] if s.kind == ledger.Replied.kind and s.status != "handed_off"
    )
    end = next(ends, 0)
    return [step for step in steps if step.number > end]


def standing(steps: Sequence[Step]) -> Standing:
    found = Standing()
    for step in _present(steps):
        waits = replace(found, unanswered_since=found.unanswered_since or step.at)
        match ledger.entry_of(step):
            case ledger.HandedOff(summary=summary):
                since = found.since or step.at
                found = replace(waits, since=since, number=step.number, summary=summary)
            case ledger.Received() if found.since:
                found = waits
            case ledger.Operated(action="reply"):
                found = replace(found, unanswered_since=None)
            case ledger.Operated(action=action, operator=operator) if action in (CLAIM, RELEASE):
                found = replace(found, claimed_by=operator if action == CLAIM else None)
    return found


def refuse_others(steps: Sequence[Step], operator: str | None) -> None:
    """A caller that names no operator is the business's own program, which a claim cannot bar."""
    holder = standing(steps).claimed_by
    if operator and holder and holder != operator:
        raise ClaimedError(holder)


def is_wanted(steps: Sequence[Step], language: Language) -> bool:
    """Whether a person has the conversation for more than a write in doubt."""
    present, in_doubt, has_other_cause = _present(steps), False, False
    for step in present:
        # A write in doubt causes the handoff of its own turn.
        in_doubt = step.kind != ledger.Replied.kind and (in_doubt or step.status == "unknown")
        has_other_cause |= step.kind == ledger.HandedOff.kind and not in_doubt
    return (
        standing(steps).claimed_by is not None
        or has_other_cause
        or any(asks_for_person(language, m.text) for m in ledger.only(ledger.Received, present))
    )
