"""The operations that say how the pipeline is doing."""

from typing import Any

from turnlog.events.store import Store
from turnlog.log.position import write_position
from turnlog.processors.background import all_jobs
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress import ledger
from turnlog.projections.progress.checkpoints import read_checkpoints
from turnlog.projections.work import claims
from turnlog.service.monitor import Monitor
from turnlog.service.registry import handles
from turnlog.wire.base import NoArguments
from turnlog.wire.status import (
    DeadLetter,
    FailedWork,
    Failures,
    Feature,
    Progress,
    Retried,
    Status,
    StatusOperations,
    StoreHealth,
    WorkStatus,
)

_FAILURES_LISTED = 200


@handles(StatusOperations.status, while_behind=True)
async def status(pipeline: Pipeline, store: Store, request: NoArguments) -> Status:
    jobs = pipeline.part(all_jobs)
    # One snapshot, and the log's ends after it: work that moves from one stage to the next is seen in one of them.
    async with pipeline.db.snapshot() as sql:
        checkpoints = await read_checkpoints(sql)
        work = {job.kind: WorkStatus(*await claims.count(sql, job.kind, job.due)) for job in jobs}
        dead_letters = await ledger.count_dead_letters(sql)
    ends = await pipeline.ends()
    partitions = pipeline.part(Monitor).observe(checkpoints, ends)
    models: dict[str, Any] = {}
    for job in jobs:
        models |= await job.report() if job.report else {}
    lag, due = sum(partition.lag for partition in partitions), sum(kind.due for kind in work.values())
    return Status(
        idle=lag == due == 0,
        log=pipeline.log.kind,
        position=write_position(pipeline.log, ends),
        lag=lag,
        partitions=partitions,
        due=due,
        failed=sum(kind.failed for kind in work.values()),
        work=work,
        dead_letters=dead_letters,
        models=models,
    )


@handles(StatusOperations.progress, while_behind=True)
async def progress(pipeline: Pipeline, store: Store, request: NoArguments) -> Progress:
    monitor = pipeline.part(Monitor)
    monitor.start()  # a server has done so already; a library pays for samples only once it asks
    return Progress(list(monitor.history))


@handles(StatusOperations.health)
async def health(pipeline: Pipeline, store: Store, request: NoArguments) -> StoreHealth:
    now = await status(pipeline, store, request)
    working = {
        "sessionMemory": not any(partition.halted or partition.stalled for partition in now.partitions),
        "longTermMemory": not now.failed and not any(report.get("error") for report in now.models.values()),
    }
    features = {name: Feature("healthy" if works else "degraded") for name, works in working.items()}
    return StoreHealth("healthy" if all(working.values()) else "degraded", features)


@handles(StatusOperations.failures, while_behind=True)
async def failures(pipeline: Pipeline, store: Store, request: NoArguments) -> Failures:
    db, jobs = pipeline.db, pipeline.part(all_jobs)
    return Failures(
        [DeadLetter(*row) for row in await ledger.latest_dead_letters(db, _FAILURES_LISTED)],
        [FailedWork(*row) for job in jobs for row in await claims.failed_work(db, job.kind, job.due, _FAILURES_LISTED)],
    )


@handles(StatusOperations.retry_failed)
async def retry_failed(pipeline: Pipeline, store: Store, request: NoArguments) -> Retried:
    return Retried(await claims.forget_failures(pipeline.db))
