"""Reads a log between two sets of offsets."""

from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing

from turnlog.errors import Misconfigured
from turnlog.log.base import Chunk, Log, Reader


async def read_stretch(
    reader: Reader, starts: Mapping[int, int], ends: Mapping[int, int] | None
) -> AsyncGenerator[Chunk, None]:
    """Without `ends`, go on for ever."""
    unfinished = {partition: start for partition, start in starts.items() if ends is None or start < ends[partition]}
    while unfinished:
        await reader.seek(unfinished)
        reading = len(unfinished)
        while len(unfinished) == reading:
            for chunk in await reader.read(0.5):
                unfinished[chunk.partition] = chunk.end
                if ends is not None and chunk.end >= ends[chunk.partition]:
                    del unfinished[chunk.partition]
                    chunk = _cut(chunk, ends[chunk.partition])
                yield chunk
                if chunk.halted:
                    raise Misconfigured(f"Partition {chunk.partition}, offset {chunk.end}: {chunk.halted}.")


async def is_empty(log: Log) -> bool:
    """Kafka's offsets do not tell: even a new topic holds a record that names it."""
    ends = await log.ends()
    async with log.reader() as reader, aclosing(read_stretch(reader, dict.fromkeys(ends, 0), ends)) as chunks:
        async for chunk in chunks:
            if chunk.events or chunk.junk:
                return False
    return True


def _cut(chunk: Chunk, end: int) -> Chunk:
    events = [event for event in chunk.events if event.offset < end]
    return Chunk(chunk.partition, chunk.start, end, events, [junk for junk in chunk.junk if junk[0] < end])
