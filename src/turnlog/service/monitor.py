"""Watches the folds' progress. A worker can be alive and still fold nothing, so only the checkpoints are believed."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Mapping
from datetime import UTC, datetime

from turnlog.database.outages import TableMissing
from turnlog.errors import TurnlogError
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress.checkpoints import Checkpoint, read_checkpoints
from turnlog.wire.status import PartitionStatus, Sample

logger = logging.getLogger(__name__)

_SAMPLE_SECONDS = 1.0
_SAMPLES_KEPT = 900


class Monitor:
    """Once started it looks every second, so that a health check, which needs no key, costs no query."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.history: deque[Sample] = deque(maxlen=_SAMPLES_KEPT)
        self._pipeline = pipeline
        self._patience = pipeline.settings.stall_seconds
        # For each partition that lags: its checkpoint, and when it was first seen to lag there.
        self._waiting: dict[int, tuple[int, float]] = {}
        self._fault: str | None = None
        self._watching: asyncio.Task[None] | None = None

    def start(self) -> None:
        if self._watching is None:
            self._watching = asyncio.create_task(self._watch())
            self._pipeline.exits.push_async_callback(self._stop, self._watching)

    def fault(self) -> str | None:
        """Why this process is not ready, in words that anyone may read."""
        if self._fault is None and not self._pipeline.ready.is_set():
            return "The projections are catching up with the log."
        return self._fault

    def observe(self, checkpoints: Mapping[int, Checkpoint], ends: Mapping[int, int]) -> list[PartitionStatus]:
        now, partitions = time.monotonic(), []
        for partition, (offset, _, halted) in checkpoints.items():
            lag = max(ends[partition] - offset, 0)
            stood_at, since = self._waiting.pop(partition, (offset, now))
            since = since if lag and stood_at == offset else now
            if lag:
                self._waiting[partition] = (offset, since)
            partitions.append(PartitionStatus(partition, lag, offset, now - since >= self._patience, halted))
        return partitions

    async def _watch(self) -> None:
        while True:
            fault = await self._sample()
            if fault and fault != self._fault:
                logger.warning("Not ready: %s", fault)
            elif self._fault and not fault:
                logger.info("Ready again.")
            self._fault = fault
            await asyncio.sleep(min(_SAMPLE_SECONDS, self._patience))

    async def _sample(self) -> str | None:
        asked = "Postgres"
        try:
            async with asyncio.timeout(max(self._patience, _SAMPLE_SECONDS)):
                checkpoints = await read_checkpoints(self._pipeline.db)
                asked = "The log"
                partitions = self.observe(checkpoints, await self._pipeline.ends())
        except TableMissing:
            return "A table is missing. `turnlog replay` rebuilds the projections."
        except (TurnlogError, TimeoutError):  # the error itself may name hosts and users
            return f"{asked} does not answer."
        except Exception:
            logger.exception("Progress cannot be read.")
            return "Progress cannot be read."
        self.history.append(
            Sample(datetime.now(UTC), sum(p.folded for p in partitions), sum(p.lag for p in partitions))
        )
        if halted := [p.partition for p in partitions if p.halted]:
            return f"Partitions {halted} have halted. `turnlog status` says why."
        if stalled := [p.partition for p in partitions if p.stalled]:
            return f"Partitions {stalled} have stalled: nothing folded for {self._patience:g} s. Check the workers."
        return None

    @staticmethod
    async def _stop(watching: asyncio.Task[None]) -> None:
        watching.cancel()
        await asyncio.wait([watching])
