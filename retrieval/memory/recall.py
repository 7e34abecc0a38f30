"""Finds what a user said before, by meaning and by date."""

import re
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from langchain_core.embeddings import Embeddings

from retrieval import chroma
from retrieval.embedder import Embedder
from retrieval.encoder import default_encoder
from retrieval.errors import RetrievalError
from retrieval.link import ChromaServer
from retrieval.memory.embedded import EmbeddedStorage
from retrieval.memory.notes import Erasure, Note, Recollection, Storage, digest, from_metadata, read
from retrieval.memory.periods import Period, find_period
from retrieval.memory.server import ServerStorage
from retrieval.words import encodable, terms

if TYPE_CHECKING:
    from chromadb import Collection

MAX_NOTE_CHARACTERS = 2000
_CANDIDATES = 20
# Relevance is a cosine, plus up to this much for the share of the topic's words that a note has.
_WORD_WEIGHT = 0.2
_RELEVANT = 0.4
_RELEVANT_IN_PERIOD = 0.3
_RELEVANT_OUTSIDE_PERIOD = 0.5
# These say that the past is meant, and nothing about the subject.
_RECALLING = re.compile(
    r"\b(?:say|said|saying|tell|told|(?:mention|ask|talk|discuss|remind)(?:ed|ing)?|speak|spoke"
    r"|chat|conversation|remember|recall|earlier|previous(?:ly)?|last time)\b",
    re.IGNORECASE,
)
_FILLER = frozenset(terms("again before thing last yes no"))


class Memory:
    """One agent's memory. Safe to share between threads and between processes."""

    def __init__(
        self,
        home: Path,
        agent: str,
        *,
        chroma_url: ChromaServer | str | None = None,
        embeddings: Embeddings | str | None = None,
    ) -> None:
        self._embedder = Embedder(embeddings)
        self._storage: Storage = (
            ServerStorage(chroma_url, digest(agent), self._embedder)
            if chroma_url
            else EmbeddedStorage(Path(home).resolve() / "memory" / digest(agent), self._embedder)
        )

    def remember(self, user: str, conversation: str, text: str, at: datetime) -> None:
        """Keeps a text that is free of secrets. One with no subject, such as "ok", is dropped."""
        text = encodable(text[:MAX_NOTE_CHARACTERS]).replace("\x00", "").strip()
        note = Note(_owner(user), encodable(conversation), _aware(at).timestamp(), text)
        if _topic(text):
            with chroma.failures(self._storage.place):
                self._storage.add(note)

    def recall(
        self, user: str, query: str, *, now: datetime, exclude: str | None = None, k: int = 3
    ) -> list[Recollection]:
        """The relevant notes of this user outside the conversation `exclude`, best first."""
        query, now = encodable(query[:MAX_NOTE_CHARACTERS]), _aware(now)
        exclude = exclude and encodable(exclude)
        owner = _owner(user)
        conditions: list[dict[str, Any]] = [{"owner": owner}]
        if exclude is not None:
            conditions.append({"conversation": {"$ne": exclude}})
        period = find_period(query, now)
        promise = partial(_promise, _topic(period.rest if period else query), period)
        with (
            chroma.failures(self._storage.place),
            self._storage.open(owner, exclude, promise) as notes,
        ):
            found = self._find(notes, conditions, query, period) if notes else []
        distinct: dict[str, Recollection] = {}
        for score, note in sorted(found, key=lambda pair: (-round(pair[0], 3), -pair[1].at)):
            at = datetime.fromtimestamp(note.at, now.tzinfo)
            distinct.setdefault(note.text, Recollection(note.text, at, note.conversation, score))
        return list(distinct.values())[: max(k, 0)]

    def forget(
        self,
        *,
        user: str | None = None,
        conversation: str | None = None,
        before: datetime | None = None,
    ) -> None:
        """Erases the notes that meet all the given conditions."""
        if user is None and conversation is None and before is None:
            raise RetrievalError("Say what to forget: a user, a conversation or a time.")
        erasure = Erasure(
            owner=None if user is None else _owner(user),
            conversation=conversation and encodable(conversation),
            before=_aware(before).timestamp() if before else None,
        )
        with chroma.failures(self._storage.place):
            self._storage.erase(erasure)

    def close(self) -> None:
        self._storage.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _find(
        self,
        notes: "Collection",
        conditions: list[dict[str, Any]],
        query: str,
        period: Period | None,
    ) -> list[tuple[float, Note]]:
        subject = period.rest if period else query
        dated = [*conditions, *(_within(period) if period else ())]
        if not _topic(subject):
            return _latest(notes, dated) if _RECALLING.search(subject) else []
        if period is None:
            return self._about(subject, notes, conditions, _RELEVANT)
        # The date may be that of the event, and not of the telling.
        return self._about(subject, notes, dated, _RELEVANT_IN_PERIOD) or self._about(
            subject, notes, conditions, _RELEVANT_OUTSIDE_PERIOD
        )

    def _about(
        self, subject: str, notes: "Collection", conditions: list[dict[str, Any]], least: float
    ) -> list[tuple[float, Note]]:
        found = notes.query(
            self._embedder.queries([subject]),
            n_results=_CANDIDATES,
            where=chroma.all_of(conditions),
            include=["metadatas", "distances"],
        )
        near = [from_metadata(metadata) for metadata in (found["metadatas"] or [[]])[0]]
        cosines = [1 - distance for distance in (found["distances"] or [[]])[0]]
        if near and not self._embedder.embedded:
            # Each model has a scale of its own, and the thresholds are on the embedded one's.
            vectors = default_encoder().encode([subject, *(note.text for note in near)])
            cosines = (vectors[1:] @ vectors[0]).tolist()
        topic = _topic(subject)
        scores = [
            cosine + _WORD_WEIGHT * len(topic & _topic(note.text)) / len(topic)
            for cosine, note in zip(cosines, near, strict=True)
        ]
        return [(min(s, 1.0), note) for s, note in zip(scores, near, strict=True) if s >= least]


def _latest(notes: "Collection", conditions: list[dict[str, Any]]) -> list[tuple[float, Note]]:
    """For "what did I tell you last week?": the notes of the latest conversation that say most."""
    batches = read(notes, where=chroma.all_of(conditions), include=["metadatas"])
    found = (from_metadata(each) for batch in batches for each in batch["metadatas"])
    said = sorted(found, key=lambda note: note.at)
    return [
        (_RELEVANT + min(len(_topic(note.text)), 10) / 100, note)
        for note in said
        if note.conversation == said[-1].conversation
    ]


def _promise(topic: set[str], period: Period | None, note: Note) -> float:
    """How likely a note is to be the one, judged without embedding it."""
    is_within = period and period.start.timestamp() <= note.at < period.end.timestamp()
    return len(topic & _topic(note.text)) + (0.5 if is_within else 0)


def _within(period: Period) -> list[dict[str, Any]]:
    return [{"at": {"$gte": period.start.timestamp()}}, {"at": {"$lt": period.end.timestamp()}}]


def _topic(text: str) -> set[str]:
    return set(terms(_RECALLING.sub(" ", text))) - _FILLER


def _owner(user: str) -> str:
    if not user:
        raise RetrievalError("Long-term memory needs a user's id, and this one is empty.")
    return digest(user)


def _aware(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
