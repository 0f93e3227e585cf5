"""The clean stream one change at a time, with a position that may be kept under a name."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress

from turnlog.errors import Unavailable
from turnlog.log.position import write_position
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.tail.reading import Tail, caught_up
from turnlog.projections.work.consumers import Bookmark
from turnlog.wire import codec
from turnlog.wire.base import Id
from turnlog.wire.tail import Change

START, NOW = "start", "now"

# How old a text may be when it is handed over. An older one is looked up again, as it may have been erased.
_FRESH_SECONDS = 1.0


async def consume(
    pipeline: Pipeline,
    store_id: str | None,
    after: str | None,
    name: str | None,
    follow: bool,
    flush: Callable[[], object] = lambda: None,
) -> AsyncGenerator[Change, None]:
    """A change counts as handled once the next is asked for. `flush` is called before a position is kept."""
    store = None if store_id is None else await _key_of(pipeline, store_id)
    bookmark = None if name is None else Bookmark(pipeline.db, codec.checked(name, Id), store)
    kept = await bookmark.read() if bookmark else None
    if after == NOW:
        after = write_position(pipeline.log, await pipeline.log.ends())
        if bookmark:
            await bookmark.save(after)  # else a crash before the first change would send it back
    tail = Tail(pipeline, None if after == START else after or kept, store)
    handled = str(tail.cursor)

    async def keep() -> None:
        flush()
        if bookmark:
            try:
                await bookmark.save(handled)
            except Unavailable:
                if not follow:
                    raise

    try:
        async with aclosing(tail.batches(follow=follow)) as batches:
            async for batch in batches:
                waiting, read_at = deque(batch.changes), batch.read_at
                while waiting:
                    if time.monotonic() - read_at > _FRESH_SECONDS:
                        await keep()
                        waiting, read_at = deque(await _refreshed(tail, list(waiting), follow)), time.monotonic()
                    change = waiting.popleft()
                    position = change.position
                    yield change
                    handled = position
                handled = batch.position
                await keep()
    except (GeneratorExit, asyncio.CancelledError):
        with suppress(Unavailable):  # a generator that is dropped may be closed after the connections
            await keep()
        raise
    await keep()


async def _key_of(pipeline: Pipeline, store_id: str) -> str:
    await caught_up(pipeline)
    return (await pipeline.stores.get(store_id)).key


async def _refreshed(tail: Tail, changes: list[Change], follow: bool) -> list[Change]:
    while follow:
        with suppress(Unavailable):
            return await tail.refreshed(changes)
        await asyncio.sleep(1)
    return await tail.refreshed(changes)
