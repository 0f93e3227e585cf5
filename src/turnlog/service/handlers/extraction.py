"""Makes stored history due for extraction again."""

import asyncio

from turnlog.errors import NotFound
from turnlog.events.commits.derived import ExtractionReset
from turnlog.events.event import Event
from turnlog.events.keys import owner_key, session_stream
from turnlog.events.store import Store
from turnlog.processors.jobs.extractor import KIND
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.window.backlog import sessions_with_facts
from turnlog.projections.work.attempts import forget_failures_of
from turnlog.service.registry import handles
from turnlog.wire.extraction import ExtractionOperations, Reextract, Reextracting

_SESSIONS_AT_ONCE = 1000


@handles(ExtractionOperations.reextract)
async def reextract(pipeline: Pipeline, store: Store, request: Reextract) -> Reextracting:
    """The old facts stay until new ones take their place, a stretch of turns at a time."""
    owner = request.owner_id and owner_key(store.id, request.owner_id)
    stream = request.session_id and session_stream(store.id, request.session_id)
    sessions, last = 0, ""
    while page := await sessions_with_facts(pipeline.db, store.key, last, _SESSIONS_AT_ONCE, owner, stream):
        await asyncio.gather(*(pipeline.write(Event.of(ExtractionReset(stream=s, store=store.key))) for s in page))
        await forget_failures_of(pipeline.db, KIND, page)
        sessions, last = sessions + len(page), page[-1]
    if request.session_id and not sessions:
        raise NotFound(
            f"There is no session {request.session_id!r} with turns and an owner.", title="Session Not Found"
        )
    return Reextracting(sessions)
