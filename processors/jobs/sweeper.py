"""Drops sessions that have expired, and takes erased bodies out of the log."""

import asyncio
from functools import partial

from turnlog.events.commits.sessions import SessionExpired
from turnlog.events.event import Event, now
from turnlog.processors.background import Job
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.progress import ledger
from turnlog.projections.window.reads import DUE_EXPIRIES
from turnlog.projections.window.state import load_states

_PURGES_AT_ONCE = 5000


def jobs(pipeline: Pipeline) -> list[Job]:
    return [
        Job("expire", DUE_EXPIRIES, partial(_expire, pipeline), batch=500),
        Job("purge", ledger.DUE_PURGES, partial(_purge, pipeline), batch=16, urgent=True),
    ]


async def _expire(pipeline: Pipeline, streams: list[str]) -> None:
    sessions = (await load_states(pipeline.db, streams)).values()
    commits = [
        SessionExpired(stream=session.stream, store=session.store, last_append=session.last_append)
        for session in sessions
        if session.last_append and not session.exists_at(now())
    ]
    await asyncio.gather(*(pipeline.write(Event.of(commit)) for commit in commits))


async def _purge(pipeline: Pipeline, partitions: list[str]) -> None:
    for partition in partitions:
        if bodies := await ledger.pending_purges(pipeline.db, int(partition), _PURGES_AT_ONCE):
            await pipeline.log.erase(bodies)
            await ledger.finish_purges(pipeline.db, bodies)
