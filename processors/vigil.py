"""Notices that Postgres was restored, or failed over to a replica that lagged, and holds reads until it has caught up.

Projections that have gone back in time lack acknowledged turns and hold erased ones. This process may never have seen
the lost part, so a restarted server or a replaced table is reason enough to compare them with the log.
"""

import asyncio
import logging
import time

from turnlog import limits
from turnlog.errors import CATCHING_UP, Unavailable
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress.checkpoints import Checkpoint, read_checkpoints, read_incarnation

logger = logging.getLogger(__name__)

# A restore that breaks no connection can go unnoticed for this long. Any other is noticed before the next reply.
TRUST_SECONDS = 0.25
_RETRY_SECONDS = 0.25


class Vigil:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._db = pipeline, pipeline.db
        self._trusted_until, self._trusted_connections = 0.0, 0
        self._looking = asyncio.Lock()
        self._renewal: asyncio.Task[None] | None = None
        pipeline.exits.push_async_callback(self._close)

    async def readable(self) -> int:
        """Wait, briefly, until the projections may be read. A read holds if this returns the same before and after."""
        if not (self._is_trusted() and self._pipeline.ready.is_set()):
            try:
                async with asyncio.timeout(limits.WRITE_SECONDS):
                    await self.wait()
            except TimeoutError:
                if self._pipeline.ready.is_set():
                    raise Unavailable("Postgres does not answer. Check that it is running, and its load.") from None
                raise Unavailable(CATCHING_UP) from None
        return self._pipeline.holds

    async def wait(self) -> None:
        arrived, connections = time.monotonic(), self._db.connections.made
        while self._trusted_until <= arrived or self._trusted_connections < connections:
            if self._renewal is None or self._renewal.done():
                self._renewal = asyncio.create_task(self._renew())
                self._renewal.add_done_callback(lambda task: task.cancelled() or task.exception())  # all may give up
            await asyncio.shield(self._renewal)
        await self._pipeline.ready.wait()

    async def look(self) -> dict[int, Checkpoint]:
        """The checkpoints as Postgres has them."""
        pipeline = self._pipeline
        async with self._looking:
            began, connections = time.monotonic(), self._db.connections.made
            known = dict(pipeline.watermark.checkpoints)
            stored, incarnation = await read_checkpoints(self._db), await read_incarnation(self._db)
            is_behind = not stored or any(stored[p].next_offset < seen.next_offset for p, seen in known.items())
            if is_behind:
                logger.warning("The projections have gone back in time. Reads wait until they have caught up.")
            if is_behind or incarnation != pipeline.incarnation:
                await pipeline.hold_reads()
                stored = await read_checkpoints(self._db)
            pipeline.watermark.advance(stored)
            self._trusted_until, self._trusted_connections = began + TRUST_SECONDS, connections
            return stored

    def _is_trusted(self) -> bool:
        return time.monotonic() < self._trusted_until and self._trusted_connections == self._db.connections.made

    async def _renew(self) -> None:
        while True:
            try:
                await self.look()
                return
            except Unavailable:
                # A hold that was cut short must be finished here: a server that is not ready gets no more requests.
                if self._pipeline.incarnation is not None:
                    raise
                await asyncio.sleep(_RETRY_SECONDS)

    async def _close(self) -> None:
        if self._renewal:
            self._renewal.cancel()
            await asyncio.wait([self._renewal])
