"""Lets concurrent callers share one round trip."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

from turnlog.errors import Overloaded

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Hands `flush` whatever has queued up while the last flush ran, so a lone caller never waits for company.

    `flush` returns one result an item. A batch weighs at most `batch_weight` (or is one item), and past
    `queue_weight` callers are refused, which bounds memory.
    """

    def __init__(
        self,
        flush: Callable[[list[Item]], Awaitable[Sequence[Result]]],
        *,
        batch_weight: int,
        queue_weight: int,
        flights: int = 1,
    ) -> None:
        self._flush = flush
        self._batch_weight = batch_weight
        self._room = queue_weight
        self._idle_flights = flights
        self._queue: deque[tuple[Item, int, asyncio.Future[Result]]] = deque()
        self._tasks: set[asyncio.Task[None]] = set()

    def submit(self, item: Item, weight: int = 1) -> asyncio.Future[Result]:
        if weight > self._room:
            raise Overloaded("Too many requests are waiting. Try again shortly.")
        self._room -= weight
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._queue.append((item, weight, result))
        if self._idle_flights:
            self._idle_flights -= 1
            task = asyncio.create_task(self._drain())
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        return result

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        for _, _, result in self._queue:
            result.cancel()

    async def _drain(self) -> None:
        try:
            while self._queue:
                if batch := self._take():
                    await self._fly(batch)
        finally:
            self._idle_flights += 1

    def _take(self) -> list[tuple[Item, asyncio.Future[Result]]]:
        batch: list[tuple[Item, asyncio.Future[Result]]] = []
        room = self._batch_weight
        while self._queue and (not batch or self._queue[0][1] <= room):
            item, weight, result = self._queue.popleft()
            self._room += weight
            if not result.cancelled():
                room -= weight
                batch.append((item, result))
        return batch

    async def _fly(self, batch: list[tuple[Item, asyncio.Future[Result]]]) -> None:
        try:
            values = await self._flush([item for item, _ in batch])
            for (_, result), value in zip(batch, values, strict=True):
                if not result.done():
                    result.set_result(value)
        except Exception as error:  # noqa: BLE001 - it is the callers' error
            for _, result in batch:
                if not result.done():
                    result.set_exception(error)
        except asyncio.CancelledError:
            for _, result in batch:
                result.cancel()
            raise
