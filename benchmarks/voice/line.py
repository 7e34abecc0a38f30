"""A telephone line: audio in, through Silero, Whisper, the agent and Piper, and audio out."""

import asyncio
import base64
import hashlib
import json
import subprocess
import threading
from contextlib import asynccontextmanager
from pathlib import Path

from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.audio.vad_processor import VADProcessor
from pipecat.services.settings import STTSettings, TTSSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_processor import UserTurnProcessor
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner

from handrail.voice.pipecat import HandrailProcessor

RATE, FRAME = 16_000, 640
AGENTS_VOICE = "en_US-ljspeech-medium"
PATIENCE = 120
"""Seconds. The models are slow on a small machine, and no wait in the pipeline may run out."""


class Models:
    def __init__(self, python, whisper, cache):
        command = [python, Path(__file__).with_name("models.py")]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process, self._lock = subprocess.Popen(command, **pipes), threading.Lock()
        self._whisper, self._cache = whisper, cache

    def _ask(self, *request):
        line = json.dumps(request)
        kept = self._cache / hashlib.sha256(line.encode()).hexdigest()
        with self._lock:
            if not kept.exists():
                print(line, file=self.process.stdin, flush=True)
                if not (answer := self.process.stdout.readline()):
                    raise SystemExit("The speech models have stopped. Their error is above.")
                kept.write_text(answer)
        return json.loads(kept.read_text())

    async def speak(self, voice, text):
        return base64.b64decode(await asyncio.to_thread(self._ask, "speak", voice, text))

    async def transcribe(self, audio):
        encoded = base64.b64encode(audio).decode()
        return await asyncio.to_thread(self._ask, "transcribe", self._whisper, encoded)


class Whisper(SegmentedSTTService):
    wants_wav_segments = False

    def __init__(self, models):
        super().__init__(settings=STTSettings(model=None, language=None), ttfs_p99_latency=PATIENCE)
        self.models, self.transcripts = models, []

    async def run_stt(self, audio):
        self.transcripts.append(await self.models.transcribe(audio))
        yield frames.TranscriptionFrame(self.transcripts[-1], "caller", "")


class Piper(TTSService):
    def __init__(self, models):
        super().__init__(
            push_start_frame=True,
            push_stop_frames=True,
            stop_frame_timeout_s=PATIENCE,
            settings=TTSSettings(model=None, voice=None, language=None),
        )
        self.models = models

    async def run_tts(self, text, context_id):
        audio = await self.models.speak(AGENTS_VOICE, text)
        yield frames.TTSAudioRawFrame(audio, RATE, 1, context_id=context_id)


class Earpiece(BaseOutputTransport):
    def __init__(self):
        super().__init__(TransportParams(audio_out_enabled=True, audio_out_end_silence_secs=0))
        self.audio = bytearray()

    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        self.audio += frame.audio
        return True


class Line:
    def __init__(self, agent, models):
        self.models, self.replies = models, asyncio.Queue()
        self.recogniser, self.earpiece = Whisper(models), Earpiece()
        self.processor = HandrailProcessor(agent, "call", language="en", greet=True)
        self.processor.add_event_handler("on_reply", lambda _, r: self.replies.put_nowait(r))
        strategies = UserTurnStrategies(stop=[SpeechTimeoutUserTurnStopStrategy()])
        stages = [
            VADProcessor(vad_analyzer=SileroVADAnalyzer()),
            self.recogniser,
            UserTurnProcessor(user_turn_strategies=strategies, user_turn_stop_timeout=PATIENCE),
            self.processor,
            Piper(models),
            self.earpiece,
        ]
        rates = PipelineParams(audio_in_sample_rate=RATE, audio_out_sample_rate=RATE)
        self.worker = PipelineWorker(Pipeline(stages), params=rates, enable_rtvi=False)

    async def listen(self):
        async with asyncio.timeout(PATIENCE * 2):
            reply = await self.replies.get()
            while not self.processor._playback.is_heard:
                await asyncio.sleep(0.1)
        return reply

    async def say(self, voice, text):
        """What the recogniser made of it, and the reply."""
        self.recogniser.transcripts, self.earpiece.audio = [], bytearray()
        audio = bytes(RATE) + await self.models.speak(voice, text) + bytes(RATE * 2)
        for at in range(0, len(audio) - FRAME, FRAME):
            await self.worker.queue_frame(
                frames.InputAudioRawFrame(audio[at : at + FRAME], RATE, 1)
            )
            await asyncio.sleep(FRAME / 2 / RATE)
        reply = await self.listen()
        return " ".join(self.recogniser.transcripts), reply

    async def press(self, keys):
        self.earpiece.audio = bytearray()
        await self.worker.queue_frames([frames.InputDTMFFrame(KeypadEntry(key)) for key in keys])
        return await self.listen()


@asynccontextmanager
async def calling(agent, models):
    line, runner = Line(agent, models), WorkerRunner(handle_sigint=False)
    await runner.add_workers(line.worker)
    running = asyncio.create_task(runner.run())
    try:
        await line.listen()
        yield line
    finally:
        await line.worker.cancel()
        await running
