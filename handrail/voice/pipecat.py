"""An agent as a Pipecat processor, in the place of a language model."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

try:
    from pipecat.frames import frames
    from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
    from pipecat.services.tts_service import TTSService
    from pipecat.transports.base_output import BaseOutputTransport
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'Voice needs {error.name}. Install the extra: pip install -c constraints.txt ".[voice]"'
    ) from None

from handrail.agent import Agent
from handrail.definition.languages import locale_of
from handrail.errors import HandrailError
from handrail.runtime.incoming import Incoming
from handrail.runtime.reply import Reply
from handrail.tools import background
from handrail.voice import speech
from handrail.voice.playback import Playback
from handrail.voice.utterance import Utterance

__all__ = ["HandrailProcessor"]

NEWS_SECONDS = 1.0
MAX_RESUMPTIONS = 3
"""Noise, or the agent's own echo, must not keep one sentence going for ever."""
_KEPT_BACK = (
    frames.TranscriptionFrame,
    frames.InterimTranscriptionFrame,
    frames.EagerTranscriptionFrame,
    frames.InputDTMFFrame,
)
"""They can hold a secret."""


@dataclass
class _EndOfLine(frames.ControlFrame):
    """Queues behind a line's audio, and is dropped with it by an interruption."""

    playback: Playback
    count: int


def _outputs(processor: FrameProcessor) -> Iterator[FrameProcessor]:
    if isinstance(processor, BaseOutputTransport):
        yield processor
    for inner in processor.processors:
        yield from _outputs(inner)


