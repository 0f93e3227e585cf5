"""The work that every contender does, and the floors under it. Each function returns figures by name of work."""

import itertools
from datetime import UTC, datetime

import asyncpg

from benchmarks.speed import chats
from benchmarks.speed.contenders import CONTENDERS, WINDOW_TURNS
from benchmarks.speed.load import Figure, closed_loop, each, seconds_for
from benchmarks.speed.stage import Stage

APPEND_ONE = "Append one turn"
APPEND_ALONE = "Append one turn, lone client"
APPEND_HUNDREDS = "Append in hundreds"
CONTEXT = "Context of 50 turns"
COPY = "COPY"

_SESSION_TURNS = 200
_SEEDED_AT_ONCE = 20


async def append_one(stage: Stage, name: str) -> dict[str, Figure]:
    async with CONTENDERS[name](stage) as contender:

        async def append(number: int) -> None:
            await contender.append(number, 1)

        await each(append, range(chats.SESSIONS))
        await contender.settle()
        return {
            APPEND_ONE: await closed_loop(append, stage.seconds),
            APPEND_ALONE: await closed_loop(append, stage.seconds / 2, clients=1),
        }


async def append_hundreds(stage: Stage, name: str) -> dict[str, Figure]:
    async with CONTENDERS[name](stage) as contender:
        await each(lambda number: contender.append(number, 1), range(chats.SESSIONS))
        await contender.settle()
        return {APPEND_HUNDREDS: await closed_loop(lambda n: contender.append(n, 100), stage.seconds, per_call=100)}


async def context(stage: Stage, name: str) -> dict[str, Figure]:
    async with CONTENDERS[name](stage) as contender:
        appends = chats.SESSIONS * _SESSION_TURNS // _SEEDED_AT_ONCE
        await each(lambda number: contender.append(number, _SEEDED_AT_ONCE), range(appends))
        await contender.settle("summarize")
        for number in range(chats.SESSIONS):
            assert contender.turns_in(await contender.read(number)) == WINDOW_TURNS
        return {CONTEXT: await closed_loop(contender.read, stage.seconds)}


async def floors(stage: Stage, name: str) -> dict[str, Figure]:
    """asyncpg alone, on a table with two unique indexes and increasing IDs."""
    now, count = datetime.now(UTC), chats.SESSIONS * _SESSION_TURNS
    rows = [
        (f"{n:032x}", chats.session(n // _SESSION_TURNS), n % _SESSION_TURNS, chats.ROLES[n % 2], chats.text(n), now)
        for n in range(count)
    ]
    async with stage.tidied() as connection, asyncpg.create_pool(stage.postgres, reset=_keep) as pool:
        await connection.execute(
            "CREATE TABLE turns (id text PRIMARY KEY, session text, seq int, role text, text text, at timestamptz, "
            "UNIQUE (session, seq))"
        )
        seconds = 0.0
        for start, end in itertools.pairwise(range(0, count + 1, 10_000)):
            seconds += await seconds_for(connection.copy_records_to_table("turns", records=rows[start:end]))
        last = f"SELECT role, text FROM turns WHERE session = $1 ORDER BY seq DESC LIMIT {WINDOW_TURNS}"
        return {
            COPY: Figure(count / seconds),
            CONTEXT: await closed_loop(lambda number: pool.fetch(last, chats.session(number)), stage.seconds),
        }


async def _keep(connection: asyncpg.Connection) -> None:
    pass
