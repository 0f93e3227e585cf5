"""Turnlog with a bug planted in it: `python -m tests.faults.planted BUG serve ...`."""

import asyncio
import os
import sys

from turnlog.events import keys


def forgetful():
    """Acknowledges `ack: "log"` from memory, and writes a moment later. Only a kill shows the loss."""
    from turnlog.processors.pipeline import Pipeline

    publish, pending = Pipeline.publish, set()

    async def later(pipeline, event):
        await asyncio.sleep(1)
        await publish(pipeline, event)

    async def acknowledge_first(pipeline, event):
        pending.add(asyncio.create_task(later(pipeline, event)))
        return {0: 0}

    Pipeline.publish = acknowledge_first


def keys_per_process():
    """An idempotency key holds only on the server that first saw it."""
    hashed = keys.hashed
    keys.hashed = lambda kind, *parts: hashed(kind, *parts, *[str(os.getpid())] * (kind == "idempotency"))


def backwards():
    """The fold takes the appends of each batch in the wrong order."""
    from turnlog.processors import fold

    waves = fold._waves
    fold._waves = lambda entries: [{kind: alike[::-1] for kind, alike in wave.items()} for wave in waves(entries)]


def one_store():
    """A session's stream leaves its store out."""
    hashed = keys.hashed
    keys.hashed = lambda kind, *parts: hashed(kind, *parts[kind in ("session", "owner") :])


def undeletable():
    """Deleting a session is acknowledged, and does nothing."""
    from turnlog.events.commits.sessions import OwnerErased, SessionDeleted
    from turnlog.processors.pipeline import Pipeline
    from turnlog.projections.base import APPLIED

    write = Pipeline.write

    async def skip_deletions(pipeline, event):
        return ({}, APPLIED) if isinstance(event.commit, SessionDeleted | OwnerErased) else await write(pipeline, event)

    Pipeline.write = skip_deletions


if __name__ == "__main__":
    globals()[sys.argv.pop(1)]()
    from turnlog.cli import main

    main()
