"""A LangGraph checkpointer that keeps each conversation's latest checkpoint beside its ledger.

LangGraph's own savers cannot do what the guarantees need: commit with the ledger in one
transaction, refuse a writer that lost its lock, and encrypt every byte.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    WRITES_IDX_MAP,
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from handrail.errors import InputError
from handrail.store.checkpoints import Checkpoints, Latest, Written
from handrail.store.record import Record
from handrail.store.store import Store

RECORD = "__handrail_record"
"""The key of `configurable` for a record that the caller holds locked, and will save."""
CONCEAL = "__handrail_conceal"
"""The key of `configurable` for a function that says what to store of a channel's value. It gets
the channel, the value, and the values that are stored already."""


def _address(thread: str, namespace: str, checkpoint: str) -> RunnableConfig:
    names = {"thread_id": thread, "checkpoint_ns": namespace, "checkpoint_id": checkpoint}
    return {"configurable": names}


def _thread(config: RunnableConfig) -> str:
    if (thread := config["configurable"].get("thread_id")) is None:
        raise InputError('Name the conversation, with {"configurable": {"thread_id": …}}.')
    return str(thread)


def _namespace(config: RunnableConfig) -> str:
    return config["configurable"].get("checkpoint_ns") or ""


class Checkpointer(BaseCheckpointSaver[int]):
    def __init__(self, store: Store) -> None:
        super().__init__(serde=JsonPlusSerializer(allowed_msgpack_modules=None))
        self._store = store

    @contextmanager
    def _changing(self, config: RunnableConfig) -> Iterator[Checkpoints]:
        with self._store.locked(_thread(config)) as record:
            kept = Checkpoints.unpack(record.checkpoint)
            yield kept
            record.checkpoint = kept.pack()
            record.save(datetime.now(UTC), may_be_abandoned=False)

    def _tuple(self, thread: str, kept: Checkpoints, namespace: str) -> CheckpointTuple | None:
        if (latest := kept.latest.get(namespace)) is None:
            return None
        checkpoint, metadata = self.serde.loads_typed(("msgpack", latest.pair))
        return CheckpointTuple(
            _address(thread, namespace, checkpoint["id"]),
            checkpoint,
            metadata,
            _address(thread, namespace, latest.parent) if latest.parent else None,
            [
                (write.task, write.channel, self.serde.loads_typed((write.kind, write.value)))
                for write in kept.writes
                if (write.namespace, write.checkpoint) == (namespace, checkpoint["id"])
            ],
        )

    def _concealer(self, config: RunnableConfig, kept: Checkpoints) -> Callable[[str, Any], Any]:
        if (conceal := config["configurable"].get(CONCEAL)) is None:
            return lambda channel, value: value
        saved = self._tuple(_thread(config), kept, _namespace(config))
        stored = saved.checkpoint["channel_values"] if saved else {}
        return lambda channel, value: conceal(channel, value, stored)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        names = config["configurable"]
        record: Record = names.get(RECORD) or self._store.read(_thread(config))
        kept = Checkpoints.unpack(record.checkpoint)
        found = self._tuple(record.conversation, kept, _namespace(config))
        wanted = names.get("checkpoint_id")
        return found if found and wanted in (None, found.checkpoint["id"]) else None

    def _matching(self, names: Mapping[str, Any]) -> Iterator[CheckpointTuple]:
        if "thread_id" in names:
            threads = [str(names["thread_id"])]
        else:
            threads = [each.conversation for each in self._store.select()]
        for thread in threads:
            kept = Checkpoints.unpack(self._store.read(thread).checkpoint)
            spaces = (each for each in kept.latest if names.get("checkpoint_ns") in (None, each))
            found = [saved for each in spaces if (saved := self._tuple(thread, kept, each))]
            for saved in sorted(found, key=lambda saved: saved.checkpoint["id"], reverse=True):
                if names.get("checkpoint_id") in (None, saved.checkpoint["id"]):
                    yield saved

    def list(
        self,
        config: RunnableConfig | None,
        *,
        filter: dict[str, Any] | None = None,
        before: RunnableConfig | None = None,
        limit: int | None = None,
    ) -> Iterator[CheckpointTuple]:
        bound = before["configurable"].get("checkpoint_id") if before else None
        found = (
            saved
            for saved in self._matching(config["configurable"] if config else {})
            if bound is None or saved.checkpoint["id"] < bound
            if all(saved.metadata.get(name) == value for name, value in (filter or {}).items())
        )
        return islice(found, limit)

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        names, namespace = config["configurable"], _namespace(config)

        def keep(kept: Checkpoints, stored: Checkpoint, parent: str | None) -> None:
            kept.latest[namespace] = Latest(self.serde.dumps_typed([stored, metadata])[1], parent)
            # Writes can arrive before the checkpoint that they follow. Ids sort by time.
            kept.writes = [
                write
                for write in kept.writes
                if write.namespace != namespace or write.checkpoint >= stored["id"]
            ]

        if record := names.get(RECORD):
            keep(kept := Checkpoints.unpack(record.checkpoint), checkpoint, None)
            record.checkpoint = kept.pack()
        else:
            with self._changing(config) as kept:
                conceal, stored = self._concealer(config, kept), checkpoint.copy()
                values = checkpoint["channel_values"].items()
                stored["channel_values"] = {name: conceal(name, value) for name, value in values}
                keep(kept, stored, names.get("checkpoint_id"))
        return _address(_thread(config), namespace, checkpoint["id"])

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        names = config["configurable"]
        if RECORD in names:
            return  # such a turn is finished from the ledger, and never resumed from a step
        step = (_namespace(config), names["checkpoint_id"], task_id)
        with self._changing(config) as kept:
            conceal, known = self._concealer(config, kept), {w[:4]: w for w in kept.writes}
            for index, (channel, value) in enumerate(writes):
                key = (*step, WRITES_IDX_MAP.get(channel, index))
                # An error or an interrupt replaces the task's last one. Other writes come once.
                if channel in WRITES_IDX_MAP or key not in known:
                    packed = self.serde.dumps_typed(conceal(channel, value))
                    known[key] = Written(*key, channel, *packed)
            kept.writes = [*known.values()]

    def delete_thread(self, thread_id: str) -> None:
        """The ledger stays, as it does beside any other checkpointer."""
        with self._store.locked(str(thread_id)) as record:
            if record.exists:
                record.checkpoint = Checkpoints().pack()
                record.status, record.state, record.due, record.unseen = "idle", None, None, None
                # An unknown write is the ledger's, and still needs a person.
                record.inbox = record.inbox if record.unknown_writes else None
                record.save(datetime.now(UTC))

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self, config: RunnableConfig | None, **named: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for saved in await asyncio.to_thread(lambda: [*self.list(config, **named)]):
            yield saved

    async def aput(self, *arguments: Any, **named: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *arguments, **named)

    async def aput_writes(self, *arguments: Any, **named: Any) -> None:
        await asyncio.to_thread(self.put_writes, *arguments, **named)

    async def adelete_thread(self, thread_id: str) -> None:
        await asyncio.to_thread(self.delete_thread, thread_id)
