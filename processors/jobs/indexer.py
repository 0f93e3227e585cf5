"""Embeds new turns and memories, and all of them again when the model changes."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from turnlog.database import Row
from turnlog.errors import NotFound
from turnlog.exclusions import exclusions_of
from turnlog.models.embed_base import EmbeddingFailed, Vectors
from turnlog.models.embedder import TEXT_BYTES, Embedder
from turnlog.processors.background import Job, WorkFailed
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.search import vectors

_TURNS, _MEMORIES = "embed-turns", "embed-memories"
_SESSIONS_AT_ONCE = 32
# A long session takes several rounds, so that it keeps no other waiting.
_TURNS_AT_ONCE = 256
# More than is embedded, so that what a store excludes is recognized where the cut falls inside it.
_TURN_CHARACTERS = 2 * TEXT_BYTES
_MEMORIES_AT_ONCE = 64
# A local model is paced in steps of a few milliseconds. An endpoint costs this process little.
_TEXTS_A_LOCAL_CALL, _TEXTS_A_REMOTE_CALL = 2, 32


def jobs(pipeline: Pipeline) -> list[Job]:
    model = pipeline.part(Embedder).key
    if model is None:
        return []
    indexer = _Indexer(pipeline, model)
    return [
        Job(_TURNS, vectors.due_sessions(model), indexer.embed_turns, batch=_SESSIONS_AT_ONCE, report=indexer.report),
        Job(_MEMORIES, vectors.due_memories(model), indexer.embed_memories, batch=_MEMORIES_AT_ONCE),
    ]


class _Indexer:
    def __init__(self, pipeline: Pipeline, model: int) -> None:
        self._pipeline, self._db, self._model = pipeline, pipeline.db, model
        self._embedder = pipeline.part(Embedder)

    async def embed_turns(self, keys: list[str]) -> None:
        limit = _TURNS_AT_ONCE // len(keys)
        rows = await vectors.next_turns(self._db, self._model, keys, limit, _TURN_CHARACTERS)
        through = {}
        for stream, group in itertools.groupby(rows, key=lambda row: row["stream"]):
            *earlier, last = group
            through[stream] = last["seq"] if len(earlier) + 1 == limit else last["last_seq"]
        new = (row for row in rows if row["seq"] is not None and not row["embedded"])
        if texts := {(row["stream"], row["seq"]): text for row in new if (text := await self._screened(row))}:
            embedded = await self._embed(list(texts.values()))
            for stream, seq in texts.keys() - await vectors.store_turns(self._db, self._model, list(texts), embedded):
                through[stream] = min(through[stream], seq - 1)
        await vectors.advance(self._db, self._model, through)

    async def embed_memories(self, keys: list[str]) -> None:
        if rows := await vectors.read_memories(self._db, keys, TEXT_BYTES):
            await vectors.store_memories(self._db, self._model, rows, await self._embed([row["text"] for row in rows]))

    async def report(self) -> dict[str, Any]:
        error = self._embedder.error or await vectors.last_error(self._db, [_TURNS, _MEMORIES], self._model)
        return {"embedding": {"model": self._embedder.name} | ({"error": error} if error else {})}

    async def _screened(self, turn: Row) -> str | None:
        """What a store excludes reaches no model."""
        try:
            store = await self._pipeline.stores.get(turn["store_id"] or "")
        except NotFound:
            return None  # it is being erased
        return exclusions_of(store).screen(turn["text"])

    async def _embed(self, texts: Sequence[str]) -> Vectors:
        step = _TEXTS_A_REMOTE_CALL if self._pipeline.settings.embedding_url else _TEXTS_A_LOCAL_CALL
        embedded = []
        for start in range(0, len(texts), step):
            await self._pipeline.pace.give_way()
            try:
                embedded.append(await self._embedder.documents(texts[start : start + step]))
            except EmbeddingFailed as error:
                raise WorkFailed(str(error)) from None
        return np.concatenate(embedded)
