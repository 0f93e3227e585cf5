"""mem0's hybrid search on pgvector, without a language model, given the same embedding model as Turnlog."""

import asyncio
import os
import secrets
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from benchmarks.recall.labelled import DEPTH, Answers, LabelledSet, name_of, with_speaker
from turnlog.models.embedder import Embedder


def missing() -> str | None:
    """What to install. Without spaCy's model, mem0 would search with less than it has."""
    if not find_spec("mem0"):
        return "pip install -e '.[bench]'"
    return None if find_spec("en_core_web_sm") else "python -m spacy download en_core_web_sm"


async def answers(chats: LabelledSet, embedder: Embedder, postgres: str) -> Answers:
    async with opened(embedder, postgres) as memory:
        return await asyncio.to_thread(_search, memory, chats)


@asynccontextmanager
async def opened(embedder: Embedder, postgres: str) -> AsyncIterator[Any]:
    """mem0's `Memory`, in tables of its own. Call it from threads: it embeds on this event loop."""
    loop = asyncio.get_running_loop()

    def embed(texts: list[str], action: str = "add") -> list[list[float]]:
        embedding = embedder.at_once(texts, "query" if action == "search" else "document")
        vectors = asyncio.run_coroutine_threadsafe(embedding, loop).result()
        assert vectors is not None
        return list(vectors.tolist())

    width = (await embedder.documents(["width"])).shape[1]
    # An approximate index would lose rows to the owner filter.
    table = {"collection_name": f"mem0_{secrets.token_hex(4)}", "embedding_model_dims": width, "hnsw": False}
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    config = {"vector_store": {"provider": "pgvector", "config": table | {"connection_string": postgres}}}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)  # read when it is imported
        from mem0 import Memory

        memory = Memory.from_config(config | {"llm": unused, "embedder": unused, "history_db_path": ":memory:"})
        memory.embedding_model = SimpleNamespace(embed=lambda text, action: embed([text], action)[0], embed_batch=embed)
        try:
            memory.entity_store.list()  # makes the table, which the threads of a first search would race to do
            yield memory
        finally:
            memory.entity_store.delete_col()
            memory.vector_store.delete_col()


def _search(memory: Any, chats: LabelledSet) -> Answers:
    for turn in chats.turns:
        memory.add(with_speaker(turn), user_id=turn["ownerId"], metadata={"turn": name_of(turn)}, infer=False)
    replies = [
        memory.search(question["question"], filters={"user_id": question["ownerId"]}, top_k=DEPTH)
        for question in chats.questions
    ]
    return [[name_of(result) for result in reply["results"]] for reply in replies]
