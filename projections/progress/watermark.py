"""Lets a process wait until the folds have passed an offset, whichever process runs them."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Mapping

from turnlog.database import Database
from turnlog.errors import Unavailable
from turnlog.projections.progress.checkpoints import Checkpoint, read_checkpoints

_QUICKEST_POLL, _SLOWEST_POLL = 0.001, 0.05


class Watermark:
    """Folds in this process report here. For the others it polls, and only while someone waits."""

    def __init__(self, db: Database) -> None:
        self.checkpoints: dict[int, Checkpoint] = defaultdict(Checkpoint)
        self.folded_here: Collection[int] = ()
        self._db = db
        self._waiters: dict[int, list[tuple[int, asyncio.Future[None]]]] = {}
        self._poller: asyncio.Task[None] | None = None
        self._pause = _QUICKEST_POLL

    def advance(self, checkpoints: Mapping[int, Checkpoint]) -> None:
        for partition, checkpoint in checkpoints.items():
            if checkpoint.next_offset >= self.checkpoints[partition].next_offset:
                self.checkpoints[partition] = checkpoint
                self._wake(partition, checkpoint)

    async def reach(self, partition: int, offset: int) -> None:
        """Return once every event below `offset` is folded."""
        if self.checkpoints[partition].next_offset >= offset:
            return
        reached = asyncio.get_running_loop().create_future()
        self._waiters.setdefault(partition, []).append((offset, reached))
        self._pause = _QUICKEST_POLL
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        await reached

    async def reach_all(self, offsets: Mapping[int, int]) -> None:
        for partition, offset in offsets.items():
            await self.reach(partition, offset)

    async def close(self) -> None:
        if self._poller:
            self._poller.cancel()
            await asyncio.wait([self._poller])

    def _wake(self, partition: int, checkpoint: Checkpoint) -> None:
        for offset, reached in self._waiters.pop(partition, ()):
            if reached.done():
                continue
            if offset <= checkpoint.next_offset:
                reached.set_result(None)
            elif checkpoint.halted:
                reached.set_exception(Unavailable(f"Partition {partition} has halted: {checkpoint.halted}."))
            else:
                self._waiters.setdefault(partition, []).append((offset, reached))

    async def _poll(self) -> None:
        while self._waiters:
            all_here = all(partition in self.folded_here for partition in self._waiters)
            await asyncio.sleep(_SLOWEST_POLL if all_here else self._pause)
            self._pause = min(self._pause * 1.25, _SLOWEST_POLL)
            try:
                if self._waiters:
                    self.advance(await read_checkpoints(self._db))
            except Unavailable:
                self._pause = _SLOWEST_POLL
            for partition in list(self._waiters):
                self._wake(partition, self.checkpoints[partition])  # also forgets those who gave up
