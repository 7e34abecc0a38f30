"""Piper and Whisper, for an environment of their own: a line of JSON in, and one out.

Transformers needs an older `tokenizers` than Handrail does, so they cannot share one.
"""

import base64
import json
import sys
from functools import cache

import numpy as np
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig
from transformers import WhisperForConditionalGeneration, WhisperProcessor

RATE = 16_000


@cache
def _voice(name):
    locale, speaker, quality = name.split("-")
    path = f"en/{locale}/{speaker}/{quality}/{name}.onnx"
    hf_hub_download("rhasspy/piper-voices", f"{path}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", path))


@cache
def _whisper(name):
    processor = WhisperProcessor.from_pretrained(name)
    return processor, WhisperForConditionalGeneration.from_pretrained(name)


def speak(voice, text):
    """Without noise, so that a run can be repeated."""
    chunks = list(_voice(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0)))
    samples = np.concatenate([chunk.audio_int16_array for chunk in chunks])
    return base64.b64encode(soxr.resample(samples, chunks[0].sample_rate, RATE).tobytes()).decode()


def transcribe(model, audio):
    processor, whisper = _whisper(model)
    samples = np.frombuffer(base64.b64decode(audio), np.int16) / 32768
    features = processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
    tokens = whisper.generate(features, language="en", task="transcribe", max_length=84)
    return processor.batch_decode(tokens, skip_special_tokens=True)[0].strip()


if __name__ == "__main__":
    for line in sys.stdin:
        name, *arguments = json.loads(line)
        print(json.dumps({"speak": speak, "transcribe": transcribe}[name](*arguments)), flush=True)
