"""The context request."""

import asyncio
from datetime import UTC, datetime

import msgspec

from turnlog.errors import Forbidden, Invalid
from turnlog.events.event import YEARS, zoned
from turnlog.events.keys import partition_of, session_stream
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.log.position import is_position, read_position
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.window.recent import Moment, Recent, RecentReader
from turnlog.query.context import Background, assemble, window_units
from turnlog.service.briefings import briefing_for
from turnlog.service.registry import handles
from turnlog.wire.context import DEFAULT_WINDOW, Context, ContextOperations, GetContext
from turnlog.wire.recall import RecallItem

_NO_BACKGROUND = Background()


@handles(ContextOperations.context)
async def context(pipeline: Pipeline, store: Store, request: GetContext) -> Context:
    stream = session_stream(store.id, request.session_id)
    window = request.window or DEFAULT_WINDOW
    if request.after:
        await pipeline.watermark.reach_all(read_position(pipeline.log, request.after, "after"))
    reader = pipeline.part(RecentReader)
    if request.as_of is None:
        recent = await reader.read(stream, window)
    else:
        recent = await reader.read_as_of(stream, window, await _moment(pipeline, stream, request.as_of))
    if recent is None:
        recent = Recent.nothing()
    elif request.verify_owner and request.owner_id not in (None, recent.owner_id):
        raise Forbidden("`ownerId` is not the owner of this session.")
    if recent.summary and (exclusions := exclusions_of(store)):  # a rule may be newer than the summary
        recent = msgspec.structs.replace(recent, summary=exclusions.screen_sentences(recent.summary) or None)

    background = _NO_BACKGROUND
    owner_id = request.owner_id or recent.owner_id
    if owner_id and request.as_of is None and (request.recall or request.summary_view_id):
        briefing = await briefing_for(pipeline.db, store, request, owner_id)
        background = Background(briefing, await _recall(pipeline, store, request, owner_id, stream, recent))
    if request.max_tokens or request.explain:
        return await asyncio.to_thread(assemble, request, recent, background)
    return assemble(request, recent, background)


async def _recall(
    pipeline: Pipeline, store: Store, request: GetContext, owner_id: str, stream: str, recent: Recent
) -> list[RecallItem]:
    questions = (text for role, text in zip(recent.roles[::-1], recent.texts[::-1], strict=True) if role == "user")
    query = request.query or next(questions, "")
    if not (request.recall and query.strip()):
        return []
    from turnlog.query.recall import Recaller

    # A budget drops every memory before it drops a turn, so what it does to the window does not matter here.
    first = next((unit[0].seq for unit in window_units(request, recent) if unit[0].role != "system"), None)
    shown = None if first is None else (stream, first)
    recaller = pipeline.part(Recaller)
    return await recaller.recall(store, owner_id, query, request.recall_limit, request.namespace_id, shown)


async def _moment(pipeline: Pipeline, stream: str, as_of: str) -> Moment:
    if not is_position(as_of):
        return Moment(time=_time(as_of))
    partition = partition_of(stream, pipeline.log.partitions)
    offset = read_position(pipeline.log, as_of, "asOf").get(partition)
    if offset is None:
        raise Invalid("`asOf` is a position from a write to another session. Give one of this session's, or a time.")
    await pipeline.watermark.reach(partition, offset)
    return Moment(offset=offset)


def _time(as_of: str) -> datetime:
    try:
        time = datetime.fromisoformat(as_of)
    except ValueError:
        raise Invalid("`asOf` must be a position, or a time such as 2026-03-14T09:30:00Z.") from None
    return min(max(zoned(time), datetime(YEARS[0], 1, 1, tzinfo=UTC)), datetime(YEARS[-1], 1, 1, tzinfo=UTC))
