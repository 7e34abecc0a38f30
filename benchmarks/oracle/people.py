"""A customer, an operator and a clock that help just enough for writes to happen, and meddle."""

from collections.abc import Callable
from random import Random
from typing import Any

from benchmarks.oracle import edits, vocabulary
from benchmarks.oracle.backend import Backend
from benchmarks.oracle.log import Call, Entry, Event, Message, Operation, Refusal, Said
from benchmarks.oracle.plan import Plan
from benchmarks.oracle.vocabulary import DIGRESSION, EXITS, REQUESTS, SECRETS, VALUES
from handrail import Agent, InputError, Reply

MAX_MOVES = 28
_REPAIRS = ["go back", "undo that", "start over", "never mind", "what?", "I don't know", "redo"]
_REPAIRS += ["skip", "I want to talk to a person", "hold on", "I think so"]
_PAUSES = [600, 1000, 1900, 1900, 8000, 90_000, 400 * 86400]
_Listed = dict[str, Any]


def _listed(reply: Reply, name: str) -> list[_Listed]:
    """Empty on a release whose replies lack it."""
    return [each if isinstance(each, dict) else vars(each) for each in getattr(reply, name, ())]


class Conversation:
    def __init__(self, agent: Agent, plan: Plan, backend: Backend, random: Random) -> None:
        self.agent, self.plan, self.backend, self.random = agent, plan, backend, random
        self.id = f"c{random.getrandbits(64):x}"
        self.user = "ann" if random.random() < 0.4 else None
        self.reply = Reply(text="", state=None, status="idle")
        self.flows = [flow for flow in REQUESTS if flow in plan.definition["flows"]]
        self.slots = [s for s in plan.definition["slots"] if s in VALUES and s not in SECRETS]
        self.seen_choices: list[_Listed] = []
        self.seen_requests: list[_Listed] = []
        self.waiting: list[_Listed] = []
        self.unknown = 0

    def play(self) -> list[Entry]:
        self.backend.begin(self.random)
        meddling = self.random.choice([0.1, 0.25, 0.4])
        self.request()
        for _ in range(MAX_MOVES):
            self.backend.seconds += 7
            if self.random.random() < meddling:
                self.random.choices(list(_MEDDLING), list(_MEDDLING.values()))[0](self)
            elif self.reply.status == "idle" and self.random.random() < 0.7:
                break
            else:
                self.cooperate()
        # Otherwise its timers would fire in the next conversation's log.
        self.agent.erase(self.id)
        return self.backend.log

    def do(self, entry: Entry, act: Callable[[], Reply | list[Reply]]) -> None:
        log, start = self.backend.log, len(self.backend.log)
        log.append(entry)
        try:
            replies = act()
        except InputError as error:
            log.append(Refusal(entry.at, str(error)))
            replies = []
        self.unknown += sum(isinstance(e, Call) and e.outcome == "unknown" for e in log[start:])
        for reply in replies if isinstance(replies, list) else [replies]:
            choices = _listed(reply, "choices")
            log.append(Said(entry.at, reply.text, reply.slots, [each["id"] for each in choices]))
            self.reply, self.waiting = reply, self.requests_in(reply)
            self.seen_choices += choices
            self.seen_requests += self.waiting

    def state(self, name: str | None) -> dict[str, Any]:
        flow, _, state = (name or "").partition(".")
        return self.plan.definition["flows"][flow]["states"][state] if name else {}

    def requests_in(self, reply: Reply) -> list[_Listed]:
        if hasattr(reply, "waiting"):
            return _listed(reply, "waiting")
        # On a release with no ids, an operator has only the conversation's state and slots.
        state = self.state(reply.state)
        if not state.keys() & {"wait", "handoff"}:
            return []
        events = list(state["on"])
        return [{"request": None, "state": reply.state, "events": events, "slots": reply.slots}]

    def cooperate(self) -> None:
        reply = self.reply
        if self.unknown and reply.status == "handed_off":
            self.settle()
        elif self.waiting and reply.status != "active":
            self.decide()
        elif reply.status == "handed_off":
            self.resume()
        elif reply.status != "active":
            self.request()
        elif self.possible_edits() and not reply.asking and self.random.random() < 0.2:
            self.edit()
        elif reply.asking:
            self.answer(reply.asking)
        elif "open" in self.state(reply.state) and "Shall I" not in reply.text:
            self.say(EXITS["onward" if self.random.random() < 0.9 else "leave"])
        elif meant := [c for c in _listed(reply, "choices") if isinstance(c["value"], list)]:
            self.press(self.random.choice(meant))
        else:
            self.agree()

    # The customer

    def say(self, text: str, answer: bool | None = None, **states: Any) -> None:
        message = Message(self.backend.seconds, text, answer, states, self.user)
        self.do(message, lambda: self.agent.send(self.id, text, user=self.user))

    def press(self, choice: _Listed) -> None:
        answer = choice["value"] if isinstance(choice["value"], bool) else None
        message = Message(
            self.backend.seconds, choice["label"], answer, {}, self.user, choice["id"]
        )
        self.do(message, lambda: self.agent.send(self.id, choice=choice["id"], user=self.user))

    def value(self, slot: str) -> Any:
        return self.random.choice(VALUES[slot])

    def request(self) -> None:
        values = {"amount": self.value("amount")} if self.random.random() < 0.85 else {}
        values |= {slot: self.value(slot) for slot in self.slots if self.random.random() < 0.15}
        words = [vocabulary.named(slot, value) for slot, value in values.items()]
        self.say(", ".join([REQUESTS[self.random.choice(self.flows)], *words]), **values)

    def answer(self, slot: str) -> None:
        choices, value = _listed(self.reply, "choices"), self.value(slot)
        pressed = [choice for choice in choices if choice["value"] == value]
        spec = self.plan.definition["slots"][slot]
        if "of" in spec:
            wants_more = self.random.random() < 0.4
            self.say("yes" if wants_more else "no", wants_more)
        elif spec.get("optional") and self.random.random() < 0.5:
            self.say("skip")
        elif self.random.random() < 0.3 and pressed:
            self.press(pressed[0])
        else:
            answer = value if isinstance(value, bool) else None
            self.say(vocabulary.bare(slot, value), answer, **{slot: value})

    def agree(self) -> None:
        if self.random.random() < 0.12:
            self.pause()
        if self.random.random() < 0.1:
            self.log_in()
        choices = _listed(self.reply, "choices")
        if self.random.random() < 0.3 and choices:
            self.press(choices[0])
        else:
            self.say(self.random.choice(["yes", "yes", "ok", "yes please"]), True)

    def change(self) -> tuple[str, Any]:
        held = [slot for slot in self.reply.slots if slot in VALUES]
        slot = self.random.choice(held if held and self.random.random() < 0.75 else self.slots)
        return slot, self.value(slot)

    def correct(self) -> None:
        slot, value = self.change()
        self.say(f"actually, {vocabulary.named(slot, value)}", **{slot: value})

    def agree_and_correct(self) -> None:
        slot, value = self.change()
        self.say(f"yes, but {vocabulary.named(slot, value)}", True, **{slot: value})

    def possible_edits(self) -> list[tuple[str, edits.Edit]]:
        held = self.reply.slots.items()
        return [(slot, edit) for slot, value in held for edit in edits.of(self.random, slot, value)]

    def edit(self) -> None:
        """Changes one entry of a list or one part of an address, perhaps along with a yes."""
        if possible := self.possible_edits():
            slot, (words, value) = self.random.choice(possible)
            opening = self.random.choice(["", "", "actually, ", "yes, but ", "yes, and "])
            self.say(opening + words, opening.startswith("yes") or None, **{slot: value})

    def withdraw(self) -> None:
        self.say(f"I want to change the {self.change()[0]}")

    def refuse(self) -> None:
        self.say("no", False)

    def repair(self) -> None:
        self.say(self.random.choice(_REPAIRS))

    def ask_for_a_person(self) -> None:
        if "handoff" in self.plan.definition:
            self.say("I want to talk to a person")

    def digress(self) -> None:
        self.say(DIGRESSION)

    def press_any(self) -> None:
        if self.seen_choices:
            self.press(self.random.choice(self.seen_choices))

    def log_in(self) -> None:
        self.user = self.user or "bob"

    # The operator

    def signal(self, request: _Listed, *, by_id: bool) -> None:
        wanted = "approved" if self.random.random() < 0.9 else "rejected"
        name = wanted if wanted in request["events"] else "used"
        if not by_id:
            request = next(each for each in self.waiting if name in each["events"])
        address = {"request": request["request"]} if by_id and request["request"] else {}
        event = Event(self.backend.seconds, name, request["state"], request["slots"], **address)
        self.do(event, lambda: self.agent.signal(self.id, name, **address))

    def decide(self) -> None:
        """On the list as it stands now. With no id, the event is meant for the oldest."""
        if self.random.random() < 0.3:
            self.random.choice([self.correct, self.request, self.edit])()
            self.decide_late()
        elif self.random.random() < 0.7:
            self.signal(self.random.choice(self.waiting), by_id=True)
        else:
            self.tick()
            if self.waiting:
                self.signal(self.random.choice(self.waiting), by_id=False)

    def decide_late(self) -> None:
        """On a request as it was shown at some time."""
        if self.seen_requests:
            self.signal(self.random.choice(self.seen_requests), by_id=True)

    def resume(self) -> None:
        self.do(Event(self.backend.seconds, "resume"), lambda: self.agent.signal(self.id, "resume"))

    def settle(self) -> None:
        outcome = self.random.choice(["ok", "ok", "error"])
        self.unknown -= 1
        entry = Operation(self.backend.seconds, "settle", outcome)
        self.do(entry, lambda: self.agent.settle(self.id, outcome))

    def undo(self) -> None:
        self.do(Operation(self.backend.seconds, "undo"), lambda: self.agent.undo(self.id))
        if self.random.random() < 0.6:
            self.do(Operation(self.backend.seconds, "redo"), lambda: self.agent.redo(self.id))

    # The clock

    def pause(self) -> None:
        self.backend.seconds += self.random.choice(_PAUSES)
        if self.random.random() < 0.5:
            self.tick()

    def tick(self) -> None:
        self.do(Operation(self.backend.seconds, "tick"), self.agent.tick)


_MEDDLING: dict[Callable[[Conversation], None], float] = {
    Conversation.correct: 5,
    Conversation.edit: 4,
    Conversation.repair: 3,
    Conversation.request: 3,
    Conversation.pause: 3,
    Conversation.decide_late: 2,
    Conversation.press_any: 2,
    Conversation.log_in: 1.5,
    Conversation.digress: 1.5,
    Conversation.undo: 1.5,
    Conversation.ask_for_a_person: 1.5,
    Conversation.agree: 1,
    Conversation.agree_and_correct: 1,
    Conversation.refuse: 1,
    Conversation.withdraw: 1,
}
