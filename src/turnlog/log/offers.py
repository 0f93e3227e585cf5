"""Events that this process has just written. If they are the next to be read, that saves reading them back."""

import asyncio
from collections.abc import Sequence

from turnlog.log.base import Chunk, Encoded, Logged

_MOST_BYTES = 16 * 2**20


class Offers:
    def __init__(self) -> None:
        self.chunks: dict[int, Chunk] = {}
        self._bytes = 0
        self._woken = asyncio.Event()

    def add(self, cursor: int, start: int, batch: Sequence[Encoded], ends: Sequence[int]) -> bool:
        """Keep one partition's events, written from `start` on, unless something unread lies before them."""
        self._woken.set()
        partition = batch[0].partition
        chunk = self.chunks.get(partition) or Chunk(partition, cursor, cursor)
        if start != chunk.end or self._bytes >= _MOST_BYTES:
            return False
        for encoded, end in zip(batch, ends, strict=True):
            chunk.events.append(Logged(end - 1, encoded.event.commit, encoded.event.bodies))
            self._bytes += encoded.size
        chunk.end = ends[-1]
        self.chunks[partition] = chunk
        return True

    def take(self) -> dict[int, Chunk]:
        chunks, self.chunks, self._bytes = self.chunks, {}, 0
        return chunks

    async def wait(self, seconds: float) -> None:
        """Until the next `add`, or for this long."""
        self._woken.clear()
        alarm = asyncio.get_running_loop().call_later(seconds, self._woken.set)
        await self._woken.wait()
        alarm.cancel()
