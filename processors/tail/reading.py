"""Reads the log as far as the folds have come. They never wait for a reader, and know of none."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import NamedTuple

from turnlog.errors import Invalid, Unavailable
from turnlog.events.commits.sessions import TurnsWritten
from turnlog.log.base import Chunk, Logged, Reader
from turnlog.log.stretch import read_stretch
from turnlog.processors.outages import OutageWarning
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.tail.changes import read_changes
from turnlog.processors.tail.cursor import Cursor
from turnlog.processors.vigil import Vigil
from turnlog.projections.progress.checkpoints import read_checkpoints
from turnlog.wire.tail import Change

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RETRY_SECONDS = 1.0
_PATIENCE_SECONDS = 3.0
_BATCH_CHANGES = 1000


class Batch(NamedTuple):
    """`position` is past the changes, and past whatever else was read with them. `read_at` is a monotonic time."""

    changes: list[Change]
    position: str
    read_at: float


async def caught_up(pipeline: Pipeline) -> None:
    """Projections that are behind may hold erased text."""
    vigil = pipeline.part(Vigil)
    try:
        await asyncio.wait_for(vigil.wait(), _PATIENCE_SECONDS)
    except TimeoutError:
        logger.warning("Waiting for the projections to catch up with the log. Is a worker running?")
        await vigil.wait()


class Tail:
    """The changes of the store whose hash is `store`, or of all stores. `cursor` is past the last batch."""

    def __init__(self, pipeline: Pipeline, position: str | None, store: str | None = None) -> None:
        self.cursor = Cursor.at(pipeline.log, position)
        self._pipeline, self._store = pipeline, store
        self._halted: set[int] = set()
        self._reading: tuple[int, list[Logged]] = (0, [])

    async def batches(self, *, follow: bool) -> AsyncGenerator[Batch, None]:
        """With `follow`, wait for more for ever, through outages too. Else end where the folds are now."""
        if any(self.cursor.offsets[p] > end for p, end in (await self._pipeline.log.ends()).items()):
            raise Invalid("The position is past the end of the log.")
        warning = OutageWarning(logger, "The tail waits")
        while True:
            try:
                async with self._pipeline.log.reader() as reader:
                    while True:
                        async with aclosing(self._round(reader)) as batches:
                            async for batch in batches:
                                yield batch
                        if not follow:
                            return
                        warning.clear()
                        await asyncio.sleep(_POLL_SECONDS)
            except Unavailable as outage:
                if not follow:
                    raise
                warning.give(outage)
                await asyncio.sleep(_RETRY_SECONDS)

    async def refreshed(self, changes: list[Change]) -> list[Change]:
        """Changes from the end of the last batch, without the text that has been erased since it was read."""
        partition, events = self._reading
        again = [change for made in await self._changes(partition, events) for change in made]
        for old, new in zip(changes, again[-len(changes) :], strict=True):
            new.position = old.position
        return again[-len(changes) :]

    async def _round(self, reader: Reader) -> AsyncGenerator[Batch, None]:
        async with aclosing(read_stretch(reader, self.cursor.offsets, await self._decided())) as chunks:
            async for chunk in chunks:
                for events, end in self._portions(chunk):
                    yield await self._batch(chunk.partition, events, end)

    async def _decided(self) -> dict[int, int]:
        await caught_up(self._pipeline)
        checkpoints = await read_checkpoints(self._pipeline.db)
        for partition, checkpoint in checkpoints.items():
            if checkpoint.halted and partition not in self._halted:
                logger.warning("Partition %d has halted, and its changes with it: %s.", partition, checkpoint.halted)
                self._halted.add(partition)
        return {p: checkpoints[p].next_offset if p in checkpoints else 0 for p in self.cursor.offsets}

    def _portions(self, chunk: Chunk) -> Iterator[tuple[list[Logged], int]]:
        events: list[Logged] = []
        room = _BATCH_CHANGES
        for event in chunk.events:
            if self._store in (None, event.commit.store):
                events.append(event)
                room -= len(event.commit.turns) if isinstance(event.commit, TurnsWritten) else 1
                if room <= 0:
                    yield events, event.offset + 1
                    events, room = [], _BATCH_CHANGES
        yield events, chunk.end

    async def _changes(self, partition: int, events: list[Logged]) -> list[list[Change]]:
        await caught_up(self._pipeline)
        return await read_changes(self._pipeline.db, partition, events)

    async def _batch(self, partition: int, events: list[Logged], end: int) -> Batch:
        made = await self._changes(partition, events) if events else []
        cursor, read_at = self.cursor, time.monotonic()
        batch: list[Change] = []
        self._reading = (partition, events)
        for event, changes in zip(events, made, strict=True):
            passed = cursor.taken.get(partition, 0) if event.offset == cursor.offsets[partition] else 0
            for count, change in enumerate(changes[passed:], passed + 1):
                cursor.move(partition, *((event.offset + 1, 0) if count == len(changes) else (event.offset, count)))
                change.position = str(cursor)
                batch.append(change)
        cursor.move(partition, end)
        return Batch(batch, str(cursor), read_at)
