"""A LangGraph checkpointer that keeps each conversation's latest checkpoint beside its ledger.

LangGraph's own savers cannot do what the guarantees need: commit with the ledger in one
transaction, refuse a writer that lost its lock, and encrypt every byte.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer

from handrail.store.port import ConflictError
from handrail.store.record import Record
from handrail.store.store import Store

RECORD = "__handrail_record"
"""The key of `configurable` for a record that the caller holds locked, and will save."""


def _address(thread: str, checkpoint: Checkpoint) -> RunnableConfig:
    names = {"thread_id": thread, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}
    return {"configurable": names}


class Checkpointer(BaseCheckpointSaver[int]):
    def __init__(self, store: Store) -> None:
        super().__init__(serde=JsonPlusSerializer(allowed_msgpack_modules=None))
        self._store = store

    def _record(self, config: RunnableConfig) -> Record:
        names = config["configurable"]
        return names.get(RECORD) or self._store.read(str(names["thread_id"]))

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        record = self._record(config)
        if record.checkpoint is None:
            return None
        checkpoint, metadata = self.serde.loads_typed(("msgpack", record.checkpoint))
        if config["configurable"].get("checkpoint_id") not in (None, checkpoint["id"]):
            return None
        return CheckpointTuple(
            _address(record.conversation, checkpoint), checkpoint, metadata, pending_writes=[]
        )

    def list(self, config: RunnableConfig | None, **_: Any) -> Iterator[CheckpointTuple]:
        if config and (latest := self.get_tuple(config)):
            yield latest

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        _, packed = self.serde.dumps_typed([checkpoint, metadata])
        while True:
            record = self._record(config)
            record.checkpoint = packed
            # Under `graph.invoke` this runs beside the next node, which may add to the ledger.
            with suppress(ConflictError):
                if RECORD not in config["configurable"]:
                    record.save(datetime.now(UTC))
                return _address(record.conversation, checkpoint)

    def put_writes(
        self,
        config: RunnableConfig,
        writes: Sequence[tuple[str, Any]],
        task_id: str,
        task_path: str = "",
    ) -> None:
        """Not kept: it is the ledger that stops a finished tool call from running again."""

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await asyncio.to_thread(self.get_tuple, config)

    async def alist(
        self, config: RunnableConfig | None, **_: Any
    ) -> AsyncIterator[CheckpointTuple]:
        if config and (latest := await self.aget_tuple(config)):
            yield latest

    async def aput(self, *arguments: Any, **named: Any) -> RunnableConfig:
        return await asyncio.to_thread(self.put, *arguments, **named)

    async def aput_writes(self, *arguments: Any, **named: Any) -> None:
        self.put_writes(*arguments, **named)
