"""A process's hold on the log and the projections: write an event, and learn what the fold made of it."""

import asyncio
import functools
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from turnlog.batching import Batcher
from turnlog.database import Database
from turnlog.errors import Invalid, Unavailable
from turnlog.events.event import Event
from turnlog.events.keys import partition_of
from turnlog.events.store import DEFAULT_STORE
from turnlog.log.base import Log
from turnlog.log.postgres import PostgresLog
from turnlog.processors.moving.mark import refuse_unfinished_move
from turnlog.processors.pace import Pace
from turnlog.projections.base import APPLIED, Outcome
from turnlog.projections.catalog import create_tables
from turnlog.projections.progress import checkpoints, ledger
from turnlog.projections.progress.watermark import Watermark
from turnlog.projections.stores.directory import StoreDirectory
from turnlog.resources import Resources
from turnlog.settings import Settings

Offsets = dict[int, int]


@asynccontextmanager
async def connected(settings: Settings) -> AsyncIterator[tuple[Database, Log]]:
    if settings.postgres is None:
        raise Invalid("`postgres` is required.")
    async with AsyncExitStack() as exits:
        db = await Database.connect(settings.postgres, settings.schema, settings.postgres_connections)
        exits.push_async_callback(db.close)
        log: Log
        if settings.kafka:
            from turnlog.log.kafka import KafkaLog  # slow to import, and unused on one machine

            log = await KafkaLog.open(settings)
        else:
            log = await PostgresLog.open(db, settings.partitions)
        exits.push_async_callback(log.close)
        yield db, log


class Pipeline(Resources):
    """`ready` is set while the projections may be read: not before they have caught up with the log as it was found."""

    def __init__(self, settings: Settings, db: Database, log: Log, exits: AsyncExitStack) -> None:
        super().__init__(settings, db, exits)
        self.log = log
        self.watermark = Watermark(db)
        self.stores = StoreDirectory(db)
        self.ready = asyncio.Event()
        self.holds = 0
        self.incarnation: str | None = None  # of the database, as of the last hold; None until that is complete
        self.pace = Pace()
        self._catching_up: asyncio.Task[None] | None = None
        self._outcomes = Batcher(functools.partial(ledger.read_outcomes, db), batch_weight=1000, queue_weight=10**6)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator["Pipeline"]:
        async with connected(settings) as (db, log), AsyncExitStack() as exits:
            await refuse_unfinished_move(settings, db)
            await create_tables(db)
            pipeline = cls(settings, db, log, exits)
            exits.push_async_callback(pipeline._close)
            await pipeline.hold_reads()
            await pipeline.stores.get(DEFAULT_STORE)
            yield pipeline

    async def publish(self, event: Event) -> Offsets:
        """Returns once the event is durable."""
        return {partition_of(event.commit.stream, self.log.partitions): await self.log.append(event)}

    async def write(self, event: Event) -> tuple[Offsets, Outcome]:
        """Returns once the event is folded. It has no deadline of its own."""
        partition = partition_of(event.commit.stream, self.log.partitions)
        folded_before = self.watermark.checkpoints[partition].next_offset
        offset = await self.log.append(event)
        if offset <= folded_before:  # the log was restored from a backup, so the watermark is from another history
            self.watermark.checkpoints.pop(partition, None)
            self.incarnation, folded_before = "", 0
        await self.watermark.reach(partition, offset)
        folded = self.watermark.checkpoints[partition]
        if folded.last_outcome < folded_before and offset <= folded.next_offset:
            return {partition: offset}, APPLIED
        return {partition: offset}, await self._outcomes.submit(event.commit.id)

    async def ends(self) -> Offsets:
        """How far the folds have to come. A log without events asks nothing of them."""
        ends = await self.log.ends()
        return ends if ends[0] > self.log.preamble else ends | {0: 0}

    async def catch_up(self, stream: str | None = None) -> None:
        """Wait until all that is in the log now, or in one stream's partition, has been folded."""
        ends = await self.log.ends()
        for partition in [partition_of(stream, self.log.partitions)] if stream else ends:
            await self.watermark.reach(partition, ends[partition])

    async def hold_reads(self) -> None:
        """Projections that are new or restored lack acknowledged turns, and may hold erased ones."""
        self.ready.clear()
        self.holds += 1
        self.incarnation = None
        if self._catching_up:
            self._catching_up.cancel()
        incarnation = await checkpoints.read_incarnation(self.db)
        await checkpoints.attach(self.db, self.log)
        ends = await self.ends()
        self.watermark.checkpoints.clear()
        self.watermark.advance(await checkpoints.read_checkpoints(self.db))
        self.incarnation = incarnation
        self._catching_up = asyncio.create_task(self._allow_reads_at(ends))

    async def _allow_reads_at(self, ends: Offsets) -> None:
        for partition, end in ends.items():
            with suppress(Unavailable):  # a halted partition must not take the others with it
                await self.watermark.reach(partition, end)
        self.ready.set()

    async def _close(self) -> None:
        if self._catching_up:
            self._catching_up.cancel()
        await self._outcomes.close()
        await self.watermark.close()
