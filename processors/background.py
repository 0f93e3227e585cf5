"""Runs slow work off the fold: claim what is due, do it, and retry it within bounds."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from turnlog.discovery import modules_in
from turnlog.errors import Overloaded, Unavailable
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.vigil import Vigil
from turnlog.projections.work import claims

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25


class WorkFailed(Exception):
    """A job could not do its work. The message is stored and shown, so it must hold no chat text."""


@dataclass(frozen=True)
class Job:
    """`due` selects the work as `key` (text) and `ready_at`. `run` gets up to `batch` keys at a time.

    Work counts as due from the moment it is selected, and is started from `ready_at` on.
    """

    kind: str
    due: str
    run: Callable[[list[str]], Awaitable[None]]
    batch: int = 1
    concurrency: int = 1
    # Work that has a time bound does not give way to requests.
    urgent: bool = False
    # What `status` shows of the job's model, by name. A report with an `error` marks the model as unusable.
    report: Callable[[], Awaitable[dict[str, Any]]] | None = None


def all_jobs(pipeline: Pipeline) -> list[Job]:
    """Each module in `jobs` has a function `jobs`. It must be cheap: reporting the status calls it too."""
    return [job for module in modules_in("turnlog.processors.jobs") for job in module.jobs(pipeline)]


async def run_jobs(pipeline: Pipeline) -> None:
    async with asyncio.TaskGroup() as tasks:
        for job in pipeline.part(all_jobs):
            looking = asyncio.Lock()
            for _ in range(job.concurrency):
                tasks.create_task(_work_on(pipeline, job, looking))


async def _work_on(pipeline: Pipeline, job: Job, looking: asyncio.Lock) -> None:
    while True:
        try:
            async with looking:  # of a job's idle runners, one polls
                claimed = await _next_claims(pipeline, job)
            # What has failed before runs alone, so that one bad key cannot fail its neighbours for good.
            groups = [[key for key, attempts in claimed.items() if not attempts]]
            groups += [[key] for key, attempts in claimed.items() if attempts]
            for keys in filter(None, groups):
                await _attempt(pipeline, job, keys)
        except Unavailable:
            await asyncio.sleep(1)  # the follower reports outages


async def _next_claims(pipeline: Pipeline, job: Job) -> dict[str, int]:
    while True:
        if not job.urgent:
            await pipeline.pace.give_way()
        await pipeline.part(Vigil).wait()
        if claimed := await claims.claim(pipeline.db, job.kind, job.due, job.batch):
            return claimed
        await asyncio.sleep(_POLL_SECONDS)


async def _attempt(pipeline: Pipeline, job: Job, keys: list[str]) -> None:
    renewing = asyncio.create_task(_keep_claims(pipeline, job, keys))
    try:
        await job.run(keys)
    except (Unavailable, Overloaded):
        await asyncio.sleep(1)  # not the work's fault, so not counted against it
    except asyncio.CancelledError:
        with suppress(Unavailable, TimeoutError):
            async with asyncio.timeout(1):
                await claims.release(pipeline.db, job.kind, keys)
        raise
    except Exception as error:  # noqa: BLE001 - one key's failure must not stop the others
        renewing.cancel()
        cause = _describe(error)
        logger.warning("The %s job failed for %d keys: %s", job.kind, len(keys), cause)
        return await claims.fail(pipeline.db, job.kind, keys, cause, pipeline.settings.retry_seconds)
    finally:
        renewing.cancel()
    return await claims.release(pipeline.db, job.kind, keys)


async def _keep_claims(pipeline: Pipeline, job: Job, keys: list[str]) -> None:
    while True:
        await asyncio.sleep(claims.LEASE_SECONDS / 3)
        with suppress(Unavailable):
            await claims.renew(pipeline.db, job.kind, keys)


def _describe(error: Exception) -> str:
    if isinstance(error, WorkFailed):
        return str(error)
    # Any other message might quote a turn.
    frames = traceback.extract_tb(error.__traceback__)
    frame = next((frame for frame in reversed(frames) if "site-packages" not in frame.filename), frames[-1])
    return f"{type(error).__name__} in {frame.name} ({frame.filename.rpartition('/')[2]}:{frame.lineno})"
