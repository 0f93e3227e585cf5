"""Decides which partitions a Kafka worker folds: its share of the group's, and any that nobody is folding."""

import asyncio
import logging
import time
from contextlib import suppress

from turnlog.errors import Unavailable
from turnlog.processors.faust_app import stay_in_group
from turnlog.processors.follower import Follower
from turnlog.processors.outages import OutageWarning
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress.checkpoints import read_checkpoints

logger = logging.getLogger(__name__)

_LOOK_SECONDS = 0.5
# Under a write's deadline, so that a worker's death fails no request.
_STALL_SECONDS = 1.5
_COVER_SECONDS = 10
# A process that ends sooner never upsets the group.
_JOIN_AFTER_SECONDS = 1


class Sharing:
    """Until the group has answered, which takes seconds after a crash, the worker folds every partition."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._follower = Follower(pipeline)
        self._share = self._all = frozenset(range(pipeline.log.partitions))
        self._covered_until: dict[int, float] = {}

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._stay_in_group())
            tasks.create_task(self._cover_for_others())
            await self._follower.run()

    async def _stay_in_group(self) -> None:
        warning = OutageWarning(logger, "This worker will join its group again")
        while True:
            await asyncio.sleep(_JOIN_AFTER_SECONDS)
            try:
                await stay_in_group(self._pipeline.settings, len(self._all), self._assign)
            except Unavailable as outage:
                warning.give(outage)

    def _assign(self, share: frozenset[int]) -> None:
        logger.info("This worker folds partitions %s.", sorted(share))
        self._follower.partitions = self._share = share
        self._covered_until.clear()

    async def _cover_for_others(self) -> None:
        """The group knows who is alive, not who makes progress: a member may be cut off from Postgres, or stuck."""
        lagging: dict[int, tuple[int, float]] = {}
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            before, lagging = lagging, {}
            with suppress(Unavailable):
                lagging = await self._find_lagging(before)
            now = time.monotonic()
            for partition, (_, since) in lagging.items():
                if now - since >= _STALL_SECONDS:
                    logger.warning("Partition %d has stalled, so this worker folds it for now.", partition)
                    self._covered_until[partition] = now + _COVER_SECONDS
            self._covered_until = {partition: until for partition, until in self._covered_until.items() if until > now}
            self._follower.partitions = self._share.union(self._covered_until)

    async def _find_lagging(self, before: dict[int, tuple[int, float]]) -> dict[int, tuple[int, float]]:
        """Of the others' partitions, those that lag: their checkpoints, and since when they have stood there."""
        if not (others := self._all.difference(self._follower.partitions)):
            return {}
        ends, checkpoints = await self._pipeline.log.ends(), await read_checkpoints(self._pipeline.db)
        now, lagging = time.monotonic(), {}
        for partition, (offset, _, halted) in checkpoints.items():
            if partition in others and offset < ends[partition] and not halted:
                stood_at, since = before.get(partition, (offset, now))
                lagging[partition] = (offset, since if stood_at == offset else now)
        return lagging
