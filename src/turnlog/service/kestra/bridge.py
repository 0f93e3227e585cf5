"""The bridge's loop: finds the memory IDs that changed on either side, and rides out outages."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from turnlog.database import Database
from turnlog.errors import Overloaded, Unavailable
from turnlog.events.event import now
from turnlog.events.keys import hashed, store_key
from turnlog.processors.vigil import Vigil
from turnlog.producers.kestra.table import Table
from turnlog.service.kestra.sync import Sync
from turnlog.service.supervision import alongside
from turnlog.service.turnlog import Turnlog

logger = logging.getLogger(__name__)

_AT_ONCE = 8
_ROUND = 200
_POLL_SECONDS = 0.1
_RETRY_SECONDS = 1.0


class KestraBridge:
    def __init__(self, turnlog: Turnlog, table: Table, store_tools: bool) -> None:
        self.table = table
        self._pipeline = turnlog.pipeline
        self._store = store_key(turnlog.store_id)
        self._sync = Sync(turnlog, table, store_tools)
        self._changed_streams: set[str] = set()

    @classmethod
    @asynccontextmanager
    async def open(
        cls, turnlog: Turnlog, table: str, *, postgres: str | None = None, store_tools: bool = True
    ) -> AsyncIterator["KestraBridge"]:
        """From here on Kestra's saves are captured, whether or not the bridge runs. `postgres` is Kestra's database."""
        settings = turnlog.pipeline.settings
        await turnlog.pipeline.stores.get(turnlog.store_id)
        # A pool of its own even on Turnlog's database: its transactions wait for folds, which need connections too.
        db = await Database.connect(postgres or settings.postgres or "", settings.schema, _AT_ONCE + 1)
        try:
            bridge = cls(turnlog, await Table.open(db, table), store_tools)
            await bridge._attach()
            yield bridge
        finally:
            await db.close()

    async def run(self) -> None:
        while True:
            try:
                await self._keep_in_step()
            except (Unavailable, Overloaded) as error:
                logger.warning("The bridge is waiting: %s", error.detail)
                await asyncio.sleep(_RETRY_SECONDS)

    async def detach(self) -> None:
        """Leave the table to Kestra, with every row up to date."""
        await self._pipeline.catch_up()
        for memory_id in await self.table.followed():
            await self._sync(memory_id)
        await self._drain()
        await self.table.detach()
        await self._drain()

    async def _drain(self) -> None:
        while due := await self.table.due(now(), _ROUND):
            for memory_id in due:
                await self._sync(memory_id)

    async def _attach(self) -> None:
        if await self.table.attach(hashed(self._pipeline.log.id, self._store)):
            logger.info("Capturing saves to %s, and taking over the rows that it has.", self.table.name)

    async def _keep_in_step(self) -> None:
        await self._pipeline.part(Vigil).wait()
        ends = await self._pipeline.log.ends()
        await self._pipeline.watermark.reach_all(ends)
        async with alongside(self._watch_log(ends)):
            stale = set(await self.table.followed())  # any session may have changed while the bridge was away
            while True:
                await self._attach()  # a table that is dropped and made again has lost its triggers
                if self._changed_streams:
                    streams, self._changed_streams = self._changed_streams, set()
                    stale.update(await self.table.followed(streams))
                due = {stale.pop() for _ in range(min(len(stale), _ROUND))} | set(await self.table.due(now(), _ROUND))
                await (self._sync_all(due) if due else asyncio.sleep(_POLL_SECONDS))

    async def _sync_all(self, memory_ids: set[str]) -> None:
        async def work() -> None:
            while memory_ids:
                await self._sync(memory_ids.pop())

        async with asyncio.TaskGroup() as tasks:  # `alongside` unwraps its errors
            for _ in range(_AT_ONCE):
                tasks.create_task(work())

    async def _watch_log(self, start: dict[int, int]) -> None:
        async with self._pipeline.log.reader() as reader:
            await reader.seek(start)
            while True:
                for chunk in await reader.read(wait=1):
                    await self._pipeline.watermark.reach(chunk.partition, chunk.end)
                    commits = (event.commit for event in chunk.events)
                    self._changed_streams.update(commit.stream for commit in commits if commit.store == self._store)
