"""Drops memories that have expired, and the notes of idempotency keys."""

import asyncio
from functools import partial

from turnlog.events.commits.memories import MemoriesExpired, RequestExpired
from turnlog.events.event import Commit, Event
from turnlog.processors.background import Job
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.memories.erasing import DUE_MEMORIES, DUE_REQUESTS


def jobs(pipeline: Pipeline) -> list[Job]:
    return [
        Job("expire-memories", DUE_MEMORIES, partial(_expire, pipeline, MemoriesExpired), batch=500),
        Job("expire-requests", DUE_REQUESTS, partial(_expire, pipeline, RequestExpired), batch=500),
    ]


async def _expire(pipeline: Pipeline, kind: type[Commit], keys: list[str]) -> None:
    commits = [kind(stream=stream, store=store) for stream, store in map(str.split, keys)]
    await asyncio.gather(*(pipeline.write(Event.of(commit)) for commit in commits))
