"""The figures of one arm, over the transcripts that any of its shards have saved."""

from collections import Counter
from pathlib import Path
from statistics import mean

from pydantic import TypeAdapter

from benchmarks.retail.talking.conduct import RULES, breaches
from benchmarks.retail.talking.playing import Transcript

SAVED = TypeAdapter(Transcript)


def report(folder: Path, drawn: int) -> str:
    files = sorted(folder.glob("*.json"))
    played = {file.stem: SAVED.validate_json(file.read_bytes()) for file in files}
    lines = [f"{folder.name}: {len(played)} of {drawn} conversations finished"]
    if not played:
        return lines[0]
    every = played.values()
    turns = [len(each.turns) for each in every]
    endings = Counter(each.ending for each in every)
    broken = [(label, *found) for label, each in played.items() for found in breaches(each.turns)]
    lines += [
        f"solved: {sum(each.is_solved for each in every)} of {drawn}",
        f"customer turns: mean {mean(turns):.1f}, max {max(turns)}",
        f"agent's model calls: {sum(each.agent_calls for each in every)}"
        f" ({sum(each.failed_calls for each in every)} failed, and were left to embedded mode)",
        f"customer's model calls: {sum(each.customer_calls for each in every)}",
        f"endings: {', '.join(f'{count} {ending}' for ending, count in endings.most_common())}",
    ]
    for rule in RULES:
        cases = [f"  {label}, turn {n}: {write}" for label, r, n, write in broken if r == rule]
        lines += [f"{rule}: {len(cases)}", *cases]
    unsolved = [f"{label} (task {t.task})" for label, t in played.items() if not t.is_solved]
    return "\n".join([*lines, f"unsolved: {', '.join(unsolved) or 'none'}"])
