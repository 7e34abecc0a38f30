"""Turns a model's reply into commands.

A value stands if its quotation is in what the customer wrote, and if it passes its slot's type,
bounds, options and validator. No parser has a say in what the customer meant.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from handrail.machine.commands import (
    Act,
    ClearSlot,
    Command,
    DontKnow,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
    Unheard,
)
from handrail.machine.effects import View
from handrail.machine.repairs import REPAIRS
from handrail.slots import MASK, Found, Reading, Setting
from handrail.understanding import clarifying, figures, prompts, quotes, repairs, values
from handrail.understanding.schemas import Proposed
from handrail.understanding.situation import Situation

_LONGEST_QUESTION, _LONGEST_NAME = 400, 100
_ACTS: dict[str, Command] = {"yes": Act.AFFIRM, "no": Act.DENY}
_ACTS |= {repair.name: repair.command for repair in REPAIRS}


def value(situation: Situation, slot: str, text: str, setting: Setting) -> Reading:
    """A value in its stored form, or else as a person writes it."""
    slots, spec = situation.blueprint.slots, situation.blueprint.definition.slots[slot]
    if spec.options is None and not spec.of:
        return slots.parse(slot, text, setting) or slots.check(slot, text, setting)
    stored = _decoded(text)
    if spec.of:
        return _entries(situation, slot, stored, setting)
    if isinstance(spec.options, str) and slot not in setting.options:
        return Found(slot, stored)  # the machine matches it when the options come
    if spec.many and isinstance(stored, str) and not slots.is_option(slot, stored, setting):
        stored = [part.strip() for part in stored.split(",")]
    return slots.check(slot, stored, setting)


def _decoded(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.lstrip()[:1] in ("[", "{") else text
    return text


def _entries(situation: Situation, slot: str, stored: Any, setting: Setting) -> Reading:
    """A part that its slot refuses is left out, and so is asked for."""
    try:
        entries = situation.blueprint.slots.accept(slot, stored, setting)
    except ValueError:
        return situation.blueprint.slots.check(slot, stored, setting)
    is_own = setting is situation.setting
    view = View.of(situation.snapshot) if is_own else View(situation.snapshot.frozen)
    return Found(slot, situation.scene.match(slot, entries, view))


class Grounding:
    def __init__(self, situation: Situation, text: str) -> None:
        self.situation, self.text = situation, text
        self.inferred: list[str] = []
        self._has_lost_a_value = False
        self._changed: set[str] = set()

    def commands(self, proposed: Sequence[Proposed]) -> list[Command]:
        situation, found = self.situation, list[Command]()
        starts = [each for each in proposed if each.do == "start"]
        if not starts and any(each.do == "again" for each in proposed):
            return self._again(proposed)
        # A set belongs to the start before it. With no flow to answer, it belongs to the first.
        owner = self._start(starts[0], proposed) if starts and not situation.active else None
        found += [owner] if owner else []
        for each in proposed:
            if each.do == "start" and (each is not starts[0] or situation.active):
                found.append(owner := self._start(each, proposed))
            elif each.do == "set":
                found += self._set(each, owner)
            elif each.do != "start":
                found += self._other(each)
        return self._together(found)

    def _again(self, proposed: Sequence[Proposed]) -> list[Command]:
        last = values.last_request(self.situation)
        changed, found = Start(last.flow if last else "", another=True), list[Command]()
        for each in proposed:
            if each.do == "set":
                found += self._set(each, changed)
            elif each.do != "again":
                found += self._other(each)
        readings = [Found(slot, value) for slot, value in changed.values.items()]
        return self._together([*values.again(self.situation, readings, self.text), *found])

    def _start(self, start: Proposed, proposed: Sequence[Proposed]) -> Start:
        """After a yes, or after a start of its own, the same flow can only be wanted once more."""
        earlier = proposed[: [id(each) for each in proposed].index(id(start))]
        again = any((e.do, e.name) == ("start", start.name) or e.do == "yes" for e in earlier)
        is_other = self.situation.active and start.name != self.situation.flow and not again
        instead = is_other and (
            start.value == "instead" or repairs.is_instead(self.situation.language, self.text)
        )
        another = again or start.value == "another"
        return Start(start.name[:_LONGEST_NAME], {}, self.text, another, instead)

    def _quoted(self, quote: str) -> str | None:
        situation = self.situation
        earlier = [text for speaker, text in situation.history if speaker == "customer"]
        found = (quotes.find(quote, text) for text in (self.text, *reversed(earlier)))
        remembered = (quotes.find(quote, note.text) for note in situation.recall(self.text))
        return next(filter(None, found), None) or next(filter(None, remembered), None)

    def _set(self, proposed: Proposed, owner: Start | None) -> list[Command]:
        situation, blueprint, slot = self.situation, self.situation.blueprint, proposed.name
        if slot in blueprint.secrets:
            return []  # it was cut out of the message, and is dealt with by rule
        said = self._quoted(proposed.quote or proposed.value)
        if said is None or slot not in blueprint.definition.slots:
            self._has_lost_a_value = True
            return [Unheard()]
        if owner and (
            owner.flow not in blueprint.startable or slot not in blueprint.askable(owner.flow)
        ):
            owner = None
        if owner is None and situation.flow is None:
            is_late = slot in (s for f in situation.snapshot.finished for s in f.request.values)
            return [SmallTalk("nothing_to_change" if is_late else "noted")]
        goes_on = owner and situation.active and owner.flow == situation.flow and not owner.another
        setting = values.opening_setting(situation) if owner and not goes_on else situation.setting
        # A long text need not be copied: its quotation gives its first and last words.
        is_copied = proposed.value or blueprint.definition.slots[slot].type != "text"
        if blueprint.behind_options(slot) & self._changed:
            # Its options will be others by the time that the machine comes to it.
            reading: Reading = Found(slot, _decoded(proposed.value))
        else:
            reading = value(situation, slot, proposed.value if is_copied else said, setting)
        if not isinstance(reading, Found):
            return [values.command(situation, reading)]
        self._changed |= {slot} if setting.values.get(slot) != reading.value else set()
        if not self._is_literal(reading, setting):
            self.inferred.append(slot)
        if owner is None:
            return [SetSlot(slot, reading.value)]
        owner.values[slot] = reading.value
        return []

    def _is_literal(self, found: Found, setting: Setting) -> bool:
        stored = found.value
        if self.situation.blueprint.definition.slots[found.slot].of:
            return False
        shown = self.situation.blueprint.slots.show(found.slot, stored, setting)
        is_option = self.situation.blueprint.definition.slots[found.slot].options is not None
        forms = [shown] if is_option else [shown, str(stored), str(stored).removesuffix(".00")]
        return not isinstance(stored, bool) and any(quotes.find(f, self.text) for f in forms)

    def _other(self, proposed: Proposed) -> list[Command]:
        situation, name = self.situation, proposed.name[:_LONGEST_NAME]
        match proposed.do:
            case "yes" | "no" if answer := self._answer(proposed.do == "yes"):
                return [answer]
            case "change":
                return [ClearSlot(name)]
            case "dont_know":
                return [DontKnow(name if name in situation.among else None)]
            case "exit":
                return [TakeExit(name, self.text)]
            case "clarify":
                return [self._clarify(proposed)]
            case "question" | "other" | "chat" if situation.in_open_state:
                return [Talk(self.text)]
            case "question":
                return [Question(proposed.value[:_LONGEST_QUESTION] or self.text)]
            case "chat":
                return [self._small_talk(name)]
            case "other":
                said = quotes.find(proposed.quote, self.text) or ""
                return [Unheard(said if MASK not in said and len(said) < _LONGEST_QUESTION else "")]
        return [_ACTS.get(proposed.do, Act.UNCLEAR)]

    def _answer(self, is_yes: bool) -> Command | None:
        """A yes or a no to a question that is no confirmation."""
        situation, offered = self.situation, clarifying.offered(self.situation)
        if is_yes and len(offered) == 1:
            return offered[0][1]
        if len(offered) == 1 and not isinstance(offered[0][1], SetSlot):
            return clarifying.declined(situation)
        if situation.asked_type != "boolean":
            return None
        self.inferred.append(slot := str(situation.snapshot.asking))
        return SetSlot(slot, is_yes)

    def _small_talk(self, name: str) -> SmallTalk:
        situation = self.situation
        talk = repairs.small_talk(situation.language, self.text)
        name = name if name in repairs.SMALL_TALK else talk.sentence if talk else ""
        if name == "greeting" and not situation.active:
            return SmallTalk("greeting_idle")
        return SmallTalk(name or ("chat" if situation.active else "noted"))

    def _clarify(self, proposed: Proposed) -> Command:
        """The only words of a model's that a customer is asked. They cannot pass for consent."""
        situation, blueprint, question = self.situation, self.situation.blueprint, proposed.value
        slot = proposed.name if proposed.name in set(situation.among) - blueprint.secrets else None
        choices: list[tuple[str, Command]] = []
        for option in dict.fromkeys(proposed.options):
            reading = value(situation, slot, option, situation.setting) if slot else None
            if isinstance(reading, Found):
                shown = blueprint.slots.show(reading.slot, reading.value, situation.setting)
                choices.append((shown, SetSlot(reading.slot, reading.value)))
            elif option in blueprint.startable:
                choices.append((situation.wording.flow(option), Start(option, {}, self.text)))
        known = [*prompts.facts(situation, self.text), *(text for _, text in situation.history)]
        known += [self.text, *(label for label, _ in choices), *proposed.options]
        is_a_question = question.rstrip()[-1:] in ("?", "？") and len(question) <= _LONGEST_QUESTION
        worded = clarifying.ask(situation, "which_value" if slot else "which_flow", choices, slot)
        if is_a_question and not figures.unfounded(question, known, self.text):
            return replace(worded, question=question.strip())
        return worded if choices else Act.UNCLEAR

    def _together(self, found: list[Command]) -> list[Command]:
        """One answer serves all of a message's questions, so that it takes one call."""
        asked = [command.text for command in found if isinstance(command, Question)]
        rest: list[Command] = [command for command in found if not isinstance(command, Question)]
        acts = [c for c in rest if not isinstance(c, SmallTalk | Unheard) and c is not Act.UNCLEAR]
        if acts or asked:
            rest = [command for command in rest if not isinstance(command, SmallTalk)]
        elif rest and all(isinstance(command, Unheard) for command in rest):
            rest = [Act.UNCLEAR if self._has_lost_a_value else Act.OUT_OF_SCOPE]
        rest += [Question(" ".join(dict.fromkeys(asked)))] if asked else []
        return [command for index, command in enumerate(rest) if command not in rest[:index]]
