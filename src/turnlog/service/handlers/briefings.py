"""The operations that ask for a view's briefings and read them."""

from collections.abc import Mapping

from turnlog.errors import Invalid, ViewConflict
from turnlog.events.commits.views import BriefingRequested, RefreshRequested
from turnlog.events.event import Event, now
from turnlog.events.store import Store
from turnlog.exclusions import exclusions_of
from turnlog.processors.jobs import briefer
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.writing.model_briefing import MISFIT
from turnlog.projections.briefings.groups import GroupId
from turnlog.projections.briefings.reads import Briefing, read_briefing, read_failure
from turnlog.projections.briefings.sources import Sources, measure_groups
from turnlog.projections.briefings.views import StoredView
from turnlog.projections.work.attempts import forget_failures_of
from turnlog.service.briefings import find_view
from turnlog.service.registry import handles
from turnlog.wire.views import (
    ErrorCode,
    GetViewResult,
    GroupKey,
    Refreshing,
    RefreshView,
    ResultStatus,
    ResultValue,
    ViewOperations,
    ViewResult,
)


@handles(ViewOperations.refresh_view)
async def refresh_view(pipeline: Pipeline, store: Store, request: RefreshView) -> Refreshing:
    view = await find_view(pipeline.db, store, request.view_id)
    if request.target == "FULL":
        if request.scope is not None:
            raise Invalid("`scope` goes only with the target PARTITION.")
        event = Event.of(RefreshRequested(stream=view.stream, store=store.key))
    else:
        group = _group(view, request.scope or {})
        stream = group.stream(view.stream)
        await forget_failures_of(pipeline.db, briefer.KIND, [stream])
        event = Event.of(
            BriefingRequested(
                stream=stream, store=store.key, view=view.stream, group=group.for_commit(), asked=True, touched_at=now()
            )
        )
    if not view.active or (await pipeline.write(event))[1].refusal:
        raise ViewConflict("The view is disabled. Set its `state` to ACTIVE first.")
    return Refreshing(view.view_id, request.target, accepted=True)


@handles(ViewOperations.view_result)
async def view_result(pipeline: Pipeline, store: Store, request: GetViewResult) -> ViewResult:
    named: dict[GroupKey, str | None] = {
        "ownerId": request.owner_id,
        "sessionId": request.session_id,
        "namespaceId": request.namespace_id,
        "memoryType": request.memory_type,
    }
    scope = {key: value for key, value in named.items() if value is not None}
    async with pipeline.db.snapshot() as sql:
        view = await find_view(sql, store, request.view_id)
        group = _group(view, scope)
        briefing = await read_briefing(sql, group.stream(view.stream))
        present = (await measure_groups(sql, view, [group]))[group]
        failure = await read_failure(sql, briefer.KIND, briefing.stream) if briefing and briefing.request else None
    result = ViewResult(
        view_id=view.view_id,
        scope=scope,
        status="FAILED" if failure and not view.refresh else _status(view, briefing, present),
        stale=False,
        format=view.definition.output.format,
        definition_version=view.definition_version,
        source_memory_count=0,
        summarized_memory_count=0,
        truncated=False,
        sources_omitted=False,
        source_content_truncated=False,
        source_memory_ids=[] if request.include_source_memory_ids else None,
    )
    if failure and result.status == "FAILED":
        result.error_code = _error_code(failure)
    if briefing and briefing.definition_version and not briefing.broken:
        result.stale, result.definition_version = briefing.is_behind(view, present), briefing.definition_version
        _show(result, briefing, store)
    return result


def _group(view: StoredView, scope: Mapping[GroupKey, str]) -> GroupId:
    if scope.keys() != set(view.definition.group_by):
        keys = ", ".join(f"`{key}`" for key in view.definition.group_by)
        raise Invalid(f"Give exactly the keys that the view groups by: {keys or 'none'}.")
    return GroupId.of_scope(view.store_id, scope)


def _status(view: StoredView, briefing: Briefing | None, present: Sources) -> ResultStatus:
    """A continuous view stays READY while it follows a change: clients use a briefing in no other state."""
    if briefing is None:
        on_its_way = view.refresh or (view.follows_changes and not view.definition.eviction_policy)
        return "PENDING" if on_its_way and present.total else "COLD"
    if briefing.value is not None:
        return "REFRESHING" if view.active and (view.refresh or briefing.asked) else "READY"
    if briefing.broken or not briefing.computed_at:
        return "PENDING" if view.active else "COLD"
    expected = view.refresh or briefing.request or (view.follows_changes and present.total)
    return "PENDING" if view.active and expected else "EMPTY"


def _show(result: ViewResult, briefing: Briefing, store: Store) -> None:
    result.computed_at, result.source_updated_at = briefing.computed_at, briefing.source_updated_at
    result.source_memory_count, result.summarized_memory_count = briefing.source_count, len(briefing.input_ids)
    result.sources_omitted = briefing.source_count > len(briefing.input_ids)
    result.source_content_truncated = briefing.shortened
    result.truncated = result.sources_omitted or briefing.shortened
    if result.source_memory_ids is not None:
        result.source_memory_ids = briefing.input_ids
    if briefing.value is not None:
        value = exclusions_of(store).screen_briefing(briefing.value)
        result.value = ResultValue(text=value) if isinstance(value, str) else ResultValue(data=value)
        result.format = "TEXT" if isinstance(value, str) else "STRUCTURED"


def _error_code(failure: str) -> ErrorCode:
    if failure.startswith(MISFIT):
        return "OUTPUT_VALIDATION_FAILED"
    return "GENERATION_FAILED" if failure.startswith("The language model") else "INTERNAL_ERROR"
