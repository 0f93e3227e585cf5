"""Fills an empty log, builds its projections, and only then lets it be used."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import aclosing, asynccontextmanager

from turnlog.database import Database
from turnlog.errors import Conflict, Invalid, Overloaded
from turnlog.log.base import Log
from turnlog.log.stretch import is_empty
from turnlog.processors.moving.mark import mark_of
from turnlog.processors.moving.source import Progress, Source
from turnlog.processors.pipeline import connected
from turnlog.processors.replay import replay
from turnlog.projections import switch
from turnlog.projections.digest import digest
from turnlog.projections.progress.origin import forget_origin, read_origin
from turnlog.settings import Settings

_PATIENT = "SET LOCAL idle_in_transaction_session_timeout = 0"


async def fill_log(
    source: Source, target: Settings, progress: Progress, *, restart: bool = False, exact_partitions: bool = False
) -> str:
    """Returns the target's digest. `restart` discards what an unfinished move has left there, and nothing else."""
    async with _only_move_into(target) as db:
        mark = mark_of(target, db)
        if await mark.is_set():
            if not restart:
                raise Conflict("The target holds part of an earlier move. Add --restart to discard that part.")
            async with _opened(target, db):
                await forget_origin(db)
            await mark.discard_log()
        async with _opened(target, db) as log:
            if not await is_empty(log):
                option = "--to-topic" if log.kind == "kafka" else "--to-schema, --to-postgres or --to-data-dir"
                raise Conflict(f"The target's log holds events already. Choose a new one, with {option}.")
            if exact_partitions and log.partitions != target.partitions:
                raise Conflict(f"The target exists already, with {log.partitions} partitions. Choose a new one.")
            await mark.set()
            async with db.transaction(_PATIENT) as tx:
                if await read_origin(tx):
                    await switch.stop_folds(tx)  # a worker left running there must not act on half a log
                await _copy(source, log, progress)
            await replay(db, log, lambda done, total: progress("Building the projections", done / max(total, 1)))
            progress("Taking the target's digest", None)
            built, _ = await digest(db)
            await source.check_copy(built)
            await mark.clear()
            return built


@asynccontextmanager
async def _only_move_into(target: Settings) -> AsyncIterator[Database]:
    if target.postgres is None:
        raise Invalid("`postgres` is required.")
    db = await Database.connect(target.postgres, target.schema, target.postgres_connections)
    try:
        async with db.transaction(_PATIENT) as tx:
            name = tx.qualify("turnlog_ops.move")
            if not await tx.fetchval("SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))", name):
                raise Conflict("Another move into this target is running.")
            yield db
    finally:
        await db.close()


@asynccontextmanager
async def _opened(target: Settings, db: Database) -> AsyncIterator[Log]:
    """The target's log, unless its schema holds the projections of another."""
    taken = Conflict(
        f"The target's schema {target.schema!r} holds the projections of another log. "
        "Give the target a place of its own, with --to-schema, --to-postgres or --to-data-dir."
    )
    origin = await read_origin(db)
    if origin and origin[0] != ("kafka" if target.kafka else "postgres"):
        raise taken  # before opening the log, which would create it
    async with connected(target) as (_, log):
        if origin and origin[1] != log.id:
            raise taken
        yield log


async def _copy(source: Source, log: Log, progress: Progress) -> None:
    """No write is tried again: one that seemed to fail may have landed, and would then be in the log twice."""
    async with aclosing(source.events(progress)) as batches:
        async for events in batches:
            writes: list[Awaitable[int]] = []
            for event in events:
                try:
                    writes.append(log.append(event))
                except Overloaded:  # nothing was queued, and an empty queue has room for any event
                    await asyncio.gather(*writes)
                    writes = [log.append(event)]
            await asyncio.gather(*writes)
