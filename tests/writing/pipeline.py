"""What the pipeline tests share."""

from datetime import UTC, datetime

from tests.deployment import idle
from turnlog.wire.turns import Turn


def day(number):
    return datetime(2023, 5, number, tzinfo=UTC)


def turns(*texts, at=None):
    """User turns, or `(role, text)` pairs."""
    return [Turn(*(text if isinstance(text, tuple) else ("user", text)), created_at=at) for text in texts]


async def say(turnlog, session, *texts, at=None, owner="ana", **options):
    return (await turnlog.append(session, turns(*texts, at=at), owner_id=owner, **options)).events


async def facts(deployment, turnlog, view="resolved_memories"):
    await idle(turnlog)
    return await deployment.sql(f"SELECT * FROM {deployment.name}.{view} ORDER BY said_at, read_from, text")


async def history(deployment, turnlog):
    return {fact["text"]: fact["superseded_at"] for fact in await facts(deployment, turnlog)}


async def summary(turnlog, session):
    await idle(turnlog)
    return (await turnlog.get_session(session)).summary


async def tables_holding(deployment, text):
    """Of the projections and the bookkeeping."""
    schemas = [deployment.name, f"{deployment.name}_ops"]
    tables = await deployment.sql(
        "SELECT schemaname || '.' || tablename FROM pg_tables WHERE schemaname = ANY ($1)", schemas
    )
    query = " UNION ".join(f"SELECT '{name}' FROM {name} AS row WHERE row::text ILIKE $1" for (name,) in tables)
    return [name.partition(".")[2] for (name,) in await deployment.sql(query, f"%{text}%")]