class HandrailProcessor(FrameProcessor):
    """One call. It stands between the recogniser and the synthesiser.

    The event `on_reply` gets each `Reply`, once its words are on their way.
    """

    def __init__(
        self,
        agent: Agent,
        conversation: str,
        *,
        user: str | None = None,
        language: str | None = None,
        greet: bool = False,
        keypad_timeout: float = 3.0,
        yes_no_keys: bool = False,
        **options: Any,
    ) -> None:
        # An interruption empties a processor's queue, and would take a transcript with it.
        super().__init__(enable_direct_mode=True, **options)
        self._engine = agent._engine
        self._language = language and self._engine.services.language(language)
        self._prompt = Incoming(
            conversation, None, user, language=language, spoken=True, prompts=True
        )
        self._must_speak, self._yes_no_keys = greet, yes_no_keys
        self._utterance = Utterance(keypad_timeout)
        self._playback: Playback | None = None
        self._reply: Reply | None = None
        self._has_output = self._is_bot_speaking = self._is_ending = False
        self._resumptions = 0
        self._stirred = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._turn: asyncio.Future[Reply] | None = None
        self._register_event_handler("on_reply")

    async def greet(self) -> None:
        """Speaks first: the disclosure and a greeting, or the question that is pending."""
        self._must_speak = True
        self._stirred.set()

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        match frame:
            case frames.StartFrame():
                await self.push_frame(frame, direction)
                self._start()
                return
            case frames.EndFrame() if self._task:
                self._is_ending = True
                self._stirred.set()
                await self._task
            case frames.LLMRunFrame():
                await self.greet()
                return
            case frames.LLMContextFrame():
                await self.push_error(
                    "A context aggregator keeps the transcripts from HandrailProcessor. "
                    "Put a UserTurnProcessor in its place."
                )
                return
        self._follow_playback(frame)
        if self._follow_caller(frame):
            self._stirred.set()
        match frame:
            case frames.InputDTMFFrame() | frames.ErrorFrame(processor=TTSService()):
                await self._stop_speaking()
        if not isinstance(frame, _KEPT_BACK):
            await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        if self._task:
            await self.cancel_task(self._task)
        if self._turn:
            await asyncio.wait([self._turn])
        seen, playback, self._playback = self._heard(), self._playback, None
        if playback and not playback.is_heard:
            # The ledger must show it, and the next call must begin with it.
            message = replace(self._prompt, seen=seen)
            with suppress(HandrailError):
                await _aside(partial(self._engine.send, message, delivered=False))

    def _start(self) -> None:
        for output in _outputs(self.pipeline_worker.pipeline):
            output.add_event_handler("on_after_push_frame", self._on_played)
            self._has_output = True
        self._task = self.create_task(self._converse())

    async def _on_played(self, _: FrameProcessor, frame: frames.Frame) -> None:
        if isinstance(frame, _EndOfLine):
            frame.playback.reach(frame.count)
        elif isinstance(frame, frames.TTSAudioRawFrame) and self._playback:
            self._playback.sound()

    def _follow_playback(self, frame: frames.Frame) -> None:
        playback = self._playback or Playback()
        match frame:
            case frames.InterruptionFrame():
                playback.is_stopped = True
                self._stirred.set()
            case frames.BotStartedSpeakingFrame():
                self._is_bot_speaking = True
                if not self._has_output:
                    playback.sound()
            case frames.BotStoppedSpeakingFrame():
                self._is_bot_speaking = False
                if not self._has_output and playback.has_sound:
                    playback.reach(len(playback.lines))

    def _follow_caller(self, frame: frames.Frame) -> bool:
        """Whether the frame is a sign of the caller."""
        utterance = self._utterance
        match frame:
            case frames.VADUserStartedSpeakingFrame():
                utterance.has_voice = utterance.expects_words = True
                utterance.is_closed = False
            case frames.VADUserStoppedSpeakingFrame():
                utterance.has_voice = False
                return True
            case frames.UserStartedSpeakingFrame():
                utterance.is_in_turn, utterance.is_closed = True, False
            case frames.UserStoppedSpeakingFrame():
                utterance.is_in_turn, utterance.is_closed = False, True
                return True
            case frames.InterimTranscriptionFrame():
                utterance.expects_words = True
            case frames.TranscriptionFrame(text=text) if any(map(str.isalnum, text)):
                utterance.words.append(text.strip())
                utterance.expects_words = False
            case frames.InputDTMFFrame(button=button):
                utterance.keypad.press(button.value)
            case _:
                return False
        if utterance.heard is None:
            utterance.heard = self._heard()
        return True

    def _heard(self) -> str | None:
        playback = self._playback
        if playback and not (self._has_output or playback.has_sound or playback.is_stopped):
            # Nothing here tells what was played, so a reply counts unless it was interrupted.
            playback.played = len(playback.lines)
        return playback.heard if playback else None

    async def _stop_speaking(self) -> None:
        playback = self._playback
        if playback and not (playback.is_heard or playback.is_stopped):
            playback.is_stopped = True
            await self.broadcast_interruption()  # type: ignore[no-untyped-call]

    async def _converse(self) -> None:
        """Takes the turns, one at a time, in a task that no interruption cancels."""
        utterance = self._utterance
        while True:
            is_quiet = utterance.is_empty and utterance.heard is None and not utterance.is_speaking
            if self._is_ending:
                if not (utterance.is_empty or utterance.is_speaking):
                    await self._answer()
                elif self._must_speak:
                    await self._speak_up()
                return
            if self._must_speak and is_quiet:
                await self._speak_up()
            elif await self._silence(NEWS_SECONDS if is_quiet else utterance.patience()):
                await (self._use_silence() if utterance.is_empty else self._answer())

    async def _silence(self, seconds: float | None) -> bool:
        self._stirred.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stirred.wait()
        return not self._stirred.is_set()

    async def _use_silence(self) -> None:
        """Goes on after a noise, or says what a timer, an event or a person has left."""
        self._utterance.take()
        playback = self._playback
        if playback and playback.is_stopped and not playback.is_heard:
            self._resumptions += 1
            self._must_speak |= self._resumptions <= MAX_RESUMPTIONS
        elif playback and not self._is_bot_speaking and (playback.is_heard or not self._has_output):
            with suppress(HandrailError):  # the caller's next turn reports it
                has_news = await _aside(partial(self._engine.has_news, self._prompt.conversation))
                self._must_speak |= has_news

    async def _speak_up(self) -> None:
        await self._take_turn(self._heard())

    async def _answer(self) -> None:
        utterance, self._resumptions = self._utterance, 0
        seen, is_keyed = utterance.heard, not utterance.words
        text = utterance.take()
        choices = self._reply.choices if self._reply and self._yes_no_keys and is_keyed else []
        meant = {"1": True, "2": False}.get(text, text)
        pressed = next((each["id"] for each in choices if each["value"] is meant), None)
        said = {"choice": pressed} if pressed else {"text": text}
        await self._stop_speaking()
        await self._take_turn(seen, prompts=False, **said)

    async def _take_turn(self, seen: str | None, **said: Any) -> None:
        playback = self._playback = Playback()
        self._must_speak = False
        loop, parts = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def listener(part: str) -> None:
            loop.call_soon_threadsafe(parts.put_nowait, part)

        def send() -> Reply:
            message = replace(self._prompt, seen=seen, **said)
            return self._engine.send(message, listener if self._knows_language() else None)

        turn = self._turn = _aside(send)
        turn.add_done_callback(lambda _: parts.put_nowait(None))
        sent = 0
        while (part := await parts.get()) is not None:
            sent += len(part)
            await self._say(playback, part)
        try:
            reply = turn.result()
        except Exception as error:
            playback.heard_before = seen or ""
            await self._apologise(playback, error)
            return
        self._reply, self._language = reply, reply.language
        slot = self._engine.services.blueprint.definition.slots.get(reply.asking or "")
        self._utterance.keypad.asked = slot.type if slot else None
        await self._say(playback, reply.text[sent:])
        playback.is_written = True
        await self._call_event_handler("on_reply", reply)

    def _knows_language(self) -> bool:
        """Before the turn has ended. Numbers cannot be put in words without it."""
        services = self._engine.services
        is_fixed = self._prompt.language or len(services.blueprint.definition.spoken) == 1
        return bool(is_fixed or (self._reply and services.model is None))

    async def _apologise(self, playback: Playback, error: Exception) -> None:
        blueprint = self._engine.services.blueprint
        language = blueprint.translations.get(self._language or "", blueprint).language
        await self._say(playback, language.sentence("not_understood"))
        playback.is_written = True
        # Only Handrail's own errors are known to quote no secret.
        cause = str(error) if isinstance(error, HandrailError) else type(error).__name__
        await self.push_error(f"The turn failed: {cause}")

    async def _say(self, playback: Playback, text: str) -> None:
        definition = self._engine.services.blueprint.definition
        locale = locale_of(definition, self._language or definition.spoken[0])
        for line in text.splitlines():
            if not any(map(str.isalnum, words := speech.spoken(line, locale))):
                continue
            playback.lines.append(line)
            for frame in (
                frames.LLMFullResponseStartFrame(),
                frames.LLMTextFrame(words),
                frames.LLMFullResponseEndFrame(),
                _EndOfLine(playback, len(playback.lines)),
            ):
                if not playback.is_stopped:
                    await self.push_frame(frame)


def _aside(work: Callable[[], Any]) -> asyncio.Future[Any]:
    """On a thread of its own: the default executor is for the pipeline's audio."""
    return asyncio.wrap_future(background.start(work, {}))
