"""The requests that differ from an operation in more than spelling. Each function only calls operations."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta
from msgspec.structs import asdict, replace

from turnlog.errors import NotFound, Unsupported
from turnlog.service.turnlog import Turnlog
from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.memories import (
    CreatedMemories,
    Limit,
    MemoryPage,
    MovedMemories,
    MoveMemories,
    NewMemory,
    SearchMemories,
)
from turnlog.wire.memory_filter import MemoryFilter
from turnlog.wire.paging import choose
from turnlog.wire.sessions import AppendedTurn, CreateSession, ListSessions
from turnlog.wire.views import ListViews, UpdateView, View, ViewAddress, ViewDefinition, ViewDeleting

Conjunction = Literal["ALL", "ANY"]


class SessionIds(Reply):
    items: list[str]
    total: int
    next_cursor: str | None = None


class OverwriteMemories(Request):
    memories: Annotated[Sequence[NewMemory], Meta(min_length=1, max_length=100)]
    idempotency_key: Id | None = None


class Search(SearchMemories):
    limit: Limit = 10
    filter_op: Conjunction = "ALL"


class NewView(ViewDefinition, kw_only=True):
    filter_op: Conjunction = "ALL"


class ViewChanges(UpdateView, kw_only=True):
    filter_op: Conjunction | None = None


class ShownView(View, kw_only=True):
    filter_op: Conjunction


class ShownViews(Reply):
    items: list[ShownView]
    next_cursor: str | None = None


async def add_event(turnlog: Turnlog, request: CreateSession) -> AppendedTurn:
    """Append a turn. Without `sessionId`, to a new session."""
    return await (turnlog.append_turn if request.session_id else turnlog.create_session)(**asdict(request))


async def list_session_ids(turnlog: Turnlog, request: ListSessions) -> SessionIds:
    """List the IDs of sessions."""
    page = await turnlog.list_sessions(**asdict(request))
    return SessionIds([row.session_id for row in page.items], page.total, page.next_cursor)


async def create_memories(turnlog: Turnlog, request: OverwriteMemories) -> CreatedMemories:
    """Create memories, overwriting those whose ID exists."""
    return await turnlog.create_memories(**asdict(request), overwrite=True)


async def move_memories(turnlog: Turnlog, request: MoveMemories) -> MovedMemories:
    """Move memories to a namespace."""
    if not (request.namespace_id or request.namespace):
        raise Unsupported("Turnlog has no namespace routing. Name the destination in `namespaceRef`.")
    return await turnlog.move_memories(**asdict(request))


async def search_memories(turnlog: Turnlog, request: Search) -> MemoryPage:
    """Search or list memories."""
    return await turnlog.search_memories(**_with_op_in_filter(request, request.filter_op))


async def create_view(turnlog: Turnlog, request: NewView) -> ShownView:
    """Define a view, and have its briefings written."""
    return await _refreshed(turnlog, await turnlog.create_view(**_with_op_in_filter(request, request.filter_op)))


async def update_view(turnlog: Turnlog, request: ViewChanges) -> ShownView:
    """Change a view, and have its briefings written again if they would differ."""
    old = await get_view(turnlog, request)
    if request.filter_op and request.filter is UNSET and not request.clear_filter:
        request.filter = old.filter
    if request.description == "":
        request.description = None
    view = await turnlog.update_view(**_with_op_in_filter(request, request.filter_op or old.filter_op))
    return _shown(view) if view.definition_version == old.definition_version else await _refreshed(turnlog, view)


async def get_view(turnlog: Turnlog, request: ViewAddress) -> ShownView:
    """Read a view's definition."""
    return _shown(await turnlog.get_view(request.view_id))


async def list_views(turnlog: Turnlog, request: ListViews) -> ShownViews:
    """List the views, oldest first."""
    page = await turnlog.list_views(**asdict(request))
    return ShownViews(list(map(_shown, page.items)), page.next_cursor)


async def delete_view(turnlog: Turnlog, request: ViewAddress) -> ViewDeleting:
    """Erase a view and its briefings, if it exists."""
    try:
        return await turnlog.delete_view(request.view_id)
    except NotFound as error:
        if error.is_about("summary view"):  # the SDK knows no 404 here
            return ViewDeleting(request.view_id, "DELETING")
        raise


def _with_op_in_filter(request: Search | NewView | ViewChanges, op: Conjunction) -> dict[str, Any]:
    fields = asdict(request)
    del fields["filter_op"]
    if isinstance(request.filter, MemoryFilter):
        fields["filter"] = replace(request.filter, op=op)
    return fields


async def _refreshed(turnlog: Turnlog, view: View) -> ShownView:
    """The SDK promises this of manual views too."""
    if view.refresh_policy.mode == "MANUAL" and view.state == "ACTIVE":
        await turnlog.refresh_view(view.view_id)
    return _shown(view)


def _shown(view: View) -> ShownView:
    any_of = view.filter and choose("filterOp", view.filter.op, ("ALL", "ANY")) == "ANY"
    return ShownView(**asdict(view), filter_op="ANY" if any_of else "ALL")
