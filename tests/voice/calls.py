"""A call through Pipecat's own turn detection, synthesiser base and output transport."""

import asyncio
from contextlib import asynccontextmanager

from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.services.settings import TTSSettings
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_start import TranscriptionUserTurnStartStrategy, VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from handrail.voice.pipecat import HandrailProcessor

CHUNKS = 3


class Voice(TTSService):
    """A sentence's audio is its number, over and over."""

    def __init__(self):
        settings = TTSSettings(model=None, voice=None, language=None)
        super().__init__(push_start_frame=True, push_stop_frames=True, settings=settings)
        self.sentences, self.fails_at = [], None

    async def run_tts(self, text, context_id):
        if self.fails_at and self.fails_at in text:
            self.fails_at = None
            yield frames.ErrorFrame("The synthesiser is down.")
            return
        self.sentences.append(text.strip())
        audio = len(self.sentences).to_bytes(2, "little") * (self.sample_rate // 25) * CHUNKS
        yield frames.TTSAudioRawFrame(audio, self.sample_rate, 1, context_id=context_id)


class Ear(BaseOutputTransport):
    """Plays at once, but stands still in the middle of the sentence that holds `stops_at`."""

    def __init__(self, voice):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))
        self.voice, self.chunks, self.heard = voice, [], []
        self.stops_at, self.has_stopped, self.goes_on = None, False, asyncio.Event()

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        number = int.from_bytes(frame.audio[:2], "little")
        self.chunks.append(number)
        sentence, count = self.voice.sentences[number - 1], self.chunks.count(number)
        if count == 2 and self.stops_at and self.stops_at in sentence:
            self.stops_at, self.has_stopped = None, True
            await self.goes_on.wait()
        elif count == CHUNKS:
            self.heard.append(sentence)
        return True

    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if isinstance(frame, frames.InterruptionFrame | frames.CancelFrame):
            self.go_on()

    def go_on(self):
        self.has_stopped = False
        self.goes_on.set()
        self.goes_on = asyncio.Event()


async def until(test):
    async with asyncio.timeout(60):
        while not test():
            await asyncio.sleep(0.005)


def final(text):
    return frames.TranscriptionFrame(text, "caller", "", finalized=True)


class Call:
    def __init__(self, agent, conversation, interruptions, **options):
        self.voice, self.replies, self.errors = Voice(), [], []
        self.ear = Ear(self.voice)
        self.processor = HandrailProcessor(agent, conversation, **options)
        starts = (VADUserTurnStartStrategy, TranscriptionUserTurnStartStrategy)
        strategies = UserTurnStrategies(
            start=[each(enable_interruptions=interruptions) for each in starts],
            stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=0.01)],
        )
        turns = UserTurnProcessor(user_turn_strategies=strategies, user_turn_stop_timeout=0.5)
        pipeline = Pipeline([turns, self.processor, self.voice, self.ear])
        self.worker = PipelineWorker(pipeline, enable_rtvi=False)
        self.processor.add_event_handler("on_reply", lambda _, reply: self.replies.append(reply))
        self.worker.add_event_handler("on_pipeline_error", lambda _, e: self.errors.append(e.error))

    async def send(self, *sent):
        for frame in sent:
            await self.worker.queue_frame(frame)
            await asyncio.sleep(0.002)

    async def listen(self, *sent, stop_at=None):
        """The sentences that are heard whole, of the reply that these frames bring."""
        count = len(self.replies)
        self.ear.stops_at, self.ear.heard = stop_at, []
        await self.send(*sent)
        await until(lambda: len(self.replies) > count)
        await until(lambda: self.ear.has_stopped if stop_at else self.processor._playback.is_heard)
        return " ".join(self.ear.heard)

    async def say(self, *texts, stop_at=None):
        started, stopped = frames.VADUserStartedSpeakingFrame, frames.VADUserStoppedSpeakingFrame
        await self.send(started())
        # A recogniser's words come later than the interruption that the sound has caused.
        await until(lambda: self.processor._utterance.is_in_turn)
        return await self.listen(*map(final, texts), stopped(), stop_at=stop_at)

    async def press(self, keys, stop_at=None):
        pressed = (frames.InputDTMFFrame(KeypadEntry(key)) for key in keys)
        return await self.listen(*pressed, stop_at=stop_at)


@asynccontextmanager
async def calling(agent, conversation="c", interruptions=True, **options):
    call, started = Call(agent, conversation, interruptions, **options), []
    call.worker.add_event_handler("on_pipeline_started", lambda *_: started.append(True))
    runner = WorkerRunner(handle_sigint=False)
    await runner.add_workers(call.worker)
    running = asyncio.create_task(runner.run())
    try:
        await until(lambda: started)
        yield call
    finally:
        await call.worker.cancel()
        await running
