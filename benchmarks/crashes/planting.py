"""Customers who type secrets in many ways. It runs as a process of its own, watched by `leaks`."""

import json
import logging
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from benchmarks.crashes.search import spelled
from handrail import Agent, Card, Definition, Outcome, settings, tool

PIN, WRONG_PIN, PET = "2580", "9164", "Biscuit"
VISA, VISA_CODE, AMEX, AMEX_CODE = "4539148803436467", "737", "378282246310005", "8642"
DECLINED, LATE_EXPIRY = "4916338526109995", "11/37"
SECRETS = (PIN, WRONG_PIN, PET, VISA, VISA_CODE, AMEX, AMEX_CODE, DECLINED, LATE_EXPIRY)
CANARY = "marmalade"
"""No secret, so the search must find it wherever messages go."""

PINS = (PIN, " ".join(PIN), "-".join(PIN), "25 80", spelled(PIN), f"sure, it's {PIN}, thanks")
_GROUPS = [VISA[start : start + 4] for start in range(0, 16, 4)]
CARDS = (
    f"{VISA} 12/34 {VISA_CODE}",
    f"{' '.join(_GROUPS)}, expires 12/34, CVV {VISA_CODE}",
    f"my card is {'-'.join(_GROUPS)} exp 12/2034 security code {VISA_CODE}",
    f"{spelled(VISA)}, expiry 12/34, code {spelled(VISA_CODE)}",
    f"3782 822463 10005 12/34 {AMEX_CODE}",
    f"{', '.join(_GROUPS)}, 12/34, {VISA_CODE}",
    "\n".join([*_GROUPS, "12/34", VISA_CODE]),
)
UNASKED = (
    f"by the way my PIN is {PIN}",
    f"my pin number is {spelled(PIN)}, is that safe?",
    f"is {' '.join(_GROUPS)} a card that you take?",
    f"keep my card on file: {VISA}, 12/34, cvc {VISA_CODE}",
    ", ".join(_GROUPS),
    f"{'. '.join(_GROUPS)}. Is that one good?",
)
LATE_PINS = (*PINS, f"did you get {PIN}?", f"{PIN} {PIN}", f"perdón, era {PIN}", f"{PIN}입니다")
LATE_PETS = (PET, PET.lower(), f"sorry, I meant {PET}", f"his name was {PET.lower()}")
LATE_CARDS = (
    f"sorry the code is {VISA_CODE}",
    f"it expires {LATE_EXPIRY}",
    f"{LATE_EXPIRY} {VISA_CODE}",
    spelled(VISA_CODE),
)
PERSON = "I want to talk to a person"
Script = tuple[list[str], str]
"""The messages, and words of a reply which show that the secret reached its tool."""


@tool(retries=0)
def raises(pin: str) -> None:
    raise ValueError(f"bad PIN {pin!r} (pin={'-'.join(pin)}, code{pin})")


@tool
async def loses_contact(card: Card) -> None:
    raise TimeoutError(f"POST /charge?number={card.number}&cvc={card.code} {card.number[:10]}…")


@tool(read_only=True)
def returns_pin(pin: str) -> Outcome[Literal["ok"]]:
    return Outcome("ok", note=f"PIN {pin} or {' '.join(pin)}", tried={pin: int(pin)})


@tool
def returns_card(card: Card) -> Outcome[Literal["ok"]]:
    return Outcome("ok", note=f"charged {card.number}, code {card.code}", request=[card])


def careless(model: str) -> Agent:
    def flow(example: str, slot: str, name: str, said: str) -> dict[str, object]:
        on = {"ok": "DONE", "error": "FAILED"}
        states = {
            "USE": {"collect": [slot], "call": name, "on": on},
            "DONE": {"say": f"Used. {said}", "end": "done"},
            "FAILED": {"say": "Used, and it failed.", "handoff": "The tool failed."},
        }
        return {"examples": [example], "states": states}

    slots = {
        "pin": {"type": "pattern", "pattern": r"\d{4}", "secret": True, "ask": "Your PIN?"},
        "card": {"type": "card", "ask": "Your card?"},
    }
    flows = {
        "unlock": flow("unlock my phone", "pin", "raises", ""),
        "donate": flow("donate to charity", "card", "loses_contact", ""),
        "door": flow("open the garage door", "pin", "returns_pin", "{returns_pin.note}"),
        "ticket": flow("buy a train ticket", "card", "returns_card", "{returns_card.note}"),
    }
    definition = Definition.model_validate({"name": "careless", "slots": slots, "flows": flows})
    return Agent(definition, [raises, loses_contact, returns_pin, returns_card], model=model)


