"""Accepts or refuses the commands of one message."""

from dataclasses import replace

from handrail.machine import asking, evidence, lists, retreat, runs, starting, undoing
from handrail.machine.commands import (
    Act,
    Clarify,
    ClearSlot,
    DontKnow,
    InvalidValue,
    Question,
    SetSlot,
    SmallTalk,
    Start,
    TakeExit,
    Talk,
    Unheard,
)
from handrail.machine.effects import VERBATIM, Answer, Consent, Remark, Repeat
from handrail.machine.heard import ASIDE, INVALID, MISS, PATIENCE, QUESTION, Heard
from handrail.machine.repairs import REPAIRS
from handrail.machine.snapshot import Clarifying, Phase, Retreat, Run

_GOING_BACK = {repair.command: repair.goes_back for repair in REPAIRS if repair.goes_back}


class Hearing(Heard):
    def hear(self) -> None:
        draft, snapshot = self.draft, self.snapshot
        snapshot.clarifying, snapshot.moves = None, 0
        if snapshot.handoff is not None:
            draft.remark("with_person")
            return
        if Act.PERSON in self.commands:
            runs.pass_on(draft, "The customer asked for a person.", "handoff")
            return
        self._asides()
        redo, snapshot.redo = snapshot.redo, None
        if Act.REDO in self.commands and redo:
            self.commands.append(Start(redo.flow, redo.values))
        elif Act.REDO in self.commands:
            draft.remark("nothing_to_redo")
        starts = starting.wanted(self)
        self._hold_secrets_back()
        if pending := snapshot.retreat:
            self._answer_undo_question(pending, bool(starts))
        elif not self._go_back() and snapshot.run:
            self._values()
            self._answer()
        starting.begin(self, starts)
        if not self.moved:
            snapshot.redo = redo
        elif self.dropped and not self.all(Unheard):
            draft.remark("unheard_part")
        self._go_on()

    def _asides(self) -> None:
        draft = self.draft
        for command in self.commands:
            match command:
                case Question(text):
                    draft.emit(Answer(text, draft.view))
                    self.friction = max(self.friction, QUESTION)
                case SmallTalk(sentence):
                    draft.remark(sentence, filler=sentence == "greeting_idle")
                    self.friction = max(self.friction, ASIDE)
                case InvalidValue(_, reason):
                    draft.say(reason)
                    self.friction = max(self.friction, INVALID)
                case Unheard(text):
                    draft.remark("unheard" if text else "unheard_part", text=text)
                case Act.STALE:
                    draft.remark("stale_choice")
                case Act.REPEAT | Act.WHY | Act.RECAP | Act.AGAIN | Act.OUT_OF_SCOPE:
                    self._explain(command)
                    self.friction = max(self.friction, ASIDE)

    def _explain(self, act: Act) -> None:
        draft, run = self.draft, self.snapshot.run
        if act is Act.OUT_OF_SCOPE:
            draft.remark("out_of_scope" if run else "out_of_scope_idle")
        elif act is Act.REPEAT:
            draft.emit(Repeat())
        elif act is Act.AGAIN:
            draft.remark("nothing_to_repeat")
        elif act is Act.RECAP:
            ended = [finished.request for finished in self.snapshot.finished]
            requests = [runs.request_of(draft, run)] if run else ended
            draft.remark("recap", values=requests[-1].values if requests else {})
        elif run is None:
            draft.remark("greeting_idle")
        elif run.asking and self.asked:
            draft.remark("why_slot", slot=run.asking, flow=run.flow)
        else:
            draft.remark("why_confirm" if self.asked else "waiting", flow=run.flow)

    def _hold_secrets_back(self) -> None:
        """A card must not pay for what the customer has asked to change."""
        unclear, held = self.unclear, self.draft.view.slots
        is_open = self.snapshot.retreat or (unclear and (unclear.slot in held or not unclear.slot))
        given = [c for c in self.all(SetSlot) if c.slot in self.draft.blueprint.secrets]
        run = self.snapshot.run
        changes = [c for c in self.all(SetSlot) if c not in given]
        wants_more = self.all(Unheard) or any(held.get(c.slot, c.value) != c.value for c in changes)
        written = self.draft.blueprint.written(run.flow) if run and wants_more else ()
        for command in (c for c in given if is_open or c.slot in written):
            self.commands.remove(command)
            self.draft.remark("secret_unused", slot=command.slot)
            self.friction = max(self.friction, QUESTION)

    def _answer_undo_question(self, pending: Retreat, has_request: bool) -> None:
        draft, snapshot = self.draft, self.snapshot
        self.asked = False
        known = {**(draft.run.slots if snapshot.run else {}), **pending.values}
        news = [c for c in self.all(SetSlot) if known.get(c.slot) != c.value]
        repeats = Act.CANCEL if pending.goal == "cancel" else Act.UNDO
        others = [act for act in _GOING_BACK if act in self.commands and act is not repeats]
        denied = Act.DENY in self.commands or (others == [Act.CANCEL] and not has_request)
        friction = pending.friction + (self.friction or MISS * (Act.STALE not in self.commands))
        is_heard = pending.asked and not self.unclear and not self.unsure
        if snapshot.run and (bool(self.all(ClearSlot)) or news or (others and not denied)):
            self._wish_again(pending, goes_back=bool(others and not denied))
        elif Act.AFFIRM in self.commands and not denied and is_heard:
            draft.emit(Consent(draft.run.state if snapshot.run else None, True, pending.values))
            snapshot.retreat, self.moved = replace(pending, agreed=True), True
        elif (denied and not self.unclear) or friction >= PATIENCE:
            self._leave_as_is()
        else:
            snapshot.retreat = replace(pending, friction=friction, asked=False)

    def _leave_as_is(self) -> None:
        self.snapshot.retreat, self.moved = None, True
        self.draft.remark("left_as_is")

    def _wish_again(self, pending: Retreat, goes_back: bool) -> None:
        """Changes add up. Any other wish takes the place of the one that was pending."""
        draft, snapshot = self.draft, self.snapshot
        snapshot.retreat = None
        if goes_back or pending.goal != "change":
            if Act.CANCEL not in self.commands or not goes_back:
                draft.remark("wish_dropped", wish=draft.wish(pending))
            if not (goes_back and self._go_back()):
                self._values()
            return
        named = {c.slot for c in self.commands if isinstance(c, SetSlot | ClearSlot)}
        self.commands[:0] = [
            *(SetSlot(slot, value) for slot, value in pending.values.items() if slot not in named),
            *(ClearSlot(slot) for slot in pending.cleared if slot not in named),
        ]
        if not self._values():
            self._leave_as_is()
        elif not self.moved:
            snapshot.retreat = replace(pending, asked=False)

    def _go_back(self) -> bool:
        act = next((act for act in _GOING_BACK if act in self.commands), None)
        if act is None:
            return False
        if self.snapshot.run is None and act is not Act.UNDO:
            self.refuse(act, "no flow is under way.")
            self.draft.remark("nothing_to_cancel")
        else:
            self.moved = _GOING_BACK[act](self.draft)
        self.friction = max(self.friction, ASIDE)
        if act is not Act.CANCEL and self.all(SetSlot):
            is_settled = self.snapshot.run and not self.snapshot.retreat
            self.dropped = not is_settled
            if is_settled:
                self.snapshot.clarifying = None
                self._values()
        return True

    def _values(self) -> bool:
        """Whether the message wants any value changed."""
        draft, run = self.draft, self.draft.run
        given = [c for c in self.all(SetSlot) if self.may_set(run.flow, c)]
        values = {c.slot: self.stored(c.slot, c.value) for c in given}
        values = lists.as_edits(draft, values)
        new = {slot for slot, value in values.items() if run.slots.get(slot, ()) != value}
        # These are matched once their options have come, or have come anew.
        waiting = [s for s in values if draft.blueprint.behind_options(s) & new]
        waiting += [s for s in new - run.slots.keys() if not runs.has_options(draft, run, s)]
        wishes = {slot: values[slot] for slot in sorted(waiting)}
        values = {slot: value for slot, value in values.items() if slot in new - wishes.keys()}
        if wishes and not values:
            run.wishes = run.wishes | wishes
            self.unsure, self.friction = True, max(self.friction, QUESTION)
        withdrawn = [c.slot for c in self.all(ClearSlot) if self.may_set(run.flow, c)]
        withdrawn += wishes if values else ()
        if values:
            # The flow is about to move on, and must not do so with a value that was taken back.
            frozen, askable = self.snapshot.frozen, draft.blueprint.askable(run.flow)
            doubted = [command.slot for command in self.all(InvalidValue)]
            if self.unclear and self.unclear.slot and Act.DENY not in self.commands:
                is_settled = self.unclear.slot in (getattr(c, "slot", None) for c in self.commands)
                doubted += [] if is_settled else [self.unclear.slot]
            withdrawn += [slot for slot in doubted if slot in askable and slot not in frozen]
        cleared = [s for s in dict.fromkeys(withdrawn) if s in run.slots and s not in values]
        if not values and not cleared:
            return False
        awaited = {run.asking, *(s for f in run.trail if f.event == "unable" for s in f.rests)}
        if not cleared and not draft.public(values) and awaited.isdisjoint(values):
            # A secret offered early changes nothing, and is there if this turn gets to its tool.
            run.slots |= values
            return False
        self.unsure = True
        self.moved |= retreat.change(draft, values, cleared, wishes)
        self.friction = max(self.friction, ASIDE)
        return True

    def _answer(self) -> None:
        draft, run, node = self.draft, self.draft.run, self.draft.node
        agreed, denied = Act.AFFIRM in self.commands, Act.DENY in self.commands
        listening = self.asked and run.phase is Phase.ASK and not self.snapshot.retreat
        if node.pauses_for == "talk" and run.phase in (Phase.ASK, Phase.ACT):
            self._in_open_state(run)
        elif node.pauses_for == "consent" and listening and agreed != denied and not self.unsure:
            read, names = evidence.read(draft, node), set(map(str, node.shows))
            unshown = draft.blueprint.covered(run.frames).difference(names)
            shown = {name: value for name, value in read.items() if name in names}
            others = {slot: value for slot, value in run.slots.items() if slot in unshown}
            draft.emit(Consent(node.id, agreed, shown, others))
            run.event, run.phase = "yes" if agreed else "no", Phase.LEAVE
            self.moved = True
        elif self.asked and not self.snapshot.retreat and self._answers_list(agreed, denied):
            self.moved, run.phase = True, Phase.ACT if run.phase is Phase.ASK else run.phase
        elif run.asking and self.asked and not self.snapshot.retreat and not agreed:
            # "No" passes over a slot only where there is another way to go on.
            may_skip = draft.blueprint.definition.slots[run.asking].optional or len(node.groups) > 1
            unknown = [command.slot or run.asking for command in self.all(DontKnow)]
            for slot in unknown or [run.asking] * (denied and may_skip):
                is_open = slot not in run.slots or slot in draft.blueprint.lists(run.flow)
                if is_open and (slot == run.asking or slot in node.collects):
                    self._give_up(slot)
        elif agreed:
            self.refuse(Act.AFFIRM, "a yes must answer the question just asked, and only that.")
        for command in self.all(TakeExit) if node.pauses_for != "talk" else ():
            self.refuse(command, f"{node.id} is not an open state.")

    def _answers_list(self, agreed: bool, denied: bool) -> bool:
        """A yes or a no to "another?". A no may also come with the last entry."""
        run, slots = self.draft.run, self.draft.blueprint.definition.slots
        names = (s for s in self.draft.node.collects if slots[s].of)
        name = next((s for s in names if self.asking in (s, *slots[s].of)), None)
        if name is None or agreed == denied:
            return False
        if agreed and self.asking == name and not self.moved:
            lists.add(self.draft, name)
        elif denied and self.moved:
            given = {command.slot for command in self.all(SetSlot)}
            is_over = name in given or (self.asking == name and given.isdisjoint(slots[name].of))
            run.closed |= {name} if is_over else set()
        elif denied and (self.asking == name or not slots[str(self.asking)].optional):
            return lists.close(self.draft, name)
        return self.asking == name or self.moved

    def _in_open_state(self, run: Run) -> None:
        if self.snapshot.retreat:
            return
        for command in self.all(TakeExit):
            if command.event in self.draft.node.events:
                run.request, run.may_exit = command.text, False
                run.event, run.phase, self.moved = command.event, Phase.LEAVE, True
                return
            self.refuse(command, f"{run.state} has no exit {command.event!r}.")
        for talk in self.all(Talk)[:1]:
            run.request, run.may_exit, run.phase, self.moved = talk.text, True, Phase.ACT, True

    def _give_up(self, slot: str | None) -> None:
        """The customer cannot or will not answer the question."""
        self.moved = True
        asking.give_up(self.draft, slot)

    def _go_on(self) -> None:
        draft, snapshot, run = self.draft, self.snapshot, self.snapshot.run
        if snapshot.undoing or snapshot.clarifying or snapshot.handoff is not None:
            return
        clarify = next(iter(self.all(Clarify)), None)
        if snapshot.retreat:
            if clarify:
                self._clarify(clarify)
            else:
                undoing.ask(draft)
            return
        waiting = run is None or run.phase is Phase.WAIT
        is_miss = not (self.moved or waiting or Act.STALE in self.commands)
        if run and is_miss and draft.node.pauses_for != "talk":
            missed = not self.friction and not clarify
            run.friction += self.friction or (INVALID if clarify else MISS)
            if run.friction >= PATIENCE:
                draft.decide("gave-up", "The question was put too often without an answer.")
                self._give_up(run.asking)
                return
            if missed:
                draft.remark(
                    "need_yes_or_no" if draft.node.pauses_for == "consent" else "not_understood"
                )
        if clarify and not (run and run.phase is Phase.LEAVE):
            self._clarify(clarify)
            return
        runs.give_floor(draft)
        if waiting and not self.moved:
            self._fill_silence(run)

    def _clarify(self, clarify: Clarify) -> None:
        self.snapshot.clarifying = Clarifying(clarify.slot, clarify.choices)
        self.draft.emit(Remark(VERBATIM, {"text": clarify.question}, question=True))

    def _fill_silence(self, run: Run | None) -> None:
        # Whoever may have tried to stop a waiting request must not think that they have.
        doubts = (Act.DENY, Act.UNCLEAR, Act.OUT_OF_SCOPE, SmallTalk("noted"))
        if run and any(command in self.commands for command in doubts):
            self.draft.remark("still_stands", flow=run.flow)
        elif Act.DENY in self.commands or Act.AFFIRM in self.commands:
            self.draft.remark("acknowledged", filler=True)
        elif run:
            self.draft.remark("waiting", filler=True, flow=run.flow)
        else:
            self.draft.remark("not_understood_idle", filler=True)
