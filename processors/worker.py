"""All that a worker does."""

import asyncio
import logging
import time
from contextlib import suppress

from turnlog.errors import Unavailable
from turnlog.processors.background import run_jobs
from turnlog.processors.custom.supervisor import run_custom_projections
from turnlog.processors.follower import Follower
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress.frozen import end_frozen_folds
from turnlog.projections.switch import discard_abandoned_rebuild
from turnlog.projections.work import claims

logger = logging.getLogger(__name__)

_TIDY_SECONDS = 5


async def run_worker(pipeline: Pipeline) -> None:
    """Runs until cancelled, or until an error that waiting would not mend."""
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(run_jobs(pipeline))
        tasks.create_task(_tidy(pipeline))
        tasks.create_task(run_custom_projections(pipeline.settings))
        await _follow(pipeline)  # not as a task, which a stray cancellation could end unnoticed


async def _follow(pipeline: Pipeline) -> None:
    if pipeline.log.kind == "postgres":
        return await Follower(pipeline).run()
    from turnlog.processors.sharing import Sharing  # Faust is slow to import, and unused on one machine

    return await Sharing(pipeline).run()


async def _tidy(pipeline: Pipeline) -> None:
    roll_every, roll_at = pipeline.settings.kafka_erase_seconds / 4, 0.0
    while True:
        await asyncio.sleep(min(_TIDY_SECONDS, roll_every))
        with suppress(Unavailable):
            if await end_frozen_folds(pipeline.db):
                logger.warning("Another worker has frozen in the middle of a fold. Its connection was ended.")
            if time.monotonic() >= roll_at:
                await pipeline.log.keep_rolling()
                await claims.forget_abandoned(pipeline.db)
                roll_at = time.monotonic() + roll_every
            await discard_abandoned_rebuild(pipeline.db)
