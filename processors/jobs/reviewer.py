"""Compares summary views with the memories, and requests, withdraws and drops briefings.

It calls no model, so one that is slow or down cannot keep erased text in a briefing. What it finds follows from the
tables alone: after a replay it looks at everything again, and finds nothing to do.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial

from turnlog.events.commits.views import BriefingDropped, BriefingRequested, RefreshPlanned
from turnlog.events.event import Commit, Event
from turnlog.processors.background import Job
from turnlog.processors.jobs import briefer
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.briefings import changes, reads, sources, views
from turnlog.projections.briefings.groups import GroupId
from turnlog.projections.briefings.reads import Briefing
from turnlog.projections.briefings.sources import Sources
from turnlog.projections.briefings.views import StoredView
from turnlog.projections.work.attempts import forget_failures_of

_CHANGES_AT_ONCE, _GROUPS_AT_ONCE = 2000, 200
# For a view that names no interval. A manual view's review only withdraws.
_RECONCILE_SECONDS = 3600


def jobs(pipeline: Pipeline) -> list[Job]:
    return [Job("review", changes.DUE_REVIEWS, partial(_review_stores, pipeline), concurrency=2)]


async def _review_stores(pipeline: Pipeline, stores: list[str]) -> None:
    db = pipeline.db
    for store in stores:
        noted = await changes.read_changes(db, store, _CHANGES_AT_ONCE)
        streams = list({change["stream"] for change in noted})
        touched: defaultdict[str, set[GroupId]] = defaultdict(set)
        for view_stream, group in await reads.briefings_touched_by(db, streams):
            touched[view_stream].add(group)
        for deleted in await views.deleted_among(db, [*streams, *touched]):
            await _drop_beyond(pipeline, store, deleted, 0)
            await changes.schedule_review(db, store, deleted, None)
        for view in await views.read_views(db, store):
            groups = touched[view.stream]
            if view.follows_changes:
                groups.update(await sources.groups_in_streams(db, view, streams))
            if view.stream in streams:
                await _review_view(pipeline, view, groups)
            elif groups:
                await _review_groups(pipeline, view, groups, asked=False)
        await changes.forget_changes(db, noted)


async def _review_view(pipeline: Pipeline, view: StoredView, touched: set[GroupId]) -> None:
    async with pipeline.db.snapshot() as sql:
        groups = touched.union(await sources.groups_to_review(sql, view))
    await _review_groups(pipeline, view, groups, asked=view.refresh is not None)
    if view.refresh:
        await _publish(pipeline, [RefreshPlanned(stream=view.stream, store=view.store, refresh=view.refresh)])
    seconds = view.definition.refresh_policy.reconcile_interval_seconds if view.follows_changes else None
    await changes.schedule_review(pipeline.db, view.store, view.stream, seconds or _RECONCILE_SECONDS)


async def _review_groups(pipeline: Pipeline, view: StoredView, groups: Collection[GroupId], *, asked: bool) -> None:
    eviction, ordered = view.definition.eviction_policy, sorted(groups)
    for start in range(0, len(ordered), _GROUPS_AT_ONCE):
        streams = {group: group.stream(view.stream) for group in ordered[start : start + _GROUPS_AT_ONCE]}
        await pipeline.pace.give_way()
        async with pipeline.db.snapshot() as sql:
            stored = await reads.read_briefings(sql, list(streams.values()))
            briefings = {group: stored.get(stream) for group, stream in streams.items()}
            open_groups = [group for group in streams if asked or _follows(view, briefings[group])]
            present = await sources.measure_groups(sql, view, open_groups)
            last_kept = await reads.by_recency(sql, view.stream, eviction.max_partitions - 1, 1) if eviction else []
        # A group that would be evicted as soon as it was written is not worth a model's call.
        floor = last_kept[0]["touched_at"] if last_kept else None
        commits = [
            commit
            for group, briefing in briefings.items()
            if (commit := _decide(view, group, briefing, present.get(group), asked))
            and (briefing or not floor or (present[group].updated_at or floor) > floor)
        ]
        if asked:
            await forget_failures_of(pipeline.db, briefer.KIND, [commit.stream for commit in commits])
        await _publish(pipeline, commits)
    if eviction:
        await _drop_beyond(pipeline, view.store, view.stream, eviction.max_partitions)


def _follows(view: StoredView, briefing: Briefing | None) -> bool:
    """One that has been requested is reviewed again once it is written."""
    return view.follows_changes and not (briefing and briefing.request)


def _decide(
    view: StoredView, group: GroupId, briefing: Briefing | None, present: Sources | None, asked: bool
) -> Commit | None:
    """`present` is None if the group's memories are of no concern now."""
    stream = group.stream(view.stream)
    if not group.fits(view.definition.group_by):
        return BriefingDropped(stream=stream, store=view.store) if briefing else None
    request = BriefingRequested(
        stream=stream, store=view.store, view=view.stream, group=group.for_commit(), asked=asked
    )
    if briefing and briefing.broken:
        request.withdraws = briefing.revision
        return request
    if present is None:
        return None
    needed = asked or briefing.is_behind(view, present) if briefing else present.total > 0
    if not needed:
        return None
    request.touched_at = present.updated_at
    if not asked:
        request.delay_ms = 1000 * (view.definition.refresh_policy.debounce_seconds or 0) or None
    return request


async def _drop_beyond(pipeline: Pipeline, store: str, view: str, kept: int) -> None:
    while surplus := await reads.by_recency(pipeline.db, view, kept, _GROUPS_AT_ONCE):
        await _publish(pipeline, [BriefingDropped(stream=row["stream"], store=store) for row in surplus])


async def _publish(pipeline: Pipeline, commits: Sequence[Commit]) -> None:
    await asyncio.gather(*(pipeline.write(Event.of(commit)) for commit in commits))
