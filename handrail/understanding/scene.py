"""The clock and locale of one turn, applied to values."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from handrail.definition.blueprint import Blueprint
from handrail.definition.template import references
from handrail.machine.effects import View
from handrail.machine.snapshot import Phase, Snapshot
from handrail.slots import Setting
from handrail.tools.tool import event_name


def view_of(snapshot: Snapshot) -> View:
    run = snapshot.run
    return View(run.slots, run.results) if run else View(snapshot.frozen)


@dataclass(frozen=True)
class Scene:
    blueprint: Blueprint
    now: datetime

    @property
    def timestamp(self) -> float:
        return self.now.timestamp()

    @property
    def locale(self) -> str:
        return self.blueprint.definition.locale.replace("-", "_")

    def accept(self, slot: str, value: Any, view: View) -> Any:
        return self.blueprint.slots.accept(slot, value, self.setting(view))

    def equal(self, one: Any, other: Any) -> bool:
        return bool(one == other)

    def spell(self, value: Any) -> str:
        return event_name(value)

    def setting(
        self, view: View, asking: str | None = None, wanted: tuple[str, ...] = ()
    ) -> Setting:
        options = {}
        for name in self.blueprint.dynamic_slots:
            try:
                found = view.read(references(self.blueprint.definition.slots[name].options)[0])
            except LookupError:
                continue
            options[name] = found if isinstance(found, list) else [found]
        secrets = self.blueprint.secrets
        values = {s: v for s, v in view.slots.items() if v is not None and s not in secrets}
        return Setting(self.now, self.locale, asking, values, options, wanted)

    def setting_of(self, snapshot: Snapshot) -> Setting:
        """How the customer's next message is to be read."""
        run = snapshot.run
        collects = self.blueprint.nodes[run.state].collects if run else ()
        wanted = tuple(s for s in collects if run and s not in run.slots)
        waiting = run is not None and run.phase is Phase.WAIT
        return self.setting(view_of(snapshot), snapshot.asking, () if waiting else wanted)
