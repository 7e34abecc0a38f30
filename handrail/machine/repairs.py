"""The moves that work in every flow. An entry feeds the prompt, the checker and generated tests."""

from collections.abc import Callable
from dataclasses import dataclass

from handrail.machine import retreat
from handrail.machine.commands import Act, Command, DontKnow
from handrail.machine.draft import Draft


@dataclass(frozen=True)
class Repair:
    name: str
    """What a model calls it, and its label and any word list in embedded mode."""
    command: Command
    meaning: str
    """For a model."""
    phrase: str
    """How generated conversations say it."""
    goes_back: Callable[[Draft], bool] | None = None
    """False where it is refused. The checker tries each repair that has one, at every pause."""
    needs_a_write: bool = False
    """Without one it only leads where another repair does, so the checker leaves it out."""


REPAIRS = (
    Repair(
        "cancel",
        Act.CANCEL,
        "they give up the flow under way. Where a flow cancels what they mean, start that instead.",
        "cancel",
        retreat.cancel,
    ),
    Repair(
        "restart", Act.RESTART, "they want to start the flow again.", "start over", retreat.restart
    ),
    Repair(
        "undo",
        Act.UNDO,
        "they take back what was done.",
        "undo that",
        retreat.undo,
        needs_a_write=True,
    ),
    Repair("back", Act.BACK, "they want the last question again.", "go back", retreat.back),
    Repair("redo", Act.REDO, "they want what was undone after all.", "redo"),
    Repair("repeat", Act.REPEAT, "they ask you to say it again.", "can you repeat that?"),
    Repair("recap", Act.RECAP, "they ask to hear the values given so far.", "read that back to me"),
    Repair(
        "again", Act.AGAIN, "they want their last request once more. Sets follow.", "same again"
    ),
    Repair("why", Act.WHY, "they ask why this is asked.", "why do you need that?"),
    Repair(
        "dont_know",
        DontKnow(),
        "they cannot or will not give what is asked, or have nothing for an optional slot.",
        "I don't know",
    ),
    Repair("person", Act.PERSON, "they ask for a human.", "I want to talk to a person"),
)
