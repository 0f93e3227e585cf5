"""mem0's hybrid search on pgvector, without a language model, given the same embedding model as Turnlog."""

import asyncio
import os
import secrets
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from types import SimpleNamespace

from benchmarks.recall.labelled import DEPTH, Answers, LabelledSet, name_of, with_speaker
from turnlog.models.embedder import Embedder


def missing() -> str | None:
    """What to install. Without spaCy's model, mem0 would search with less than it has."""
    if not find_spec("mem0"):
        return "pip install -e '.[bench]'"
    return None if find_spec("en_core_web_sm") else "python -m spacy download en_core_web_sm"


async def answers(chats: LabelledSet, embedder: Embedder, postgres: str) -> Answers:
    loop = asyncio.get_running_loop()

    def embed(texts: list[str], action: str = "add") -> list[list[float]]:
        embedding = embedder.at_once(texts, "query" if action == "search" else "document")
        vectors = asyncio.run_coroutine_threadsafe(embedding, loop).result()
        assert vectors is not None
        return list(vectors.tolist())

    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEM0_TELEMETRY="False", MEM0_DIR=folder)
        return await asyncio.to_thread(_search, chats, embed, postgres)


def _search(chats: LabelledSet, embed: Callable[..., list[list[float]]], postgres: str) -> Answers:
    from mem0 import Memory

    # An approximate index would lose rows to the owner filter.
    table = {"connection_string": postgres, "collection_name": f"mem0_{secrets.token_hex(4)}", "hnsw": False}
    unused = {"provider": "openai", "config": {"api_key": "unused"}}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "pgvector", "config": table | {"embedding_model_dims": len(embed(["a"])[0])}},
            "llm": unused,
            "embedder": unused,
            "history_db_path": ":memory:",
        }
    )
    memory.embedding_model = SimpleNamespace(embed=lambda text, action: embed([text], action)[0], embed_batch=embed)
    try:
        for turn in chats.turns:
            memory.add(with_speaker(turn), user_id=turn["ownerId"], metadata={"turn": name_of(turn)}, infer=False)
        replies = [
            memory.search(question["question"], filters={"user_id": question["ownerId"]}, top_k=DEPTH)
            for question in chats.questions
        ]
        return [[name_of(result) for result in reply["results"]] for reply in replies]
    finally:
        memory.entity_store.delete_col()
        memory.vector_store.delete_col()