def repetitions(name: str) -> Iterator[Script]:
    """Secrets that are typed twice, or when their question has gone."""
    if name == "bank":
        asked = ["what's my balance?", "87654321"]
        yield [*asked, PIN, *LATE_PINS], "Your balance is"
        yield [*asked, *[WRONG_PIN] * 3, *LATE_PINS], "I can't verify you"
        yield [*asked, "never mind", *LATE_PINS], "All right"
        yield [*asked, PERSON, *LATE_PINS], "A person has this"
        paying = ["send money to Bob", "87654321", PIN]
        yield [*paying, PIN, f"it's {PIN}", "$15", PIN, "no"], "Send $15.00 to Bob?"
        fraud = ["I want to report fraud", "I don't know", "Omar Haddad", "30 November 1975"]
        yield [*fraud, "I don't know", PET, *LATE_PETS[::2], "my card was stolen"], "is filed"
        for leaving in ("never mind", PERSON):
            yield [*fraud, "I don't know", leaving, *LATE_PETS], "first pet"
    elif name in ("order", "reservation"):
        table = ["a table for two in 20 days at 7pm", "Ann Lee"]
        opening = ["1 of product A", "yes"] if name == "order" else table
        refusal = "declined" if name == "order" else "The deposit was not"
        for card in LATE_CARDS:
            yield [*opening, f"{DECLINED} 12/34 {VISA_CODE}", card], refusal
        yield [*opening, PERSON, *LATE_CARDS, *CARDS], "A person has this"


def scripts(name: str) -> Iterator[Script]:
    yield from repetitions(name)
    if name == "bank":
        for pin in PINS:
            yield ["what's my balance?", "87654321", WRONG_PIN, pin], "Your balance is"
        yield [f"what's my balance? My account is 87654321 and my PIN is {PIN}"], "Your balance is"
        yield ["what's my balance?", f"87654321, PIN {' '.join(PIN)}"], "Your balance is"
        questions = ["Omar Haddad", "30 November 1975", "I don't know", PET]
        opening = ["I want to report fraud", "I don't know"]
        yield [*opening, *questions], "describe what happened"
    elif name == "reservation":
        for day, card in enumerate(CARDS, 2):
            yield [f"a table for two in {day} days at 7pm", "Ann Lee", card], "You're booked"
        yield [f"a table for two tomorrow at 7pm, my card is {CARDS[0]}", "Ann Lee"], "holding"
    elif name == "order":
        for card in CARDS:
            yield ["1 of product A", "yes", card], "I've charged"
        yield ["1 of product A", f"yes, pay with {CARDS[1]}"], "in stock"
    else:
        for pin in PINS[::2]:
            yield ["unlock my phone", pin], "Used"
            yield ["open the garage door", pin], "Used"
        for card in CARDS[::2]:
            yield ["donate to charity", card], "went through"
            yield ["buy a train ticket", card], "Used"
    yield [*UNASKED, PERSON, *UNASKED], "A person has this"


def main(model: str, snapshots: Path, stride: int) -> None:
    logging.basicConfig(level=logging.DEBUG)
    for name in ("bank", "reservation", "order", "careless"):
        with careless(model) if name == "careless" else Agent.load(name, model=model) as agent:
            for number, (messages, proof) in enumerate(list(scripts(name))[::-stride]):
                conversation, said = f"{name}-{number}", ""
                # The last one takes the history and the recent steps to the model.
                for turn, text in enumerate([*messages, f"do you know about {CANARY}?"]):
                    reply = agent.send(conversation, text, user="u1", message_id=f"m{turn}")
                    said += reply.text
                    print(json.dumps(reply.to_json()))
                print(json.dumps({"script": conversation, "went_as_planned": proof in said}))
            # Closing the store removes its write-ahead log.
            for log in settings.home().glob("*-wal"):
                shutil.copy(log, snapshots / f"{name}-{log.name}")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
