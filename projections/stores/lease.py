"""A value that every request needs, read from Postgres at most twice a second."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from turnlog.errors import Unavailable

Value = TypeVar("Value")

LEASE_SECONDS = 0.5
_PATIENCE_SECONDS = 1.0


async def outlast_leases() -> None:
    """Whoever changes a leased value waits here before answering, so that no process still goes by the old one."""
    await asyncio.sleep(LEASE_SECONDS + 0.01)


class Lease(Generic[Value]):
    """While Postgres does not answer, the last value stands and `confirmed` is false: Kafka still takes writes."""

    def __init__(
        self, value: Value, renew: Callable[[Value], Awaitable[Value]], read_at: float = -LEASE_SECONDS
    ) -> None:
        self.confirmed = False
        self._value = value
        self._renew = renew
        self._until = read_at + LEASE_SECONDS
        self._asked_at = read_at
        self._renewal: asyncio.Task[None] | None = None

    async def get(self) -> Value:
        arrived = time.monotonic()
        while self._until <= arrived:
            if self._renewal is None or self._renewal.done():
                self._asked_at = time.monotonic()
                self._renewal = asyncio.create_task(self._ask())
            renewal = self._renewal
            # It runs on when the wait ends, so a slow Postgres delays a change but cannot hold it off.
            await asyncio.wait([renewal], timeout=max(self._asked_at + _PATIENCE_SECONDS - time.monotonic(), 0))
            if not renewal.done():
                self.confirmed = False
                break
            renewal.result()
        return self._value

    async def _ask(self) -> None:
        try:
            self._value, self.confirmed = await self._renew(self._value), True
        except Unavailable:
            self.confirmed = False
        self._until = self._asked_at + LEASE_SECONDS
