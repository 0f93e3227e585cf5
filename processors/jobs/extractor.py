"""Extracts facts from the turns of sessions that have an owner."""

import asyncio
from collections.abc import Sequence
from functools import partial

from turnlog.models.llm import LanguageModel
from turnlog.processors.background import Job
from turnlog.processors.language_model import LOCAL, failing_visibly, language_model
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.writing.fact_events import Extracted
from turnlog.processors.writing.local_facts import extract_locally
from turnlog.processors.writing.model_facts import EARLIER_TURNS, extract_by_model
from turnlog.processors.writing.prompts import CALL_BYTES, CALL_TURNS
from turnlog.processors.writing.reading import as_said
from turnlog.projections.memories.replacing import replaced_facts
from turnlog.projections.memories.withdrawn import withdrawn_sources
from turnlog.projections.window.backlog import Stretch, due_facts, read_before, read_stretches
from turnlog.projections.window.state import SessionState, load_states
from turnlog.projections.work.attempts import failures_so_far
from turnlog.projections.work.llm_usage import add_unsupported_facts

KIND = "extract"

# How long new turns wait for company: each extraction costs an event, and with a model a call.
_LOCAL_DELAY_SECONDS, _MODEL_DELAY_SECONDS = 1.0, 10.0
# One step for one session. Requests wait while it is computed, so it is kept to a few milliseconds.
_LOCAL_TURNS, _LOCAL_BYTES = 250, 40_000


def jobs(pipeline: Pipeline) -> list[Job]:
    settings, model = pipeline.settings, pipeline.part(language_model)
    delay = settings.extract_delay_seconds
    if delay is None:
        delay = _MODEL_DELAY_SECONDS if model else _LOCAL_DELAY_SECONDS
    if model:
        return [Job(KIND, due_facts(delay), partial(_ask_model, pipeline, model), concurrency=settings.llm_concurrency)]
    return [Job(KIND, due_facts(delay), partial(_apply_rules, pipeline), batch=100)]


async def _apply_rules(pipeline: Pipeline, streams: list[str]) -> None:
    async with pipeline.db.snapshot() as sql:
        sessions = _due(await load_states(sql, streams))
        stretches = [Stretch(session.stream, session.extracted_through, _LOCAL_TURNS) for session in sessions]
        rows = await read_stretches(sql, stretches, _LOCAL_BYTES, role="user")
    results = []
    for session in sessions:
        store = await pipeline.stores.get(session.store_id or "")
        turns = as_said(rows[session.stream], store, session.owner_id)
        more = bool(turns) and (len(turns) == _LOCAL_TURNS or len(turns) < rows[session.stream][0]["found"])
        through = turns[-1].seq if more else session.last_seq
        results.append(Extracted(store, session, turns, through, extract_locally(turns), LOCAL))
        await pipeline.pace.give_way()
    await _publish(pipeline, results)


async def _ask_model(pipeline: Pipeline, model: LanguageModel, streams: list[str]) -> None:
    for stream in streams:
        async with pipeline.db.snapshot() as sql:
            if not (sessions := _due(await load_states(sql, [stream]))):
                continue
            (session,) = sessions
            rows = (await read_stretches(sql, [Stretch(stream, session.extracted_through, CALL_TURNS)], CALL_BYTES))[
                stream
            ]
            earlier = await read_before(sql, stream, session.extracted_through, EARLIER_TURNS)
            if await failures_so_far(sql, KIND, stream):
                # However many turns have come in since, a retry is the smallest step forward.
                rows = rows[: next((n for n, row in enumerate(rows, 1) if row["role"] == "user"), None)]
        store = await pipeline.stores.get(session.store_id or "")
        turns = as_said(rows, store, session.owner_id)
        with failing_visibly():
            found = await extract_by_model(model, as_said(earlier, store, session.owner_id), turns, store.settings)
        if found.unsupported:
            await add_unsupported_facts(pipeline.db, model.name, found.unsupported)
        through = turns[-1].seq if turns else session.last_seq
        await _publish(pipeline, [Extracted(store, session, turns, through, found.facts, model.name)])


def _due(sessions: dict[str, SessionState]) -> list[SessionState]:
    """A session may have ended since it was claimed."""
    return [session for session in sessions.values() if session.facts_due_at and session.owner_id]


async def _publish(pipeline: Pipeline, results: Sequence[Extracted]) -> None:
    await pipeline.pace.give_way()
    streams = [result.session.stream for result in results]
    replaced = await replaced_facts(
        pipeline.db,
        streams,
        [turn.event_id for result in results for turn in result.turns],
        [body.source for result in results for _, body in result.stored],
    )
    # Read second, so that a fact which is withdrawn between the two reads is not missed by both.
    if withdrawn := await withdrawn_sources(pipeline.db, streams):
        for result in results:
            result.stored = [(ref, body) for ref, body in result.stored if body.source not in withdrawn]
    await asyncio.gather(*(pipeline.write(result.event(replaced[result.session.stream])) for result in results))
