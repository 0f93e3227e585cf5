"""The paths that nobody tunes, for a lone client over HTTP, and starting up."""

import asyncio
import time
from collections.abc import Awaitable

from benchmarks.speed import chats
from benchmarks.speed.load import Call, Figure, closed_loop, each, seconds_for
from benchmarks.speed.stage import Instance, Server, Stage, until_done

_OLD_DIALECT = "/v1/stores/default"


async def chores(stage: Stage, log: str) -> dict[str, Figure]:
    sessions, memories, large = stage.sized(20_000), stage.sized(5000), stage.sized(100_000)
    async with stage.fresh(log) as instance, instance.serve() as server:
        await each(lambda number: _write_memories(server, number), range(memories // 100))
        await until_done(server)
        figures = await _time_each(stage, _memory_calls(server, memories))
    async with stage.fresh(log, embedding_model="off") as instance, instance.serve() as server:
        source = stage.folder / "history.jsonl"
        await instance.command("import", chats.write_history(source, 2 * sessions, length=2))
        await instance.command("import", chats.write_history(source, large, prefix="large", owners=1))
        await until_done(server)
        figures |= await _time_each(stage, _session_calls(server, sessions))
        erasing = await seconds_for(server.http.send("DELETE", f"{server.store}/owners/large-owner-0"))
        figures[f"Erase an owner of {large:,} turns"] = Figure(erasing, " s")
        await until_done(server)
        return figures | {"Expire sessions of 10 turns": await _expire(server, stage.sized(5000))}


async def start_up(stage: Stage, log: str) -> dict[str, Figure]:
    """With embedded servers, in a folder that has been used before."""
    folder = str(stage.folder / f"embedded-{log}")
    instance = Instance({"data_dir": folder, **({"kafka": "local"} if log == "kafka" else {})})
    for _ in range(2):
        start = time.perf_counter()
        async with instance.serve():
            took = time.perf_counter() - start
    helping = min([(await instance.command("--help")).seconds for _ in range(3)])
    return {"Warm embedded start": Figure(took, " s"), "`--help`": Figure(helping, " s")}


def _memory_calls(server: Server, memories: int) -> dict[str, Call]:
    def search(number: int, **more: object) -> Awaitable[bytes]:
        wanted = {"ownerId": {"eq": chats.owner(number % (memories // 200))}, "topics": {"eq": f"topic-{number % 5}"}}
        return server.http.send("POST", f"{server.store}/memories/search", {"filter": wanted, "limit": 10, **more})

    async def search_by_mcp(number: int) -> None:
        arguments = {"text": chats.question(number), "owner_id": chats.owner(number % (memories // 200))}
        call = {"name": "search_long_term_memory", "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}
        assert b"number" in await server.http.send("POST", f"{server.store}/mcp", message)  # errors come as 200

    return {
        "Memory search, filters": search,
        "Memory search, filters and query": lambda number: search(number, query=chats.question(number)),
        "Memory search through MCP": search_by_mcp,
    }


def _session_calls(server: Server, sessions: int) -> dict[str, Call]:
    def append(number: int) -> Awaitable[bytes]:
        said = {"role": "USER", "content": [{"text": chats.text(number)}], "createdAt": "2026-01-01T00:00:00Z"}
        body = {"sessionId": chats.session(number), "actorId": chats.owner(number), **said}
        return server.http.send("POST", f"{_OLD_DIALECT}/session-memory/events", body)

    def get(path: str) -> Call:
        return lambda number: server.http.send("GET", path.format(number % 1000))

    return {
        f"List 100 of {sessions:,} sessions": get(f"{server.store}/sessions?includeAll=true"),
        "List an owner's sessions": get(f"{server.store}/sessions?ownerId=imported-owner-{{}}"),
        "Read a session, `/v1/stores`": get(f"{_OLD_DIALECT}/session-memory/imported-{{}}"),
        "Append one turn, `/v1/stores`": append,
    }


async def _time_each(stage: Stage, calls: dict[str, Call]) -> dict[str, Figure]:
    return {work: await closed_loop(call, stage.seconds / 4, clients=1) for work, call in calls.items()}


def _write_memories(server: Server, hundred: int) -> Awaitable[bytes]:
    numbers = range(100 * hundred, 100 * hundred + 100)
    new = [{"ownerId": chats.owner(n // 200), "text": chats.text(n), "topics": [f"topic-{n % 5}"]} for n in numbers]
    return server.http.send("POST", f"{server.store}/memories", {"memories": new})


async def _expire(server: Server, count: int) -> Figure:
    """From the first expiry until all are dropped and gone from the log."""
    deadline = time.monotonic() + 5 + count / 1000

    def append(number: int) -> Awaitable[bytes]:
        turns = [{"role": role, "content": text} for role, text in chats.turns(number, 10)]
        body = {"events": turns, "ttl": f"PT{deadline - time.monotonic():.3f}S"}
        return server.http.send("POST", f"{server.store}/sessions/brief-{number}/events", body)

    await each(append, range(count))
    await asyncio.sleep(deadline + 0.05 - time.monotonic())
    await until_done(server)
    return Figure(count / (time.monotonic() - deadline))
