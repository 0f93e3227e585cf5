"""Puts rebuilt tables in the place of the live ones."""

from collections.abc import Sequence

import asyncpg

from turnlog.database import Database, Sql
from turnlog.errors import Misconfigured

_RELATIONS = """
SELECT quote_ident(relname) AS name, relkind = 'v' AS is_view FROM pg_class
WHERE relnamespace = to_regnamespace($1) AND relkind IN ('r', 'v')
"""

# The privileges that operators gave, such as an analyst's SELECT, as statements for the tables that take over.
_GRANTS = """
SELECT format('GRANT %s ON %I.%I TO %s', privilege_type, $1::text, relname,
    CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
FROM pg_class, aclexplode(relacl)
WHERE relnamespace = to_regnamespace($1) AND quote_ident(relname) = ANY ($2) AND grantee <> relowner
"""


def rebuild_of(live: Database) -> Database:
    return live.beside(f"{live.schema}_rebuild")


async def try_lock_rebuild(tx: Sql) -> bool:
    """Held for as long as a rebuild runs."""
    name = tx.qualify("turnlog_ops.rebuild")
    return bool(await tx.fetchval("SELECT pg_try_advisory_xact_lock(hashtextextended($1, 0))", name))


async def discard_rebuild(live: Database) -> None:
    await live.execute(f'DROP SCHEMA IF EXISTS "{rebuild_of(live).projections}" CASCADE')


async def discard_abandoned_rebuild(live: Database) -> None:
    """A rebuild that was killed leaves text behind which no erasure would reach."""
    if await live.fetchval("SELECT to_regnamespace($1)::text", rebuild_of(live).projections):
        async with live.transaction() as tx:
            if await try_lock_rebuild(tx):
                await discard_rebuild(live)


async def has_table(sql: Sql, table: str) -> bool:
    return await sql.fetchval("SELECT to_regclass($1)::text", sql.qualify(f"turnlog.{table}")) is not None


async def stop_folds(tx: Sql) -> None:
    """No fold writes without locking its checkpoints, so this holds them all until `tx` ends."""
    await tx.execute("LOCK turnlog.checkpoints IN EXCLUSIVE MODE")


async def take_over(tx: Sql, live: Database, retired: Sequence[str] = ()) -> None:
    """Tables move one by one, so that whatever else is in the live schema stays, unless it is `retired`."""
    source, target = rebuild_of(live).projections, live.projections
    relations = await tx.fetch(_RELATIONS, source)
    grants = await tx.fetch(_GRANTS, target, [relation["name"] for relation in relations])
    statements = [] if await tx.fetchval("SELECT to_regnamespace($1)::text", target) else [f'CREATE SCHEMA "{target}"']
    replaced = {*retired, *(relation["name"] for relation in relations)}
    old = [relation for relation in await tx.fetch(_RELATIONS, target) if relation["name"] in replaced]
    for kind, is_view in (("VIEW", True), ("TABLE", False)):
        if names := [f'"{target}".{relation["name"]}' for relation in old if relation["is_view"] == is_view]:
            statements.append(f"DROP {kind} IF EXISTS {', '.join(names)}")
    statements += [f'ALTER TABLE "{source}".{relation["name"]} SET SCHEMA "{target}"' for relation in relations]
    try:
        await tx.execute(";".join([*statements, *(grant for (grant,) in grants), f'DROP SCHEMA "{source}"']))
    except asyncpg.DependentObjectsStillExistError as error:
        raise Misconfigured(
            f"Something of yours depends on a table that the replay replaces ({error.as_dict().get('detail')}). "
            "Drop it, replay, and create it again."
        ) from error


async def analyze(db: Database) -> None:
    """Give the planner statistics before the first read needs them."""
    tables = [f"turnlog.{row['name']}" for row in await db.fetch(_RELATIONS, db.projections) if not row["is_view"]]
    await db.execute(f"ANALYZE {', '.join(tables)}")
