"""What a person is told of a conversation that is handed to them."""

from handrail.machine.effects import View
from handrail.runtime import secrecy
from handrail.runtime.thread import Thread
from handrail.runtime.turn import Turn


def summary(turn: Turn, thread: Thread, reason: str, view: View) -> str:
    """All of it is on record already, so no model words it."""
    scene, wording, snapshot = turn.scene, turn.wording, thread.snapshot
    blueprint = scene.blueprint
    node = blueprint.nodes.get(turn.state or "")
    authored = node is not None and node.state.handoff == reason
    lines = [f"Reason: {scene.fill(reason, view) if authored else reason}"]
    wanted = (run for run in snapshot.runs[::-1] if not run.passing)
    lines += [f"Wants to: {wording.flow(run.flow)} (at {run.state})" for run in wanted]
    lines += [f"Established: {flow}.{kept.end}" for flow, kept in snapshot.kept.items()]
    # A `handoff` flow has interrupted the run that the customer came for.
    is_passing = snapshot.run is not None and snapshot.run.passing is not None
    views = [*(View.of_run(r) for r in snapshot.runs[-2:-1] if is_passing), view]
    lines += dict.fromkeys(
        f"{blueprint.slots.label(slot).capitalize()}: {scene.show(slot, value, each)}"
        for each in views
        for slot, value in each.slots.items()
        if slot not in blueprint.secrets and slot in blueprint.definition.slots
    )
    lines += [f"Step: {step}" for step in thread.recent_steps]
    return "\n".join([*lines, *(f"Said: {text}" for text in secrecy.last_messages(turn))])
