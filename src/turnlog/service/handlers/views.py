"""The operations that define summary views."""

import msgspec

from turnlog.errors import Invalid, NotFound, ViewQuotaExceeded
from turnlog.events.commits.views import ViewBody, ViewDefined, ViewDeleted
from turnlog.events.event import Event
from turnlog.events.keys import new_id
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.briefings.views import StoredView, deleted_among, read_view, read_views, view_stream
from turnlog.projections.memories.filters import Arguments, condition
from turnlog.service.briefings import find_view
from turnlog.service.registry import handles
from turnlog.wire.changes import check_unique, given
from turnlog.wire.paging import first_page, read_cursor
from turnlog.wire.views import (
    ListViews,
    UpdateView,
    View,
    ViewAddress,
    ViewDefinition,
    ViewDeleting,
    ViewOperations,
    Views,
)

VIEWS_PER_STORE = 100

# A change to one of these raises `definitionVersion`, and so makes every briefing stale.
_VERSIONED = ("filter", "output", "refresh_policy", "group_by", "time_window_seconds")


@handles(ViewOperations.create_view)
async def create_view(pipeline: Pipeline, store: Store, request: ViewDefinition) -> View:
    _check(store, request)
    if len(await read_views(pipeline.db, store.key)) >= VIEWS_PER_STORE:
        raise ViewQuotaExceeded(
            f"A store has at most {VIEWS_PER_STORE} views. Delete one first.", code="DEFINITION_LIMIT_EXCEEDED"
        )
    view_id = f"sv_{new_id()}"
    await _define(pipeline, store, view_id, request, version=1, active=True, previous=None)
    return _described(await find_view(pipeline.db, store, view_id))


@handles(ViewOperations.list_views)
async def list_views(pipeline: Pipeline, store: Store, request: ListViews) -> Views:
    after: tuple[float, str] | None = read_cursor(request.cursor, ("views", store.id), tuple[float, str])
    rest = [view for view in await read_views(pipeline.db, store.key) if after is None or _place(view) > after]
    page, cursor = first_page(rest, request.limit, ("views", store.id), _place)
    return Views([_described(view) for view in page], cursor)


@handles(ViewOperations.get_view)
async def get_view(pipeline: Pipeline, store: Store, request: ViewAddress) -> View:
    return _described(await find_view(pipeline.db, store, request.view_id))


@handles(ViewOperations.update_view)
async def update_view(pipeline: Pipeline, store: Store, request: UpdateView) -> View:
    changes = {name: value for name, value in given(request).items() if name in ViewDefinition.__struct_fields__}
    for clears, name, conflict in (
        (request.clear_filter, "filter", "`filter` and `clearFilter`"),
        (request.clear_time_window, "time_window_seconds", "`timeWindowSeconds` and `clearTimeWindow`"),
    ):
        if clears and changes.setdefault(name, None) is not None:
            raise Invalid(f"Give only one of {conflict}.")
    while True:  # until no other change has come between the read and the write
        view = await find_view(pipeline.db, store, request.view_id)
        definition = msgspec.structs.replace(view.definition, **changes)
        active = view.active if request.state is None else request.state == "ACTIVE"
        if (definition, active) == (view.definition, view.active):
            return _described(view)
        _check(store, definition)
        differs = any(getattr(definition, name) != getattr(view.definition, name) for name in _VERSIONED)
        version = view.definition_version + differs
        if await _define(
            pipeline, store, view.view_id, definition, version=version, active=active, previous=view.revision
        ):
            return _described(await find_view(pipeline.db, store, view.view_id))


@handles(ViewOperations.delete_view)
async def delete_view(pipeline: Pipeline, store: Store, request: ViewAddress) -> ViewDeleting:
    stream = view_stream(store.id, request.view_id)
    if await read_view(pipeline.db, stream):
        await pipeline.write(Event.of(ViewDeleted(stream=stream, store=store.key)))
    elif not await deleted_among(pipeline.db, [stream]):
        raise NotFound.of("summary view", request.view_id)
    return ViewDeleting(request.view_id, "DELETING")


async def _define(
    pipeline: Pipeline,
    store: Store,
    view_id: str,
    definition: ViewDefinition,
    *,
    version: int,
    active: bool,
    previous: str | None,
) -> bool:
    """Whether `previous` was still the view's revision."""
    stream = view_stream(store.id, view_id)
    commit = ViewDefined(stream=stream, store=store.key, definition_version=version, active=active, previous=previous)
    body = ViewBody(store_id=store.id, view_id=view_id, definition=msgspec.to_builtins(definition))
    _, outcome = await pipeline.write(Event.of(commit, {commit.id: body}))
    return not outcome.refusal


def _check(store: Store, definition: ViewDefinition) -> None:
    output, policy = definition.output, definition.refresh_policy
    check_unique("groupBy", definition.group_by)
    if (output.format == "STRUCTURED") != (output.schema is not None):
        raise Invalid("`output.schema` goes with the format STRUCTURED, and only with that.")
    if output.schema:
        check_unique("output.schema.fields", (field.name for field in output.schema.fields))
    if policy.mode == "MANUAL" and (policy.reconcile_interval_seconds or policy.debounce_seconds):
        raise Invalid("`reconcileIntervalSeconds` and `debounceSeconds` go only with the mode CONTINUOUS.")
    condition(store, definition.filter, Arguments())


def _place(view: StoredView) -> tuple[float, str]:
    return view.created_at.timestamp(), view.view_id


def _described(view: StoredView) -> View:
    return View(
        **msgspec.structs.asdict(view.definition),
        view_id=view.view_id,
        owner_id=view.store_id,
        state="ACTIVE" if view.active else "DISABLED",
        definition_version=view.definition_version,
        created_at=view.created_at,
        updated_at=view.updated_at,
    )
