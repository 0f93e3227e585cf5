"""Keeps the projections up with the log."""

import asyncio
import logging
from collections.abc import Collection
from contextlib import nullcontext

from turnlog.errors import Unavailable
from turnlog.events.commits.sessions import TurnsAppended
from turnlog.log.base import Chunk, Reader
from turnlog.processors.fold import fold
from turnlog.processors.outages import OutageWarning
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.vigil import Vigil
from turnlog.projections.progress.checkpoints import StaleCheckpoint

logger = logging.getLogger(__name__)

_IDLE_SECONDS = 0.5
_RETRY_SECONDS = 0.5


class Follower:
    """Folds `partitions`, which may be changed while it runs.

    Two followers of one partition waste effort but do no harm: the checkpoint lets one of them through.
    """

    def __init__(self, pipeline: Pipeline) -> None:
        self.partitions: Collection[int] = frozenset(range(pipeline.log.partitions))
        self._pipeline = pipeline
        self._cursors: dict[int, int] = {}

    async def run(self) -> None:
        """Outages are waited out. Any other error ends it."""
        warning = OutageWarning(logger, "Folding waits")
        while True:
            try:
                async with self._pipeline.log.reader() as reader:
                    self._cursors = {}
                    while True:
                        await self._step(reader)
                        warning.clear()
            except Unavailable as outage:
                warning.give(outage)
                await asyncio.sleep(_RETRY_SECONDS)
            finally:
                self._pipeline.watermark.folded_here = ()

    async def _step(self, reader: Reader) -> None:
        if self._cursors.keys() != self.partitions:
            await self._resume(reader)
        if not self._cursors:
            return await asyncio.sleep(_IDLE_SECONDS)
        chunks = await reader.read(_IDLE_SECONDS)
        if not chunks:
            return await self._resume(reader)  # the tables may have been swapped or restored meanwhile
        try:
            with self._pipeline.pace if _adds_turns(chunks) else nullcontext():
                moved = await fold(self._pipeline.db, chunks)
        except StaleCheckpoint:
            self._cursors = {}
            return None
        self._pipeline.watermark.advance(moved)
        for chunk in chunks:
            self._cursors[chunk.partition] = chunk.end
            if chunk.halted:
                logger.error("Partition %d has halted at offset %d: %s.", chunk.partition, chunk.end, chunk.halted)
        return None

    async def _resume(self, reader: Reader) -> None:
        """Go on from the checkpoints in Postgres, which alone say what has been folded."""
        stored = await self._pipeline.part(Vigil).look()
        cursors = {partition: stored[partition].next_offset for partition in self.partitions}
        if cursors != self._cursors:
            await reader.seek(cursors)
        self._pipeline.watermark.folded_here = self._cursors = cursors


def _adds_turns(chunks: list[Chunk]) -> bool:
    """Someone waits for those. The other events are mostly the background's own."""
    return any(type(event.commit) is TurnsAppended for chunk in chunks for event in chunk.events)
