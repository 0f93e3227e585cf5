"""A statement that is prepared but never run must leave no transaction open for its connection's next user."""

import asyncio
from contextlib import suppress

import asyncpg
import pytest

from turnlog.database import Database


@pytest.fixture
def log_kind():
    return "postgres"


@pytest.fixture
async def db(deployment):
    db = await Database.connect(deployment.options["postgres"], deployment.name, connections=1)
    yield db
    await db.close()


async def isolation_of_a_snapshot(db):
    async with db.snapshot() as sql:
        return await sql.fetchval("SHOW transaction_isolation")


async def test_a_statement_cancelled_at_any_moment(db):
    for moment in range(60):
        await db.fetch("SELECT")
        statement = asyncio.create_task(db.fetch(f"SELECT {moment} FROM pg_class LIMIT 1"))
        for _ in range(moment):
            await asyncio.sleep(0)
        statement.cancel()
        with suppress(asyncio.CancelledError):
            await statement
        assert await isolation_of_a_snapshot(db) == "repeatable read"


async def test_a_statement_whose_argument_cannot_be_sent(db):
    with pytest.raises(asyncpg.DataError):
        await db.fetch("SELECT $1::int FROM pg_class", "one")
    assert await isolation_of_a_snapshot(db) == "repeatable read"


async def test_a_cancelled_statement_stops_running(db, deployment):
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(db.fetch(f"SELECT pg_sleep(60) AS {deployment.name}"), 0.5)
    running = "SELECT FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%' || $1"
    assert await db.fetch(running, deployment.name) == []
