"""Follows the Postgres log. It polls, because LISTEN does not pass through a pooler in transaction mode."""

import asyncio
import time
from collections.abc import Mapping

import msgspec

from turnlog.database import Sql
from turnlog.log.base import Chunk, Encoded, Logged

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
        self._offered: dict[int, Chunk] = {}
        self._offered_bytes = 0
        self._woken = asyncio.Event()
        self._pause = _QUICKEST_POLL
        self._poll_at = 0.0

    async def seek(self, offsets: Mapping[int, int]) -> None:
        self._cursors = dict(offsets)
        self._offered, self._offered_bytes, self._poll_at = {}, 0, 0.0

    def offer(self, batch: list[Encoded], offsets: list[int]) -> None:
        """Take events that this process just wrote. If they are the next to be read, that saves reading them back."""
        for encoded, offset in zip(batch, offsets, strict=True):
            partition = encoded.partition
            chunk = self._offered.get(partition)
            if offset == (chunk.end if chunk else self._cursors.get(partition)) and self._offered_bytes < _READ_BYTES:
                chunk = chunk or self._offered.setdefault(partition, Chunk(partition, offset, offset))
                chunk.events.append(Logged(offset, encoded.event.commit, encoded.event.bodies))
                chunk.end += 1
                self._offered_bytes += encoded.size
            elif partition in self._cursors:
                self._poll_at = 0.0
        self._woken.set()

    async def read(self, wait: float) -> list[Chunk]:
        deadline = time.monotonic() + wait
        while True:
            self._woken.clear()
            polled = await self._poll() if time.monotonic() >= self._poll_at else {}
            chunks = polled | {p: c for p, c in self._offered.items() if p not in polled or c.end >= polled[p].end}
            self._offered, self._offered_bytes = {}, 0
            for partition, chunk in chunks.items():
                self._cursors[partition] = chunk.end
                if chunk.halted:
                    del self._cursors[partition]
            if chunks or time.monotonic() >= deadline:
                return list(chunks.values())
            alarm = asyncio.get_running_loop().call_later(
                max(min(self._poll_at, deadline) - time.monotonic(), _QUICKEST_POLL), self._woken.set
            )
            await self._woken.wait()
            alarm.cancel()

    async def _poll(self) -> dict[int, Chunk]:
        self._pause = min(self._pause * 2, _SLOWEST_POLL)
        self._poll_at = time.monotonic() + self._pause
        share = max(len(self._cursors), 1)
        rows = await self._db.fetch(
            _READ, list(self._cursors), list(self._cursors.values()), _READ_EVENTS // share + 1, _READ_BYTES // share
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
        if any(p not in self._offered or chunk.end > self._offered[p].end for p, chunk in chunks.items()):
            self._pause, self._poll_at = _QUICKEST_POLL / 2, 0.0  # others are writing, or there is a backlog
        return chunks
