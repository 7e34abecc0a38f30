"""Reads a message with a chat model."""

from dataclasses import dataclass, replace
from functools import partial

from handrail.language import packs
from handrail.understanding import internal, prompts
from handrail.understanding.grounding import Grounding
from handrail.understanding.intents import Intents
from handrail.understanding.reader import Understanding
from handrail.understanding.schemas import Commands, Consult
from handrail.understanding.situation import Situation

MAX_COMMANDS = 30


@dataclass(frozen=True)
class ModelReader:
    consult: Consult[Commands]
    intents: Intents

    def read(self, situation: Situation, text: str) -> Understanding:
        reply = internal.heeding(
            situation.internal_notes(text),
            partial(prompts.read, situation, self.intents, text),
            lambda prompt: self.consult("understand", prompt, Commands),
        )
        spoken = situation.blueprint.definition.spoken
        language = None if situation.is_language_given else packs.among(reply.language, spoken)
        if language:
            situation = replace(situation, scene=situation.scene.in_language(language))
        grounding = Grounding(situation, text)
        commands = grounding.commands(reply.commands[:MAX_COMMANDS])
        return Understanding(commands, inferred=grounding.inferred, language=language)
