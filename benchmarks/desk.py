"""A folder where prompts wait for a stand-in, and one round of that stand-in's work.

    python -m benchmarks.desk FOLDER --name NAME [--shard I/N] < replies

It stores the replies, waits for more prompts and prints them, or DONE. Each reply follows a line
`@@ ID`. What this name has been shown before is left out, so a new stand-in takes a new name.
Only the standard library is imported, as every round starts a process.
"""

import argparse
import hashlib
import json
import re
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from uuid import uuid4

MOST_CHARACTERS = 27_000
"""A stand-in's shell cuts its output at 30,000."""
OWN = "[you] "
"""Opens a part that the model itself wrote."""
_POLL = 0.2
_WORTH_LEAVING_OUT = 300


def shard(text: str) -> slice:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 1 to N, such as 1/2.")
    return slice(int(found[1]) - 1, None, int(found[2]))


def write(path: Path, text: str) -> None:
    """Another process never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


@dataclass(frozen=True)
class Prompt:
    conversation: str
    system: str
    parts: list[str]

    @property
    def id(self) -> str:
        digest = hashlib.sha256(json.dumps([self.system, self.parts]).encode()).hexdigest()
        return f"{self.conversation}-{digest[:6]}"


@dataclass(frozen=True)
class Desk:
    """Each conversation has at most one prompt waiting."""

    folder: Path

    def open(self, everyone: Sequence[str], mine: Sequence[str]) -> None:
        for conversation in mine:
            for kind in ("done", "pending"):
                (self.folder / kind / conversation).unlink(missing_ok=True)
        write(self.folder / "conversations", "\n".join(everyone))

    def ask(self, prompt: Prompt) -> str:
        """Blocks until there is a reply."""
        reply = self.folder / "replies" / prompt.id
        if not reply.exists():
            write(self.folder / "pending" / prompt.conversation, json.dumps(asdict(prompt)))
        while not reply.exists():
            time.sleep(_POLL)
        return reply.read_text(encoding="utf-8")

    def close(self, conversation: str) -> None:
        write(self.folder / "done" / conversation, "")

    def unfinished(self, part: slice) -> list[str]:
        everyone = (self.folder / "conversations").read_text(encoding="utf-8").split()
        return [name for name in everyone[part] if not (self.folder / "done" / name).exists()]

    def waiting(self, part: slice) -> list[Prompt]:
        """The oldest first, so that none is starved where a batch cannot hold them all."""
        found = []
        for conversation in self.unfinished(part):
            file = self.folder / "pending" / conversation
            with suppress(FileNotFoundError):
                prompt = Prompt(**json.loads(file.read_text(encoding="utf-8")))
                if not (self.folder / "replies" / prompt.id).exists():
                    found.append((file.stat().st_mtime, prompt))
        return [prompt for _, prompt in sorted(found, key=lambda each: each[0])]

    def answer(self, text: str, part: slice) -> list[str]:
        """Stores the replies, and says which were not taken."""
        stray, *pieces = re.split(r"^@@ *(\S+)[ \t]*", text, flags=re.MULTILINE)
        problems = ["Text before the first `@@ ID` line was ignored."] * bool(stray.strip())
        expected = {prompt.id for prompt in self.waiting(part)}
        for name, reply in zip(pieces[::2], map(str.strip, pieces[1::2]), strict=True):
            if problem := _fault(reply) if name in expected else "no such prompt is waiting":
                problems.append(f"Not taken, {name}: {problem}.")
            else:
                write(self.folder / "replies" / name, reply)
                expected.remove(name)
        return problems


def _fault(reply: str) -> str | None:
    # A provider's structured output and tool calls are always well-formed.
    if re.match(r"\[?\s*\{", reply):
        try:
            json.loads(reply)
        except ValueError as error:
            return f"it is not valid JSON ({error})"
    return None if reply else "it is empty"


def _shortened(text: str, before: str, source: str) -> str:
    """Leaves out the start of each long section, as far as it ended that section before."""
    earlier = {lines[0]: lines[1:] for lines in map(str.splitlines, before.split("\n\n")) if lines}
    sections = []
    for section in text.split("\n\n"):
        title, *lines = section.split("\n")
        old = earlier.get(title, [])
        same = next((n for n in range(len(old), 0, -1) if old[-n:] == lines[:n]), 0)
        if sum(map(len, lines[:same])) >= _WORTH_LEAVING_OUT:
            which = "all its lines" if same == len(old) else f"its last {same} lines"
            lines[:same] = [f"[{which} from {source}]"]
        sections.append("\n".join([title, *lines]))
    return "\n\n".join(sections)


@dataclass
class Shown:
    """What one stand-in has read."""

    systems: list[str] = field(default_factory=list)
    parts: dict[str, list[str]] = field(default_factory=dict)
    rest: str = ""
    """Of a prompt too long for one round."""

    def text(self, prompt: Prompt) -> str:
        lines, systems = [], self.systems
        if prompt.system not in systems:
            last = systems[-1] if systems else ""
            system = _shortened(prompt.system, last, f"SYSTEM {len(systems)}")
            lines.append(f"===== SYSTEM {len(systems) + 1}\n{system}\n")
        number = [*systems, prompt.system].index(prompt.system) + 1
        parts, before = prompt.parts, self.parts.get(prompt.conversation, [])
        how = ""
        if before and len(parts) > len(before) and parts[: len(before)] == before:
            how, parts = f", continues {prompt.conversation}", parts[len(before) :]
            parts = parts[1:] if parts[0].startswith(OWN) else parts
        elif len(parts) == len(before) == 1 and parts != before:
            parts = [_shortened(parts[0], before[0], f"{prompt.conversation}'s last prompt")]
        return "\n".join([*lines, f"===== PROMPT {prompt.id} (SYSTEM {number}{how})", *parts, "\n"])

    def batch(self, prompts: Sequence[Prompt]) -> None:
        for prompt in prompts:
            text = self.text(prompt)
            if self.rest and len(self.rest) + len(text) > MOST_CHARACTERS:
                break
            self.rest += text
            self.parts[prompt.conversation] = prompt.parts
            if prompt.system not in self.systems:
                self.systems.append(prompt.system)

    def page(self) -> str:
        page, self.rest = self.rest[:MOST_CHARACTERS], self.rest[MOST_CHARACTERS:]
        return page + "\nMORE: run again with no replies to read the rest." * bool(self.rest)


def _gathered(desk: Desk, part: slice, patience: float, quiet: float) -> list[Prompt]:
    """Prompts come in a trickle, and a round is dear, so it waits until they stop coming."""
    start = changed = time.monotonic()
    prompts = desk.waiting(part)
    while len(prompts) < len(desk.unfinished(part)):
        now = time.monotonic()
        if now - start >= patience or (prompts and now - changed >= quiet):
            break
        time.sleep(_POLL)
        if (latest := desk.waiting(part)) != prompts:
            prompts, changed = latest, time.monotonic()
    return prompts


def take_round(
    desk: Desk, name: str, part: slice, replies: str, patience: float = 90, quiet: float = 3
) -> str:
    file = desk.folder / "shown" / name
    shown = Shown(**json.loads(file.read_text(encoding="utf-8"))) if file.exists() else Shown()
    problems = desk.answer(replies, part)
    if not shown.rest:
        shown.batch(_gathered(desk, part, patience, quiet))
    idle = "WAIT: run again with no replies." if desk.unfinished(part) else "DONE"
    page = shown.page() or idle
    write(file, json.dumps(asdict(shown)))
    return "\n".join([*problems, page])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--name", required=True, help="one word that stands for this stand-in")
    parser.add_argument("--shard", type=shard, default="1/1", metavar="I/N")
    arguments = parser.parse_args()
    if not re.fullmatch(r"[\w-]+", arguments.name):
        parser.error("--name takes letters, digits and hyphens.")
    if not (arguments.folder / "conversations").exists():
        parser.error(f"No run has opened {arguments.folder}. Start one with --relay first.")
    replies = "" if sys.stdin.isatty() else sys.stdin.read()
    print(take_round(Desk(arguments.folder), arguments.name, arguments.shard, replies))


if __name__ == "__main__":
    main()
