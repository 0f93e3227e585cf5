"""Each chat memory behind the same two calls. Peers are imported only in the process that times them."""

import functools
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from typing import Any, NamedTuple

import asyncpg
import orjson

from benchmarks.speed import chats
from benchmarks.speed.load import CLIENTS
from benchmarks.speed.stage import Stage, until_done
from turnlog import Turn

WINDOW_TURNS = 50
LOGS = ("postgres", "kafka")


async def _nothing(*kinds: str) -> None:
    pass


class Contender(NamedTuple):
    """`append(number, count)` returns once the turns are readable. `settle` waits for background work."""

    append: Callable[[int, int], Awaitable[object]]
    read: Callable[[int], Awaitable[Any]]
    turns_in: Callable[[Any], int] = len
    settle: Callable[..., Awaitable[None]] = _nothing


def in_process_name(log: str) -> str:
    return f"Turnlog ({log})"


def over_http_name(log: str) -> str:
    return f"Turnlog ({log}), HTTP"


def _shown_with_summary(shown: int, summary: str | None) -> int:
    return shown if summary else 0


@asynccontextmanager
async def in_process(log: str, stage: Stage) -> AsyncIterator[Contender]:
    async with stage.fresh(log) as instance, instance.open() as turnlog:

        def append(number: int, count: int) -> Awaitable[object]:
            session, owner, turns = chats.session(number), chats.owner(number), chats.turns(number, count)
            if count == 1:
                return turnlog.append_turn(session, *turns[0], owner_id=owner)
            return turnlog.append(session, [Turn(*turn) for turn in turns], owner_id=owner)

        yield Contender(
            append,
            lambda number: turnlog.context(chats.session(number), chats.owner(number), window=WINDOW_TURNS // 2),
            lambda context: _shown_with_summary(context.shown_turns, context.summary),
            functools.partial(until_done, turnlog),
        )


@asynccontextmanager
async def over_http(log: str, stage: Stage) -> AsyncIterator[Contender]:
    async with stage.fresh(log) as instance, instance.serve() as server:

        def append(number: int, count: int) -> Awaitable[object]:
            turns = [{"role": role, "content": text} for role, text in chats.turns(number, count)]
            body = {"ownerId": chats.owner(number), **(turns[0] if count == 1 else {"events": turns})}
            return server.http.send("POST", f"{server.store}/sessions/{chats.session(number)}/events", body)

        def read(number: int) -> Awaitable[bytes]:
            body = {"ownerId": chats.owner(number), "window": WINDOW_TURNS // 2}
            return server.http.send("POST", f"{server.store}/sessions/{chats.session(number)}/context", body)

        def turns_in(reply: bytes) -> int:
            context = orjson.loads(reply)
            return _shown_with_summary(context["shownTurns"], context["summary"])

        yield Contender(append, read, turns_in, functools.partial(until_done, server))


@asynccontextmanager
async def langchain(stage: Stage) -> AsyncIterator[Contender]:
    import psycopg
    from langchain_core.messages import AIMessage, HumanMessage
    from langchain_postgres import PostgresChatMessageHistory

    kinds = {"user": HumanMessage, "assistant": AIMessage}
    async with stage.tidied(), AsyncExitStack() as exits:
        connect = psycopg.AsyncConnection.connect
        idle = [await exits.enter_async_context(await connect(stage.postgres)) for _ in range(CLIENTS)]
        await PostgresChatMessageHistory.acreate_tables(idle[0], "history")

        async def using(number: int, call: Callable[[PostgresChatMessageHistory], Awaitable[Any]]) -> Any:
            connection = idle.pop()
            result = await call(
                PostgresChatMessageHistory("history", chats.session(number), async_connection=connection)
            )
            idle.append(connection)
            return result

        def append(number: int, count: int) -> Awaitable[object]:
            messages = [kinds[role](text) for role, text in chats.turns(number, count)]
            return using(number, lambda history: history.aadd_messages(messages))

        async def read(number: int) -> Any:
            return (await using(number, lambda history: history.aget_messages()))[-WINDOW_TURNS:]

        yield Contender(append, read)


def _agents_contender(sessions: list[Any]) -> Contender:
    def append(number: int, count: int) -> Any:
        items = [{"role": role, "content": text} for role, text in chats.turns(number, count)]
        return sessions[number % chats.SESSIONS].add_items(items)

    return Contender(append, lambda number: sessions[number % chats.SESSIONS].get_items(WINDOW_TURNS))


@asynccontextmanager
async def sqlalchemy_session(stage: Stage) -> AsyncIterator[Contender]:
    from agents.extensions.memory import SQLAlchemySession
    from sqlalchemy.ext.asyncio import create_async_engine

    # Each session has tables objects of its own, which overflow SQLAlchemy's default statement cache.
    engine = create_async_engine(
        "postgresql+asyncpg://",
        async_creator=lambda: asyncpg.connect(stage.postgres),
        pool_size=CLIENTS,
        query_cache_size=20_000,
    )
    async with stage.tidied():
        await SQLAlchemySession("first", engine=engine, create_tables=True).get_items()
        yield _agents_contender([SQLAlchemySession(name, engine=engine) for name in chats.SESSION_IDS])
        await engine.dispose()


@asynccontextmanager
async def redis_session(stage: Stage) -> AsyncIterator[Contender]:
    from agents.extensions.memory import RedisSession
    from redis.asyncio import Redis

    async with Redis.from_url(stage.redis) as client:
        yield _agents_contender([RedisSession(name, redis_client=client) for name in chats.SESSION_IDS])
        await client.flushall()


POSTGRES_PEERS = {"langchain-postgres": langchain, "SQLAlchemySession": sqlalchemy_session}
PEERS = POSTGRES_PEERS | {"RedisSession": redis_session}
CONTENDERS: dict[str, Callable[[Stage], AbstractAsyncContextManager[Contender]]] = {
    **PEERS,
    **{in_process_name(log): functools.partial(in_process, log) for log in LOGS},
    **{over_http_name(log): functools.partial(over_http, log) for log in LOGS},
}
