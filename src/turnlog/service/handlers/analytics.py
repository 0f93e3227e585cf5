"""The stats operation."""

import asyncio
from datetime import UTC, datetime

from turnlog.errors import Invalid
from turnlog.events.event import YEARS, zoned
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.analytics.figures import read_stats
from turnlog.service.registry import handles
from turnlog.wire.analytics import AnalyticsOperations, GetStats, Stats

_EARLIEST, _LATEST = datetime(YEARS.start, 1, 1, tzinfo=UTC), datetime(YEARS.stop, 1, 1, tzinfo=UTC)


@handles(AnalyticsOperations.stats)
async def stats(pipeline: Pipeline, store: Store, request: GetStats) -> Stats:
    since, until = _bound(request.since or _EARLIEST), _bound(request.until or _LATEST)
    if since > until:
        raise Invalid("`since` is after `until`.")
    async with pipeline.part(_scans):
        return await read_stats(pipeline.db, store.id, since, until, request.by)


def _scans(pipeline: Pipeline) -> asyncio.Semaphore:
    """Each may read every turn, so a dashboard must not get to take the connections that the folds need."""
    return asyncio.Semaphore(2)


def _bound(moment: datetime) -> datetime:
    return min(max(zoned(moment), _EARLIEST), _LATEST)
