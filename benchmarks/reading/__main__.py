import argparse
import logging
import os
from collections import Counter
from pathlib import Path

from benchmarks import reading
from benchmarks.reading.turns import HERE, NOW, Played, play
from benchmarks.relay import Relay
from handrail.definition import loader
from handrail.machine.effects import View
from handrail.understanding.scene import Scene


def is_silent(played: Played, folder: Path) -> bool:
    """Whether a wrong value was stored that the reply does not show, or a wrong write was made."""
    if set(played.writes) - set(played.case["expect"]["wrote"]):
        return True
    if not played.wrong_values:
        return False
    reply = played.reply
    scene = Scene(loader.load(folder / played.case["agent"]), NOW).in_language(reply.language)
    steps = [*(played.before.steps if played.before else ()), *reply.steps]
    labels = {
        option["value"]: option["label"]
        for step in steps
        for field in step.output.values()
        for option in (field if isinstance(field, list) else ())
    }
    shown = (
        labels.get(str(value)) or scene.show(slot, value, View())
        for slot, value in played.wrong_values.items()
    )
    return any(text not in reply.text for text in shown)


def main() -> None:
    parser = argparse.ArgumentParser(description=reading.__doc__)
    parser.add_argument("--turns", type=Path, default=HERE / "turns.jsonl")
    parser.add_argument("--relay", type=Path, help="exchange prompts and replies in this folder")
    parser.add_argument("--misses", action="store_true", help="print each turn that went wrong")
    arguments = parser.parse_args()
    relay = arguments.relay and Relay(folder=arguments.relay)
    logging.disable(logging.WARNING if relay else logging.NOTSET)
    played = list(play(arguments.turns, relay or os.environ.pop("HANDRAIL_MODEL", None)))
    if relay and (files := relay.write_pending()):
        print(f"{len(relay.pending)} prompts wait for replies:", *files, sep="\n  ")
        return
    missed = [each for each in played if not each.is_right]
    silent = [each for each in missed if is_silent(each, arguments.turns.parent)]
    for each in missed if arguments.misses else ():
        print(f"{each.case['text']!r}: {each.case['expect']}")
        print(f"  got {each.reply.state} {each.reply.slots} {each.writes} {each.reply.text!r}")
    print(f"Right: {len(played) - len(missed)} of {len(played)}")
    print(f"Wrong and not said back: {len(silent)}")
    for key in ("kind", "language"):
        print(f"Misses by {key}: {dict(Counter(each.case[key] for each in missed))}")
    print(f"Model calls a turn: {sorted(Counter(p.reply.model_calls for p in played).items())}")
    if sizes := [len(each.prompts[0]) for each in played if each.prompts]:
        print(f"Characters of a reading prompt: mean {sum(sizes) // len(sizes)}, most {max(sizes)}")


if __name__ == "__main__":
    main()
