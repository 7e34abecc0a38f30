"""Books tables with synthesised speech: python -m benchmarks.voice --python SPEECH/bin/python

It prints each utterance with its transcript, and marks those whose values did not arrive. A caller
answers what is asked, and never corrects the agent, so a wrong value stays wrong.
"""

import argparse
import asyncio
import os
import tempfile
from collections import Counter
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from loguru import logger

from benchmarks.voice.callers import CALLERS, KEYED_CARD
from benchmarks.voice.line import Models, calling
from handrail import Agent
from handrail.runtime.output import bare

NOW = datetime(2026, 3, 4, 9, 0, tzinfo=ZoneInfo("America/New_York"))
VOICES = ("en_US-john-medium", "en_GB-cori-high", "en_US-ljspeech-medium")
MAX_TURNS = 10


async def book(line, voice, caller, counts):
    text, gives, asked = caller.opening, caller.opening_gives, Counter()
    for _ in range(MAX_TURNS):
        transcript, reply = await line.say(voice, text)
        wrong = {s: reply.slots.get(s) for s in gives if reply.slots.get(s) != caller.wants.get(s)}
        is_card = gives == ("card",)
        has_failed = reply.status != "waiting" if is_card else bool(wrong) or not reply.state
        kind = "cards said" if is_card else "other utterances"
        counts.update({kind: 1, f"{kind} that arrived": not has_failed})
        print(f"{'!' if has_failed else ' '} {text!r} -> {transcript!r}", flush=True)
        if has_failed:
            print(f"      {wrong or ''} {reply.text!r}")
        if is_card and reply.asking == "card":
            reply = await line.press(KEYED_CARD)
        if reply.status in ("waiting", "handed_off"):
            break
        if reply.asking is None:
            text, gives = caller.opening, caller.opening_gives
            continue
        gives = (reply.asking,)
        answers = caller.answers.get(reply.asking, (caller.card,) * 2)
        text = answers[bool(asked[reply.asking])]
        asked[reply.asking] += 1
    counts["calls"] += 1
    if reply.status == "waiting":
        wrong = [slot for slot, value in caller.wants.items() if reply.slots[slot] != value]
        counts[f"booked with a wrong {' and '.join(wrong)}" if wrong else "booked rightly"] += 1
        noted = await line.models.transcribe(bytes(line.earpiece.audio))
        counts["references that the caller got"] += bare(reply.slots["hold"]) in bare(noted)
        print(f"  The agent's {reply.slots['hold']} -> {noted!r}")


async def run(models, voices):
    counts = Counter()
    for voice in voices:
        for caller in CALLERS:
            print(f"\n{voice}")
            with tempfile.TemporaryDirectory() as home:
                os.environ["HANDRAIL_HOME"] = home
                with Agent.load("reservation", clock=lambda: NOW) as agent:
                    async with calling(agent, models) as line:
                        await book(line, voice, caller, counts)
    print("", *(f"{count:4} {name}" for name, count in sorted(counts.items())), sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", required=True, help="has piper-tts, soxr, torch, transformers")
    parser.add_argument("--whisper", default="openai/whisper-base")
    parser.add_argument("--voices", nargs="+", default=VOICES)
    parser.add_argument("--cache", type=Path, help="a folder that keeps audio and transcripts")
    options = parser.parse_args()
    logger.disable("pipecat")
    with tempfile.TemporaryDirectory() as scratch:
        cache = options.cache or Path(scratch)
        cache.mkdir(parents=True, exist_ok=True)
        models = Models(options.python, options.whisper, cache)
        with models.process:
            asyncio.run(run(models, options.voices))


if __name__ == "__main__":
    main()
