"""Finds a view, and the briefing that a context may show."""

import msgspec

from turnlog.database import Sql
from turnlog.errors import NotFound
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.projections.briefings.groups import GroupId
from turnlog.projections.briefings.reads import read_briefing
from turnlog.projections.briefings.views import StoredView, read_view, view_stream
from turnlog.query.context.quoting import Dated
from turnlog.wire.context import GetContext
from turnlog.wire.views import GroupKey


async def find_view(sql: Sql, store: Store, view_id: str) -> StoredView:
    if view := await read_view(sql, view_stream(store.id, view_id)):
        return view
    raise NotFound.of("summary view", view_id)


async def briefing_for(sql: Sql, store: Store, request: GetContext, owner_id: str) -> Dated | None:
    """Only from a view grouped by owner: a group of any other may hold what other owners said."""
    view = await read_view(sql, view_stream(store.id, request.summary_view_id)) if request.summary_view_id else None
    known: dict[GroupKey, str | None] = {
        "ownerId": owner_id,
        "sessionId": request.session_id,
        "namespaceId": request.namespace_id,
    }
    if view is None or "ownerId" not in view.definition.group_by:
        return None
    scope = {key: given for key in view.definition.group_by if (given := known.get(key))}
    if len(scope) < len(view.definition.group_by):
        return None
    briefing = await read_briefing(sql, GroupId.of_scope(store.id, scope).stream(view.stream))
    if briefing is None or briefing.value is None or briefing.computed_at is None:
        return None
    value = exclusions_of(store).screen_briefing(briefing.value)
    if isinstance(value, dict):
        filled = {name: item for name, item in value.items() if item is not None}
        value = msgspec.json.encode(filled).decode() if filled else ""
    return Dated(value, briefing.computed_at) if value else None
