"""Whether an agent with no model quotes the right sentence, and knows when its manual is silent.

Uses only the released API, so PYTHONPATH can point it at another checkout.
"""

import argparse
import json
import os
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from handrail import Agent

AGENT = """
name: desk
knowledge: {folder}
flows:
  callback:
    examples: [Please call me back]
    states: {{END: {{say: We will call you., end: done}}}}
"""
VERDICT = re.compile(r"(?:yes\b|no[,.!])\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Result:
    question: str
    expected: str | None
    reply: str
    is_answered: bool
    seconds: float

    @property
    def is_verbatim(self) -> bool:
        return self.is_answered and _plain(self.expected) in _plain(self.reply)

    @property
    def is_right(self) -> bool:
        """Also where the sentence is quoted without the yes or no that it opens with."""
        verdict = VERDICT.match(self.expected)
        rest = self.expected[verdict.end() :] if verdict else self.expected
        return self.is_answered and _plain(rest).lower() in _plain(self.reply).lower()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faq", type=Path, help="businesses.jsonl: {manual, questions} on each line")
    parser.add_argument("--every", type=int, default=1, help="take only every nth business")
    parser.add_argument("--errors", action="store_true", help="print each wrong reply")
    arguments = parser.parse_args()
    if not arguments.faq.is_file():
        parser.error(f"there is no file {arguments.faq}")
    lines = arguments.faq.read_text("utf-8").splitlines()
    parts: dict[str, list[Result]] = {"Tuned on": [], "Held out": []}
    for number in range(0, len(lines), max(arguments.every, 1)):
        parts["Held out" if number % 3 == 2 else "Tuned on"] += business(json.loads(lines[number]))
    parts["All businesses"] = [*parts["Tuned on"], *parts["Held out"]]
    parts["Sample manuals"] = list(samples())
    for name, results in parts.items():
        if results:
            report(name, results)
    if arguments.errors:
        for each in (*parts["Tuned on"], *parts["Sample manuals"]):
            if not each.is_right if each.expected else each.is_answered:
                print(f"{each.question}\n  got  {each.reply}\n  want {each.expected}")


def business(record: dict) -> list[Result]:
    with TemporaryDirectory() as folder:
        text = "\n\n".join(["# Guest information", *record["manual"]])
        Path(folder, "manual.md").write_text(text, "utf-8")
        return list(ask(Path(folder), ((q["text"], q["answer"]) for q in record["questions"])))


def samples() -> Iterator[Result]:
    here = Path(__file__).resolve().parent
    for name, questions in YAML(typ="safe").load(here / "samples.yaml").items():
        yield from ask(here.parents[1] / "knowledge" / name, questions.items())


def ask(manuals: Path, questions: Iterable[tuple[str, str | None]]) -> Iterator[Result]:
    with TemporaryDirectory() as home:
        Path(home, "agent.yaml").write_text(AGENT.format(folder=json.dumps(str(manuals))), "utf-8")
        os.environ["HANDRAIL_HOME"] = home
        with Agent.load(home) as agent:
            agent.send("ingests", "What is this?")
            for number, (question, expected) in enumerate(questions):
                began = time.process_time()
                reply = agent.send(str(number), question)
                seconds = time.process_time() - began
                yield Result(question, expected, reply.text, bool(reply.sources), seconds)


def report(name: str, results: list[Result]) -> None:
    held = [each for each in results if each.expected]
    withheld = [each for each in results if not each.expected]
    verdicts = fmean(bool(VERDICT.match(each.reply)) for each in withheld)
    print(
        f"{name} ({len(held)} + {len(withheld)} withheld): "
        f"right {fmean(each.is_right for each in held):.3f} "
        f"(to the letter {fmean(each.is_verbatim for each in held):.3f}), "
        f"answered though withheld {fmean(each.is_answered for each in withheld):.3f} "
        f"(with a yes or no {verdicts:.3f}), "
        f"{1000 * fmean(each.seconds for each in results):.1f} ms of CPU a question",
        flush=True,
    )


def _plain(text: str) -> str:
    return " ".join(text.split())


if __name__ == "__main__":
    main()
