"""Writes the briefings that have been requested."""

import asyncio
from functools import partial

from turnlog.events.commits.views import BriefingBody, BriefingDropped, BriefingWritten, Citation
from turnlog.events.event import Event
from turnlog.exclusions import exclusions_of
from turnlog.processors.background import Job
from turnlog.processors.language_model import LOCAL, failing_visibly, language_model
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.writing.briefing_material import MODEL_BYTES, MOST_MEMORIES, as_notes
from turnlog.processors.writing.local_briefing import brief_locally
from turnlog.processors.writing.model_briefing import brief_by_model
from turnlog.projections.briefings.reads import DUE_BRIEFINGS, read_briefing
from turnlog.projections.briefings.sources import measure_groups, read_newest
from turnlog.projections.briefings.views import read_view

KIND = "brief"


def jobs(pipeline: Pipeline) -> list[Job]:
    run = partial(_brief, pipeline)
    if pipeline.part(language_model):
        return [Job(KIND, DUE_BRIEFINGS, run, concurrency=pipeline.settings.llm_concurrency)]
    return [Job(KIND, DUE_BRIEFINGS, run, batch=50)]


async def _brief(pipeline: Pipeline, streams: list[str]) -> None:
    events = [await _briefing(pipeline, stream) for stream in streams]
    await asyncio.gather(*map(pipeline.write, filter(None, events)))


async def _briefing(pipeline: Pipeline, stream: str) -> Event | None:
    await pipeline.pace.give_way()
    async with pipeline.db.snapshot() as sql:
        due = await read_briefing(sql, stream)
        if due is None or due.request is None or (view := await read_view(sql, due.view)) is None:
            return None
        if not due.group.fits(view.definition.group_by):
            return Event.of(BriefingDropped(stream=stream, store=view.store))
        present = (await measure_groups(sql, view, [due.group]))[due.group]
        newest = await read_newest(sql, view, due.group, MOST_MEMORIES)
    commit = BriefingWritten(
        stream=stream,
        store=view.store,
        revision=due.revision,
        request=due.request,
        definition_version=view.definition_version,
        sources=present.hash,
        source_count=present.total,
        source_updated_at=present.updated_at,
    )
    if not newest:
        return Event.of(commit)

    store, model = await pipeline.stores.get(view.store_id), pipeline.part(language_model)
    exclusions, output = exclusions_of(store), view.definition.output
    notes = await asyncio.to_thread(
        as_notes, newest, exclusions, name_owners=not due.group.owner, size=MODEL_BYTES if model else None
    )
    if model:
        with failing_visibly():
            written = await brief_by_model(model, notes, output, store.settings.exclusion_prompt)
    else:
        written = brief_locally(notes, output)
    commit.owners = sorted({note.source.owner for note in notes})
    commit.shortened = written.shortened or any(note.shortened for note in notes)
    body = BriefingBody(
        store_id=store.id,
        view_id=view.view_id,
        value=exclusions.screen_briefing(written.value),
        inputs=[Citation(note.source.memory_id, note.source.stream, note.source.revision) for note in notes],
        producer=model.name if model else LOCAL,
    )
    return Event.of(commit, {commit.id: body})
