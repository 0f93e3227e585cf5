"""Rebuilds all projections from the log, beside the live ones, and switches over at once."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress

from turnlog.database import Database
from turnlog.errors import Conflict, Misconfigured, Unavailable
from turnlog.log.base import Log, Reader
from turnlog.processors.fold import fold
from turnlog.projections import switch
from turnlog.projections.catalog import create_tables, projections
from turnlog.projections.progress.checkpoints import attach, read_checkpoints

Progress = Callable[[int, int], None]

_LANES = 4
_SWITCH_ATTEMPTS = 20
# Under Postgres's deadlock timeout, so that it is the switch that gives way to a reader.
_SWITCH_SETUP = "SET LOCAL lock_timeout = '500ms'"


async def replay(live: Database, log: Log, progress: Progress = lambda done, total: None) -> None:
    """`progress` is told how many log records are done, of how many. An interrupted replay changes nothing."""
    async with live.transaction("SET LOCAL idle_in_transaction_session_timeout = 0") as lock:
        if not await switch.try_lock_rebuild(lock):
            raise Conflict("Another replay is running.")
        if await switch.has_table(live, "checkpoints"):
            await attach(live, log)  # a wrong --kafka must not swap the projections for those of an empty log
        try:
            await switch.discard_rebuild(live)
            async with log.reader() as reader:
                await _Rebuild(live, log, reader, progress).run()
        finally:
            await switch.discard_rebuild(live)


class _Rebuild:
    def __init__(self, live: Database, log: Log, reader: Reader, progress: Progress) -> None:
        self._live, self._log, self._reader, self._progress = live, log, reader, progress
        self._db = switch.rebuild_of(live)
        self._cursors = dict.fromkeys(range(log.partitions), 0)

    async def run(self) -> None:
        await create_tables(self._db)
        await attach(self._db, self._log)
        await self._reader.seek(self._cursors)
        await self._fold_to(await self._log.ends())
        for projection in projections():
            if projection.carry:
                with suppress(Unavailable):  # the live tables may be gone, and a cache can be made again
                    await projection.carry(self._db, self._live.projections)
        await switch.analyze(self._db)
        for _ in range(_SWITCH_ATTEMPTS - 1):
            with suppress(Unavailable):
                return await self._switch()
            self._cursors = {p: c.next_offset for p, c in (await read_checkpoints(self._db)).items()}
            await self._reader.seek(self._cursors)
        return await self._switch()

    async def _switch(self) -> None:
        await self._fold_to(await self._log.ends())
        async with self._live.transaction(_SWITCH_SETUP) as tx:
            if await switch.has_table(tx, "checkpoints"):
                await switch.stop_folds(tx)
                await self._fold_to({p: c.next_offset for p, c in (await read_checkpoints(tx)).items()})
            await switch.take_over(tx, self._live)

    async def _fold_to(self, ends: Mapping[int, int]) -> None:
        """Partitions are folded in lanes, so that this process works on one while Postgres works on another."""
        lanes: dict[int, asyncio.Task[object]] = {}
        try:
            while any(self._cursors[partition] < end for partition, end in ends.items()):
                by_lane = defaultdict(list)
                for chunk in await self._reader.read(0.5):
                    if chunk.halted:
                        raise Misconfigured(f"Partition {chunk.partition}, offset {chunk.end}: {chunk.halted}.")
                    self._cursors[chunk.partition] = chunk.end
                    by_lane[chunk.partition % _LANES].append(chunk)
                for lane, chunks in by_lane.items():
                    if lane in lanes:
                        await lanes[lane]
                    lanes[lane] = asyncio.create_task(fold(self._db, chunks))
                self._progress(sum(min(self._cursors[p], end) for p, end in ends.items()), sum(ends.values()))
            for folding in lanes.values():
                await folding
        finally:
            for folding in lanes.values():
                folding.cancel()
            await asyncio.gather(*lanes.values(), return_exceptions=True)
