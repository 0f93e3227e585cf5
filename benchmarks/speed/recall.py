"""Recall beside mem0's search, and for large owners."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager

from benchmarks.recall import mem0_search
from benchmarks.speed import chats
from benchmarks.speed.load import CLIENTS, Figure, closed_loop, seconds_for
from benchmarks.speed.stage import Stage, until_done
from turnlog import Turnlog
from turnlog.models.embedder import Embedder
from turnlog.wire.memories import NewMemory

RECALL = "Recall, owner with 200 memories"
MEM0 = "mem0"

_OWNERS, _MEMORIES, _LIMIT = 10, 200, 10


async def mem0(stage: Stage, name: str) -> dict[str, Figure]:
    """It embeds with Turnlog's ONNX model, which is quicker than its own sentence-transformers."""
    async with (
        _turnlog(stage, "postgres") as turnlog,
        mem0_search.opened(turnlog.pipeline.part(Embedder), stage.postgres) as memory,
    ):
        for n in range(_OWNERS * _MEMORIES):
            await asyncio.to_thread(memory.add, chats.text(n), user_id=chats.owner(n % _OWNERS), infer=False)

        async def search(number: int) -> None:
            wanted = {"user_id": chats.owner(number % _OWNERS)}
            found = await asyncio.to_thread(memory.search, chats.question(number), filters=wanted, top_k=_LIMIT)
            assert found["results"]

        # Its threads get in each other's way, so it counts with whichever number of clients suits it.
        return {RECALL: max([await closed_loop(search, stage.seconds, clients=clients) for clients in (1, 4, CLIENTS)])}


async def recall(stage: Stage, log: str) -> dict[str, Figure]:
    async with _turnlog(stage, log) as turnlog:
        for first in range(0, _OWNERS * _MEMORIES, 100):
            numbers = range(first, first + 100)
            await turnlog.create_memories(
                [NewMemory(chats.text(n), owner_id=chats.owner(n % _OWNERS)) for n in numbers]
            )
        await until_done(turnlog)

        async def search(number: int) -> None:
            assert (await turnlog.recall(chats.owner(number % _OWNERS), chats.question(number), _LIMIT)).items

        return {RECALL: await closed_loop(search, stage.seconds)}


async def large_owner(stage: Stage, log: str) -> dict[str, Figure]:
    count = stage.sized(10_000)
    async with stage.fresh(log) as instance:
        await instance.command("import", chats.write_history(stage.folder / "history.jsonl", count, owners=1))
        async with instance.serve() as server:
            await until_done(server)

            def search(number: int) -> Awaitable[bytes]:
                body = {"ownerId": "imported-owner-0", "query": chats.question(number), "limit": _LIMIT}
                return server.http.send("POST", f"{server.store}/recall", body)

            return {
                f"First recall, owner with {count:,} turns, HTTP": Figure(await seconds_for(search(-1)), " s"),
                f"Recall, owner with {count:,} turns, HTTP": await closed_loop(search, stage.seconds, clients=1),
            }


@asynccontextmanager
async def _turnlog(stage: Stage, log: str) -> AsyncIterator[Turnlog]:
    async with stage.fresh(log) as instance, instance.open() as turnlog:
        yield turnlog
