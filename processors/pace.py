"""Lets background work lag a burst of requests, without letting a lasting load starve it."""

import asyncio
import time

BURST_SECONDS = 30
# How much of each second background work may take while requests keep the process busy.
_SHARE_IN_A_BURST, _SHARE_AFTERWARDS = 0.02, 0.5
_BUSY_SHARE = 0.8
_WINDOW_SECONDS = 0.05
# A pause in the load must be this long for what follows to be a new burst.
_CALM_SECONDS = 2


class Pace:
    """`with pace:` marks work that someone waits for. The process is busy while there nearly always is some."""

    def __init__(self) -> None:
        self._under_way = 0
        self._occupied_since = self._occupied_seconds = 0.0
        self._window_start = time.monotonic()
        self._is_busy = False
        self._burst_start = self._last_busy = -float("inf")

    def __enter__(self) -> None:
        if not self._under_way:
            self._occupied_since = time.monotonic()
        self._under_way += 1

    def __exit__(self, *error: object) -> None:
        self._under_way -= 1
        if not self._under_way:
            self._occupied_seconds += time.monotonic() - self._occupied_since

    async def give_way(self) -> None:
        """Background work calls this between steps of a few milliseconds, and never inside a transaction."""
        await asyncio.sleep(0)
        now = time.monotonic()
        while now % 1 > self._share(now):
            await asyncio.sleep(min(_WINDOW_SECONDS, 1 - now % 1))
            now = time.monotonic()

    def _share(self, now: float) -> float:
        if now - self._window_start >= _WINDOW_SECONDS:
            self._close_window(now)
        if not self._is_busy:
            return 1.0
        return _SHARE_IN_A_BURST if now - self._burst_start < BURST_SECONDS else _SHARE_AFTERWARDS

    def _close_window(self, now: float) -> None:
        occupied = self._occupied_seconds + (now - self._occupied_since if self._under_way else 0)
        self._is_busy = occupied > _BUSY_SHARE * (now - self._window_start)
        if self._is_busy:
            if self._window_start - self._last_busy > _CALM_SECONDS:
                self._burst_start = now
            self._last_busy = now
        self._window_start = self._occupied_since = now
        self._occupied_seconds = 0.0
