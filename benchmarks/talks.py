"""Whole conversations with one agent: python -m benchmarks.talks FOLDER... [--misses]

A folder holds an agent and `talks.jsonl`. The customer opens, says each aside once, and has two
answers to each question. Offered a few meanings, they press their own, or else answer again. They
agree to any confirmation without reading it, so one wrong value fails the conversation.
"""

import argparse
import json
import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.careless import NOW, same
from handrail import Agent, Reply
from handrail.definition import loader

MOST_TURNS = 25


class Customer:
    def __init__(self, talk: dict[str, Any], flow: str) -> None:
        self._talk, self._flow = talk, flow
        self._asides = list(talk.get("asides", ()))
        self._answers = {slot: list(said) for slot, said in talk["answers"].items()}
        self._answers["confirm"] = [talk["yes"], "yes"]

    def move(self, reply: Reply) -> dict[str, str] | None:
        """None where they give up."""
        is_yes_or_no = [choice["value"] for choice in reply.choices] == [True, False]
        asked = reply.asking or ("confirm" if is_yes_or_no and reply.state else "")
        wanted = [self._flow, *self._talk["values"].values()]
        offered = [c for c in reply.choices if any(same(c["value"], each) for each in wanted)]
        is_clarifying = "Did you mean" in reply.text or not reply.state
        if offered and is_clarifying and not is_yes_or_no:
            return {"choice": offered[0]["id"]}
        if aside := next((each for each in self._asides if each["at"] == asked), None):
            self._asides.remove(aside)
            return {"text": aside["text"]}
        left = self._answers.get(asked)
        return {"text": left.pop(0)} if left else None


def play(agent: Agent, name: str, talk: dict[str, Any], flow: str) -> tuple[bool, list[str]]:
    customer, lines = Customer(talk, flow), []
    move: dict[str, str] | None = {"text": talk["opening"]}
    while move and len(lines) < MOST_TURNS:
        reply = agent.send(name, move.get("text"), choice=move.get("choice"))
        lines.append(f"  > {move.get('text', '(press)')}\n    {reply.text!r}")
        for step in (step for step in reply.steps if step.tool == talk["write"]):
            return all(same(step.input.get(s), v) for s, v in talk["values"].items()), lines
        move = customer.move(reply)
    return False, lines


def played(folder: Path) -> Iterator[tuple[dict[str, Any], bool, list[str]]]:
    talks = map(json.loads, (folder / "talks.jsonl").read_text("utf-8").splitlines())
    flows = loader.load(folder).definition.flows
    writers = {state.call: name for name in flows for state in flows[name].states.values()}
    with Agent.load(folder, store="memory", clock=lambda: NOW) as agent:
        for number, talk in enumerate(talks):
            yield talk, *play(agent, f"c{number}", talk, writers[talk["write"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true")
    arguments = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ["HANDRAIL_HOME"] = home
        for folder in arguments.folders:
            results = list(played(folder))
            for talk, is_completed, lines in results if arguments.misses else ():
                if not is_completed:
                    print(talk["values"], *lines, sep="\n")
            print(f"{folder.name}: {sum(r[1] for r in results)} of {len(results)} completed")


if __name__ == "__main__":
    main()
