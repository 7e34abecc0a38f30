"""All that a message is understood against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.nodes import Node
from handrail.language import Language
from handrail.machine.snapshot import Phase, Snapshot
from handrail.slots import Setting
from handrail.understanding.manuals import Lookup, Manuals
from handrail.understanding.scene import Scene
from handrail.understanding.wording import Wording

if TYPE_CHECKING:
    from retrieval import Excerpt, Recollection

_SEARCHED = 8
"""The utterances that a follow-up question may lean on."""
LookupKey = tuple[str, tuple[str, ...]]
Watch = Callable[[str, Sequence[str], Callable[[], Lookup]], Lookup]
"""Runs a search of the manuals, given its question and scope, and may report it."""


@dataclass(frozen=True)
class Returned:
    tool: str
    arguments: Mapping[str, Any]
    outcome: str
    fields: Mapping[str, Any]


@dataclass
class Situation:
    scene: Scene
    snapshot: Snapshot
    manuals: Manuals
    history: Sequence[tuple[str, str]] = ()
    earlier: Sequence[tuple[str, str]] = ()
    question: str = ""
    results: Callable[[], Sequence[Returned]] = tuple
    """What this conversation's tools have returned, oldest first."""
    recall: "Callable[[str], Sequence[Recollection]]" = lambda query: ()
    lookups: dict[LookupKey, Lookup] = field(default_factory=dict)
    """A turn looks a question up to decide what it is, and again to answer it."""
    budget: int = 0
    """Of a prompt, in tokens."""
    is_language_given: bool = False
    watch: Watch = lambda question, scope, look_up: look_up()
    last_flow: str | None = None
    """The one that was started last, unless a question has been answered since."""

    @property
    def blueprint(self) -> Blueprint:
        return self.scene.blueprint

    @property
    def language(self) -> Language:
        return self.blueprint.language

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.scene)

    @cached_property
    def setting(self) -> Setting:
        return self.scene.setting_of(self.snapshot)

    @cached_property
    def node(self) -> Node | None:
        run = self.snapshot.run
        return self.blueprint.nodes[run.state] if run else None

    @property
    def flow(self) -> str | None:
        return self.snapshot.run.flow if self.snapshot.run else None

    @property
    def active(self) -> bool:
        """Whether a flow is waiting for the customer, and not for an outside event."""
        return self.snapshot.run is not None and self.snapshot.run.phase is not Phase.WAIT

    @property
    def among(self) -> tuple[str, ...]:
        return self.blueprint.askable(self.flow) if self.flow else ()

    @property
    def confirming(self) -> bool:
        return self.snapshot.retreat is not None or (
            self.node is not None and self.node.pauses_for == "consent"
        )

    @property
    def asked_type(self) -> str | None:
        asking = self.snapshot.asking
        return self.blueprint.definition.slots[asking].type if asking else None

    @property
    def asks_for_words(self) -> bool:
        """Whether any words at all could be the answer."""
        return self.asked_type in ("text", "name")

    @property
    def in_open_state(self) -> bool:
        return (
            self.node is not None and self.node.pauses_for == "talk" and not self.snapshot.retreat
        )

    def internal_notes(self, text: str) -> "Sequence[Excerpt]":
        """For `internal.heeding`, and for nothing else."""
        return self.manuals.internal_notes(text, self.node.scope if self.node else ())

    def look_up(self, question: str) -> Lookup:
        scope = self.node.scope if self.node else ()
        if (question, scope) not in self.lookups:
            history = [text for _, text in self.history[-_SEARCHED:]]
            self.lookups[question, scope] = self.watch(
                question, scope, lambda: self.manuals.look_up(question, scope, history)
            )
        return self.lookups[question, scope]
