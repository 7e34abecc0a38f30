"""An MCP server on stdio that summarises by itself, and translates through a chat model."""

import json
import math
import os
import re
from collections import Counter
from typing import Any, Literal

from mcp.server import MCPServer
from pydantic import BaseModel

FEWEST_WORDS = 12
MOST_SENTENCES = 5
MODEL_SECONDS = 80
COMMON_WORDS = {
    "English": "the a an and or but of to in on at by for from with as is are was were be been has "
    "have had will would it its this that they their we our you he she not which than",
    "French": "le la les un une des du de et ou mais dans sur pour par avec est sont a ont il elle "
    "nous vous ce cette qui que ne pas au aux en",
    "German": "der die das ein eine und oder aber von zu im in auf für mit ist sind hat haben wird "
    "er sie es wir nicht den dem des",
    "Spanish": "el la los las un una y o pero de del a al en por para con es son ha han se su que "
    "no como más",
    "Italian": "il lo la gli le un una e o ma di del della a in per con è sono ha hanno si che non",
    "Portuguese": "o a os as um uma e ou mas de do da em no na por para com é são tem se que não",
}
# Japanese is written with Chinese characters too, so its own script is looked for first.
SCRIPTS = {"Korean": "[가-힣]", "Japanese": "[ぁ-ヿ]", "Chinese": "[一-鿿]"}
# Scripts without spaces count a character as a word.
WORD = re.compile(r"[ぁ-ヿ一-鿿]|[^\Wぁ-ヿ一-鿿]+")
SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St)\.)(?<!\bMrs\.)\s+|(?<=[。！？])|\n\s*\n"
)

server = MCPServer("quillmere")


class Summary(BaseModel):
    outcome: Literal["ok", "too_short"]
    summary: str = ""
    language: str = ""


class Translation(BaseModel):
    outcome: Literal["ok", "needs_model"]
    translation: str = ""


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold())


def _language(text: str) -> str:
    words = _words(text)
    for language, script in SCRIPTS.items():
        if len(re.findall(script, text)) > len(words) / 5:
            return language
    counts = Counter(words)
    hits, language = max(
        (sum(counts[word] for word in common.split()), language)
        for language, common in COMMON_WORDS.items()
    )
    return language if hits > len(words) / 6 else "unknown"


def _key_sentences(text: str, common: set[str]) -> list[str]:
    """A third of the sentences: those with the most of the words that the text repeats."""
    parts = (" ".join(part.split()) for part in SENTENCE_END.split(text))
    terms = {part: set(_words(part)) - common for part in parts if part}
    weights: Counter[str] = Counter(word for words in terms.values() for word in words)

    def score(sentence: str) -> float:
        words = terms[sentence]
        return sum(weights[word] - 1 for word in words) / math.sqrt(len(words) or 1)

    chosen = set()
    for _ in range(min(math.ceil(len(terms) / 3), MOST_SENTENCES)):
        best = max((sentence for sentence in terms if sentence not in chosen), key=score)
        chosen.add(best)
        # What has been said counts for less, so that the next sentence adds something.
        for word in terms[best]:
            weights[word] = math.ceil(weights[word] / 2)
    return [sentence for sentence in terms if sentence in chosen]


@server.tool()
def summarise(text: str) -> Summary:
    """Picks a text's key sentences, and names the language that they are in."""
    if len(_words(text)) < FEWEST_WORDS:
        return Summary(outcome="too_short")
    language = _language(text)
    sentences = _key_sentences(text, set(COMMON_WORDS.get(language, "").split()))
    return Summary(outcome="ok", summary=" ".join(sentences), language=language)


@server.tool()
def translate(text: str, language: str) -> Translation:
    """Translates a text with the model that HANDRAIL_MODEL names."""
    if not (name := os.environ.get("HANDRAIL_MODEL")):
        return Translation(outcome="needs_model")
    # The import is slow, and summarising does not need it.
    from langchain.chat_models import init_chat_model

    options: dict[str, Any] = {"timeout": MODEL_SECONDS, "max_retries": 0}
    if name.startswith("openai:"):
        # Some names would switch to the Responses API, which compatible servers lack.
        options["use_responses_api"] = False
    options |= json.loads(os.environ.get("HANDRAIL_MODEL_OPTIONS", "").strip() or "{}")
    options = {name: value for name, value in options.items() if value is not None}
    task = f"Translate the user's text into {language}. Reply with the translation and no more."
    answer = init_chat_model(name, **options).invoke([("system", task), ("user", text)])
    if not (translation := answer.text.strip()):
        raise ValueError("The model returned no text.")
    return Translation(outcome="ok", translation=translation)


if __name__ == "__main__":
    server.run()
