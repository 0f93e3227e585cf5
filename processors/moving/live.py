"""A log in use, as the source of a move."""

import asyncio
import sqlite3
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from contextlib import aclosing, closing

import msgspec
import orjson

from turnlog.database import Sql
from turnlog.errors import Conflict, Misconfigured
from turnlog.events.commits.views import BriefingRequested
from turnlog.events.event import Event
from turnlog.log.base import Chunk, Reader
from turnlog.log.postgres.reader import PostgresReader
from turnlog.log.stretch import read_stretch
from turnlog.processors.moving.source import Progress
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.briefings.reads import read_broken
from turnlog.projections.digest import digest_in
from turnlog.projections.progress.checkpoints import read_checkpoints
from turnlog.projections.progress.unpurged import read_unpurged

_WITHDRAWN_AT_ONCE = 1000

_json = msgspec.json.Decoder(msgspec.Raw)


class LiveSource:
    """Someone must be folding the log: only the fold knows which bodies are to be erased."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.partitions = pipeline.log.partitions
        self.digest: str | None = None
        self.junk = 0
        self._pipeline = pipeline
        self._copied = dict.fromkeys(range(self.partitions), 0)

    async def events(self, progress: Progress) -> AsyncGenerator[list[Event], None]:
        """A body may be missing because of an erasure during the copy, and the copy must then hold that erasure too.

        So the bulk is followed by a short second round, which ends where one snapshot of the projections does.
        """
        log, db = self._pipeline.log, self._pipeline.db
        with closing(_Erased()) as erased:
            await self._note_unpurged(erased)
            async with log.reader() as reader:
                async for events in self._copy(reader, await _folded(db), erased, progress):
                    yield events
                await self._note_unpurged(erased)
                progress("Taking the source's digest", None)
                async with db.snapshot() as snapshot:
                    await snapshot.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                    ends = await _folded(snapshot)
                    self.digest, _ = await digest_in(snapshot)
                    # Postgres erases in place and at once, so its log too is read as of the snapshot.
                    last = PostgresReader(snapshot, self.partitions) if log.kind == "postgres" else reader
                    async for events in self._copy(last, ends, erased, lambda step, done: None):
                        yield events

    async def check_copy(self, digest: str) -> None:
        log = self._pipeline.log
        async with log.reader() as reader, aclosing(read_stretch(reader, self._copied, await log.ends())) as chunks:
            async for chunk in chunks:
                if chunk.events:
                    raise Conflict(
                        "The source was written to during the move, so the target lacks events. Stop its servers and "
                        "workers, and run this again with --restart. Only a move to a file may run beside them."
                    )
        if digest != self.digest:
            raise Misconfigured(
                f"The target's digest is {digest}, but the source's is {self.digest}. Check that nothing writes to "
                "the target, run `turnlog replay` on the source, and run this again with --restart."
            )

    async def _note_unpurged(self, erased: "_Erased") -> None:
        await self._pipeline.catch_up()
        await self._withdraw_briefings()
        async for keys in read_unpurged(self._pipeline.db):
            erased.add(keys)
        await self._pipeline.catch_up()  # past the tombstone of each body that was no longer listed

    async def _withdraw_briefings(self) -> None:
        """One that cites an erased memory is hidden at once, but keeps its text until a worker has come to it."""
        while broken := await read_broken(self._pipeline.db, _WITHDRAWN_AT_ONCE):
            commits = [
                BriefingRequested(
                    stream=one.stream,
                    store=one.store,
                    view=one.view,
                    group=one.group.for_commit(),
                    withdraws=one.revision,
                )
                for one in broken
            ]
            await asyncio.gather(*(self._pipeline.write(Event.of(commit)) for commit in commits))

    async def _copy(
        self, reader: Reader, ends: Mapping[int, int], erased: "_Erased", progress: Progress
    ) -> AsyncIterator[list[Event]]:
        total = max(sum(ends.values()), 1)
        if self._pipeline.log.kind == "kafka":
            from turnlog.processors.moving.kafka import read_tombstones  # slow to import, and unused on one machine

            async for keys, done in read_tombstones(self._pipeline.settings, self._copied, ends):
                erased.add(keys)
                progress("Looking for erasures", done / total)
        async for chunk in read_stretch(reader, self._copied, ends):
            self._copied[chunk.partition] = chunk.end
            yield self._cleaned(chunk, erased)
            progress("Copying", sum(self._copied.values()) / total)

    def _cleaned(self, chunk: Chunk, erased: "_Erased") -> list[Event]:
        self.junk += len(chunk.junk)
        gone = erased.among([key for event in chunk.events for key in event.bodies])
        return [
            Event(commit, {key: body for key, body in bodies.items() if key not in gone and self._is_json(body)})
            for _, commit, bodies in chunk.events
        ]

    def _is_json(self, body: bytes) -> bool:
        """Kafka holds any bytes that another producer sends, but Postgres and a file hold only JSON."""
        try:
            _json.decode(body.decode())
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            self.junk += 1
            return False
        return True


async def _folded(sql: Sql) -> dict[int, int]:
    return {partition: checkpoint.next_offset for partition, checkpoint in (await read_checkpoints(sql)).items()}


class _Erased:
    """The keys of erased bodies that the log may still hold. They spill to disk, as they can be any number."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE erased (key text PRIMARY KEY) WITHOUT ROWID")

    def add(self, keys: Iterable[str]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO erased VALUES (?)", zip(keys))

    def among(self, keys: list[str]) -> set[str]:
        query = "SELECT key FROM erased WHERE key IN (SELECT value FROM json_each(?))"
        return {key for (key,) in self._db.execute(query, [orjson.dumps(keys).decode()])}

    def close(self) -> None:
        self._db.close()
