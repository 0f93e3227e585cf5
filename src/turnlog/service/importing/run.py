"""One import, from the first block read to the last turn readable."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

from turnlog.errors import Invalid
from turnlog.events.store import DEFAULT_STORE
from turnlog.producers.importers.source import Entry, Source
from turnlog.producers.retrying import patiently
from turnlog.service.appending import append_to_session
from turnlog.service.importing.planner import Planner
from turnlog.service.importing.report import Report
from turnlog.service.importing.sessions import Session, Sessions
from turnlog.service.importing.writer import Append, Writer
from turnlog.service.turnlog import Turnlog
from turnlog.wire.sessions import SessionOptions


async def import_turns(
    turnlog: Turnlog | None,
    source: Source,
    *,
    store_tools: bool = True,
    namespaces: bool = True,
    as_new: str = "",
    report: Report | None = None,
    on_progress: Callable[[], None] = lambda: None,
) -> Report:
    """Without `turnlog` this is a dry run. `report` is kept up to date, for a caller that may stop the import.

    A bad record is raised once all turns before it are readable.
    """
    report = report or Report()
    sessions = Sessions(report)
    writer = Writer(await _appender(turnlog, namespaces) if turnlog else _discard, sessions, report)
    sql, store_id = (turnlog.pipeline.db, turnlog.store_id) if turnlog else (None, DEFAULT_STORE)
    planner = Planner(sql, store_id, sessions, report, salt=as_new, source=source, store_tools=store_tools)
    bad_record = None
    try:
        while planner.reading <= planner.last_reading:
            try:
                async with aclosing(source.blocks()) as blocks:
                    async for block in blocks:
                        await writer.add(await planner.plan(block))
                        on_progress()
            except Invalid as error:
                bad_record = error
            planner.reading += 1
        await writer.finish()
    finally:
        await writer.abandon()
        report.notes.update(source.notes)
    if bad_record:
        raise bad_record
    return report


async def _appender(turnlog: Turnlog, namespaces: bool) -> Append:
    pipeline = turnlog.pipeline
    await patiently(pipeline.catch_up)  # an import that was killed may have left turns in the log
    store = await pipeline.stores.get(turnlog.store_id)

    async def append(session: Session, entries: list[Entry]) -> None:
        first, turns = entries[0], [entry.turn for entry in entries]
        options = SessionOptions(
            owner_id=session.owner_id,
            namespace_id=first.namespace_id if namespaces else None,
            namespace=first.namespace,
        )
        await patiently(lambda: append_to_session(pipeline, store, session.id, turns, options, infer_owner=False))

    return append


async def _discard(session: Session, entries: list[Entry]) -> None:
    await asyncio.sleep(0)
