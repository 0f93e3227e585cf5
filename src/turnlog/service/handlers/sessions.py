"""The operations that read sessions."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from turnlog.errors import Invalid, NotFound
from turnlog.events.event import zoned
from turnlog.events.keys import owner_key, session_stream
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.summaries.reads import read_summary
from turnlog.projections.window import reads
from turnlog.service.registry import handles
from turnlog.wire import paging
from turnlog.wire.sessions import (
    FoundTurn,
    ListSessions,
    ReadSession,
    Session,
    SessionOperations,
    SessionPage,
    SessionRow,
    Summary,
    TurnAddress,
)

_ALL = 2**62
# The newest seq of a page, and how many turns are still wanted.
_Rest = tuple[Annotated[int, Meta(ge=0, le=_ALL)], Annotated[int, Meta(ge=1, le=_ALL)]]


@handles(SessionOperations.get_session, is_large=True)
async def get_session(pipeline: Pipeline, store: Store, request: ReadSession) -> Session:
    stream = session_stream(store.id, request.session_id)
    query = (stream, request.include_summarised_events, request.last)
    through, wanted = paging.read_cursor(request.cursor, query, _Rest) or (_ALL, request.last or _ALL)
    async with pipeline.db.snapshot() as sql:  # so that the turns are this owner's, whatever happens meanwhile
        session = await reads.read_session(sql, stream)
        if session is None:
            raise NotFound.of("session", request.session_id)
        row = await read_summary(sql, stream) if session.summarized_turns else None
        after = row["through"] if row and not request.include_summarised_events else 0
        turns, has_older = await reads.read_page(sql, stream, after, through, wanted)
    summary = None
    if row:
        text = exclusions_of(store).screen_sentences(row["text"])
        summary = Summary(text, row["through_id"], session.summarized_turns, row["created_at"], row["updated_at"], {})
    events = [turn.as_event(request.session_id) for turn in turns]
    cursor = paging.write_cursor(query, (turns[0].seq - 1, wanted - len(turns))) if has_older else None
    names = (session.owner_id, session.namespace, session.label)
    return Session(request.session_id, events, *names, summary, cursor, session.created_at, session.updated_at)


@handles(SessionOperations.get_turn)
async def get_turn(pipeline: Pipeline, store: Store, request: TurnAddress) -> FoundTurn:
    turn = await reads.read_turn(pipeline.db, session_stream(store.id, request.session_id), request.event_id)
    if turn is None:
        raise NotFound.of("event", request.event_id)
    return FoundTurn(turn.as_event(request.session_id))


@handles(SessionOperations.list_sessions)
async def list_sessions(pipeline: Pipeline, store: Store, request: ListSessions) -> SessionPage:
    given = {"owner": request.owner_id and owner_key(store.id, request.owner_id), "namespace": request.namespace_id}
    filters: dict[str, str | float] = {name: value for name, value in given.items() if value}
    for name in reads.TIME_BOUNDS:
        if moment := getattr(request, name):
            filters[name] = zoned(moment).timestamp()
    if bool(filters) == request.include_all:
        raise Invalid("Give either filters (`ownerId`, `namespaceId`, times) or `includeAll=true`.")
    filters["store"] = store.key
    sort_by = paging.choose("sortBy", request.sort_by, reads.SORT_COLUMNS)
    descending = paging.descending(request.sort_order, default=sort_by != "sessionId")
    query = (filters, sort_by, descending)
    key = tuple[str, str] if sort_by == "sessionId" else tuple[datetime, str]
    after: tuple[str | datetime, str] | None = paging.read_cursor(request.cursor, query, key)
    rows, total = await reads.list_sessions(pipeline.db, filters, sort_by, descending, after, request.limit + 1)
    page, cursor = paging.first_page(rows, request.limit, query, lambda row: row[:2])
    return SessionPage([SessionRow(*row[2:]) for row in page], total, cursor)
