"""The log as a Postgres table, for one machine."""

from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager

import msgspec

from turnlog.batching import Batcher
from turnlog.database import Database
from turnlog.events.event import Event
from turnlog.events.keys import new_id
from turnlog.log.base import QUEUE_BYTES, BodyAddress, Encoded
from turnlog.log.postgres.reader import PostgresReader
from turnlog.migrations import migrate

# Small enough that, under load, one batch is folded while the next is written.
_BATCH_BYTES = 2**20

_CREATE = """
WITH created AS (INSERT INTO turnlog_log.identity VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING partitions)
INSERT INTO turnlog_log.heads (partition) SELECT generate_series(0, partitions - 1) FROM created
"""

# One statement, so no lock waits on this process. The upsert takes the heads in the order given: no deadlock.
_APPEND = """
WITH heads AS (
    INSERT INTO turnlog_log.heads AS head SELECT * FROM unnest($1::int[], $2::bigint[])
    ON CONFLICT (partition) DO UPDATE SET next_offset = head.next_offset + excluded.next_offset
    RETURNING partition, next_offset
), written AS (
    INSERT INTO turnlog_log.events (partition, log_offset, commit, bodies)
    SELECT partition, next_offset - from_end, convert_from(commit, 'utf8'), convert_from(bodies, 'utf8')
    FROM unnest($3::int[], $4::int[], $5::bytea[], $6::bytea[]) AS new (partition, from_end, commit, bodies)
    JOIN heads USING (partition)
)
SELECT partition, next_offset FROM heads
"""

_ERASE = """
UPDATE turnlog_log.events AS event SET bodies = (
    SELECT coalesce(json_object_agg(key, value)::text, '{}') FROM json_each(event.bodies::json)
    WHERE key <> ALL (erased.keys)
)
FROM (
    SELECT partition, log_offset, array_agg(key) AS keys
    FROM unnest($1::int[], $2::bigint[], $3::text[]) AS body (partition, log_offset, key) GROUP BY 1, 2
) AS erased
WHERE (event.partition, event.log_offset) = (erased.partition, erased.log_offset)
"""


class PostgresLog:
    kind = "postgres"
    preamble = 0

    def __init__(self, db: Database, log_id: str, partitions: int) -> None:
        self.id = log_id
        self.partitions = partitions
        self._db = db
        self._readers: set[PostgresReader] = set()
        self._appends = Batcher(self._write, batch_weight=_BATCH_BYTES, queue_weight=QUEUE_BYTES)

    @classmethod
    async def open(cls, db: Database, partitions: int) -> "PostgresLog":
        """Create the log if it is missing; only then does `partitions` count."""
        await migrate(db, "turnlog_log", ["turnlog.log.postgres"])
        await db.execute(_CREATE, new_id(), partitions)
        (identity,) = await db.fetch("SELECT id, partitions FROM turnlog_log.identity")
        return cls(db, identity["id"], identity["partitions"])

    @staticmethod
    async def exists(db: Database) -> bool:
        return await db.fetchval("SELECT to_regclass($1)::text", db.qualify("turnlog_log.identity")) is not None

    def append(self, event: Event) -> Awaitable[int]:
        encoded = Encoded.of(event, self.partitions)
        return self._appends.submit(encoded, encoded.size)

    async def ends(self) -> dict[int, int]:
        heads = await self._db.fetch("SELECT partition, next_offset FROM turnlog_log.heads ORDER BY partition")
        return {partition: end for partition, end in heads}

    @asynccontextmanager
    async def reader(self) -> AsyncIterator[PostgresReader]:
        reader = PostgresReader(self._db, self.partitions)
        self._readers.add(reader)
        try:
            yield reader
        finally:
            self._readers.remove(reader)

    async def erase(self, bodies: Sequence[BodyAddress]) -> None:
        if bodies:
            await self._db.execute(_ERASE, *zip(*bodies, strict=True))

    async def keep_rolling(self) -> None:
        """Bodies are erased in place, at once."""

    async def close(self) -> None:
        await self._appends.close()

    async def _write(self, batch: list[Encoded]) -> list[int]:
        by_partition: dict[int, list[Encoded]] = {partition: [] for partition in sorted({e.partition for e in batch})}
        places = []
        for encoded in batch:
            places.append(len(alike := by_partition[encoded.partition]))
            alike.append(encoded)
        heads = await self._db.fetch(
            _APPEND,
            list(by_partition),
            [len(alike) for alike in by_partition.values()],
            [encoded.partition for encoded in batch],
            [len(by_partition[encoded.partition]) - place for encoded, place in zip(batch, places, strict=True)],
            [encoded.commit for encoded in batch],
            [_as_object(encoded.event.bodies) for encoded in batch],
        )
        starts = {partition: end - len(by_partition[partition]) for partition, end in heads}
        for reader in self._readers:
            for partition, alike in by_partition.items():
                reader.offer(starts[partition], alike)
        return [starts[encoded.partition] + place + 1 for encoded, place in zip(batch, places, strict=True)]


def _as_object(bodies: dict[str, bytes]) -> bytes:
    return msgspec.json.encode({key: msgspec.Raw(body) for key, body in bodies.items()})
