"""Follows the Postgres log. It polls, because LISTEN does not pass through a pooler in transaction mode."""

import time
from collections.abc import Mapping

import msgspec

from turnlog.database import Sql
from turnlog.log.base import Chunk, Encoded
from turnlog.log.offers import Offers

_READ_BYTES = 8 * 2**20
_READ_EVENTS = 4000
_QUICKEST_POLL, _SLOWEST_POLL = 0.001, 0.05

_READ = """
SELECT partition, log_offset, convert_to(commit, 'utf8'), convert_to(bodies, 'utf8')
FROM unnest($1::int[], $2::bigint[]) AS cursor (partition, next_offset), LATERAL (
    SELECT log_offset, commit, bodies,
        sum(octet_length(bodies)) OVER (ORDER BY log_offset ROWS UNBOUNDED PRECEDING) - octet_length(bodies) AS before
    FROM turnlog_log.events
    WHERE partition = cursor.partition AND log_offset >= next_offset AND log_offset < next_offset + $3
) AS event
WHERE before < $4
ORDER BY partition, log_offset
"""

_bodies = msgspec.json.Decoder(dict[str, msgspec.Raw])


class PostgresReader:
    def __init__(self, db: Sql, partitions: int) -> None:
        self._db = db
        self._partitions = partitions
        self._cursors: dict[int, int] = {}
        self._offers = Offers()
        self._not_offered: set[int] = set()
        self._pause = _QUICKEST_POLL
        self._poll_at = 0.0

    async def seek(self, offsets: Mapping[int, int]) -> None:
        self._cursors = dict(offsets)
        self._offers.take()
        self._poll_at = 0.0

    def offer(self, start: int, batch: list[Encoded]) -> None:
        """Take one partition's events that this process has just written."""
        partition, ends = batch[0].partition, range(start + 1, start + 1 + len(batch))
        if partition in self._cursors and not self._offers.add(self._cursors[partition], start, batch, ends):
            self._not_offered.add(partition)

    async def read(self, wait: float) -> list[Chunk]:
        deadline = time.monotonic() + wait
        while True:
            polled = await self._poll() if self._not_offered or time.monotonic() >= self._poll_at else {}
            chunks = polled | {
                p: c for p, c in self._offers.take().items() if p not in polled or c.end >= polled[p].end
            }
            for partition, chunk in chunks.items():
                self._cursors[partition] = chunk.end
                if chunk.halted:
                    del self._cursors[partition]
            if chunks or time.monotonic() >= deadline:
                return list(chunks.values())
            await self._offers.wait(max(min(self._poll_at, deadline) - time.monotonic(), _QUICKEST_POLL))

    async def _poll(self) -> dict[int, Chunk]:
        self._pause = min(self._pause * 2, _SLOWEST_POLL)
        self._poll_at = time.monotonic() + self._pause
        cursors = {partition: at for partition, at in self._cursors.items() if partition not in self._offers.chunks}
        self._not_offered &= self._offers.chunks.keys()
        if not cursors:
            return {}
        share = len(cursors)
        rows = await self._db.fetch(
            _READ, list(cursors), list(cursors.values()), _READ_EVENTS // share + 1, _READ_BYTES // share
        )
        chunks: dict[int, Chunk] = {}
        for partition, offset, commit, bodies in rows:
            if partition not in chunks:
                chunks[partition] = Chunk(partition, self._cursors[partition], self._cursors[partition])
            chunk = chunks[partition]
            if chunk.halted:
                continue
            try:
                chunk.add(
                    offset, commit, {k: bytes(raw) for k, raw in _bodies.decode(bodies).items()}, self._partitions
                )
            except (msgspec.DecodeError, RecursionError):
                chunk.junk.append((offset, "the bodies are not a JSON object"))
                chunk.end = offset + 1
        offered = self._offers.chunks
        if any(p not in offered or chunk.end > offered[p].end for p, chunk in chunks.items()):
            self._pause, self._poll_at = _QUICKEST_POLL / 2, 0.0  # others are writing, or there is a backlog
        return chunks
