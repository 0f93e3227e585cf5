"""Folds a session's older turns into its rolling summary."""

import asyncio
from collections.abc import Sequence
from functools import partial

from turnlog.database import Row
from turnlog.events.commits.derived import SummaryBody, SummaryWritten
from turnlog.events.event import Event
from turnlog.exclusions import exclusions_of
from turnlog.processors.background import Job
from turnlog.processors.language_model import LOCAL, failing_visibly, language_model, report_usage
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.writing.local_summary import summarize_locally
from turnlog.processors.writing.model_summary import summarize_by_model
from turnlog.processors.writing.prompts import CALL_BYTES, CALL_TURNS
from turnlog.processors.writing.reading import as_said
from turnlog.projections.summaries.reads import read_summary_texts
from turnlog.projections.window.backlog import DUE_SUMMARIES, Stretch, read_stretches
from turnlog.projections.window.state import SessionState, load_states
from turnlog.projections.work.attempts import failures_so_far

KIND = "summarize"

# One step for one session. Requests wait while it is computed, so it is kept to a few milliseconds.
_LOCAL_TURNS, _LOCAL_BYTES = 250, 40_000


def jobs(pipeline: Pipeline) -> list[Job]:
    run, report = partial(_summarize, pipeline), partial(report_usage, pipeline)
    if pipeline.part(language_model):
        return [Job(KIND, DUE_SUMMARIES, run, concurrency=pipeline.settings.llm_concurrency, report=report)]
    return [Job(KIND, DUE_SUMMARIES, run, batch=100, report=report)]


async def _summarize(pipeline: Pipeline, streams: list[str]) -> None:
    async with pipeline.db.snapshot() as sql:
        most, size = _LOCAL_TURNS, _LOCAL_BYTES
        if pipeline.part(language_model):
            most, size = CALL_TURNS, max(CALL_BYTES >> await failures_so_far(sql, KIND, streams[0]), 1)
        sessions = await load_states(sql, streams)
        stretches = [Stretch(s.stream, s.summarized_through, min(_foldable(s), most)) for s in sessions.values()]
        turns = await read_stretches(sql, stretches, size)
        previous = await read_summary_texts(sql, streams)
    events = [await _summary(pipeline, sessions[stream], previous.get(stream, ""), turns[stream]) for stream in turns]
    await pipeline.pace.give_way()
    await asyncio.gather(*map(pipeline.write, filter(None, events)))


def _foldable(session: SessionState) -> int:
    waiting = session.turn_count - session.summarized_turns
    is_due = session.summarize_at is not None and waiting >= session.summarize_at
    return max(waiting - session.summary_retains, 0) if is_due else 0


async def _summary(pipeline: Pipeline, session: SessionState, previous: str, rows: Sequence[Row]) -> Event | None:
    if session.store_id is None or session.session_id is None or session.revision is None:
        return None
    store = await pipeline.stores.get(session.store_id)
    turns = as_said(rows, store, session.owner_id)
    screen = exclusions_of(store).screen_sentences
    # The store may exclude more than it did when the last summary was written.
    previous = screen(previous)
    if model := pipeline.part(language_model):
        with failing_visibly():
            text = await summarize_by_model(model, previous, turns, store.settings.exclusion_prompt)
    else:
        await pipeline.pace.give_way()
        text = summarize_locally(previous, turns)
    commit = SummaryWritten(
        stream=session.stream,
        store=session.store,
        revision=session.revision,
        after=session.summarized_through,
        through=turns[-1].seq,
        through_id=turns[-1].event_id,
        turns=len(turns),
    )
    body = SummaryBody(
        store_id=store.id,
        session_id=session.session_id,
        text=screen(text) or "…",
        producer=model.name if model else LOCAL,
    )
    return Event.of(commit, {commit.id: body})
