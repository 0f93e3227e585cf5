"""The schema of a projection that a user brings: its tables, and how far they have come."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import asyncpg

from turnlog.database import Database, Sql
from turnlog.errors import Invalid, Misconfigured, Unavailable
from turnlog.projections import switch
from turnlog.projections.progress.checkpoints import StaleCheckpoint
from turnlog.wire.tail import Change

_NAME_BYTES = 63
# Under Postgres's deadlock timeout, so that it is the switch that gives way to a reader.
_SWITCH_SETUP = "SET LOCAL lock_timeout = '500ms'"

# `relations` are those that this version made. Whatever else is in the live schema is left alone.
_CHECKPOINT = """
CREATE TABLE _checkpoint AS SELECT {version} AS version, '{position}'::text AS position, now() AS updated_at, ARRAY(
    SELECT quote_ident(relname) FROM pg_class WHERE relnamespace = current_schema()::regnamespace
) AS relations
"""

_MOVE = "UPDATE _checkpoint SET position = $3, updated_at = now() WHERE (version, position) = ($1, $2) RETURNING true"

_UNMOVABLE = """
SELECT pg_describe_object(classid, objid, 0) FROM pg_depend LEFT JOIN pg_class ON pg_class.oid = objid
WHERE refclassid = 'pg_namespace'::regclass AND refobjid = current_schema()::regnamespace
    AND coalesce(relkind, '') NOT IN ('r', 'v')
    AND NOT EXISTS (SELECT FROM pg_depend AS owner WHERE owner.objid = pg_class.oid AND owner.deptype IN ('a', 'i'))
"""


@dataclass(frozen=True)
class CustomProjection:
    """`tables` is SQL that creates tables, indexes and views. `fold` applies a batch of changes to them.

    Both name the tables without a schema. Raise `version` after changing either, and the tables are built anew.
    """

    name: str
    tables: str
    fold: Callable[[Sql, list[Change]], Awaitable[None]]
    version: int = 1

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name) or self.name.endswith(("_rebuild", "_log", "_ops")):
            raise Invalid(
                f"A projection's name takes a-z, 0-9 and _, and ends in none of _rebuild, _log and _ops: {self.name!r}."
            )


class _Mark(NamedTuple):
    version: int
    position: str
    relations: list[str]


class CustomSchema:
    """A projection is built in a second schema, whose tables take the live ones' place once they have caught up."""

    def __init__(self, db: Database, projection: CustomProjection) -> None:
        self.live = Database(db.pool, f"{db.schema}_x_{projection.name}")
        self.rebuild = switch.rebuild_of(self.live)
        self._projection = projection
        if len(self.rebuild.projections) > _NAME_BYTES:
            raise Invalid(f"The schema name {self.live.schema!r} is too long. Give the projection a shorter name.")

    async def prepare(self, start: str, *, anew: bool = False) -> tuple[Database, str]:
        """Where to fold, and from which position. `start` is the log's first position."""
        wanted, log = self._projection.version, start.partition("-")[0]
        async with self._alone() as tx:
            marks = {db: mark for db in (self.rebuild, self.live) if not anew and (mark := await _read_mark(tx, db))}
            for db, mark in marks.items():
                if mark.version > wanted:
                    raise Misconfigured(
                        f"The projection {self._projection.name!r} is at version {mark.version}, and this code at "
                        f"{wanted}. To go back, run `turnlog project --rebuild`."
                    )
                if mark.version == wanted and mark.position.startswith(log):
                    return db, mark.position
            await self._create(tx, start)
            return self.rebuild, start

    async def fold(self, db: Database, changes: list[Change], old: str, new: str) -> None:
        """Raises StaleCheckpoint, having changed nothing, unless the tables are at `old`."""
        async with db.transaction(_search_path(db)) as tx:
            if not await tx.fetchval(_MOVE, self._projection.version, old, new):
                raise StaleCheckpoint
            if changes:
                with _no_outage_if_missing():
                    await self._projection.fold(tx, changes)

    async def switch(self, position: str) -> None:
        async with self._alone(_SWITCH_SETUP) as tx:
            built, old = await _read_mark(tx, self.rebuild), await _read_mark(tx, self.live)
            if built is None or (built.version, built.position) != (self._projection.version, position):
                raise StaleCheckpoint
            await switch.take_over(tx, self.live, old.relations if old else ())

    async def drop(self, *schemas: Database) -> None:
        async with self._alone() as tx:
            for db in schemas:
                await tx.execute(f'DROP SCHEMA IF EXISTS "{db.projections}" CASCADE')

    async def _create(self, tx: Sql, start: str) -> None:
        name = self.rebuild.projections
        await tx.execute(
            f'DROP SCHEMA IF EXISTS "{name}" CASCADE; CREATE SCHEMA "{name}"; {_search_path(self.rebuild)}'
        )
        with _no_outage_if_missing():
            await tx.execute(self._projection.tables)
        if unmovable := await tx.fetchval(_UNMOVABLE):
            raise Invalid(f"A projection's `tables` may create only tables, indexes and views, not {unmovable}.")
        await tx.execute(_CHECKPOINT.format(version=int(self._projection.version), position=start))

    @asynccontextmanager
    async def _alone(self, setup: str = "") -> AsyncIterator[Sql]:
        async with self.live.transaction(setup) as tx:
            await tx.lock("turnlog.custom")
            yield tx


async def _read_mark(tx: Sql, db: Database) -> _Mark | None:
    table = f'"{db.projections}"._checkpoint'
    if await tx.fetchval("SELECT to_regclass($1)::text", table) is None:
        return None
    row = await tx.fetchrow(f"SELECT version, position, relations FROM {table}")
    return None if row is None else _Mark(*row)


def _search_path(db: Database) -> str:
    """Extensions keep their types in `public`."""
    return f'SET LOCAL search_path = "{db.projections}", public'


@contextmanager
def _no_outage_if_missing() -> Iterator[None]:
    """A table that a user's SQL does not find is misspelt, and waiting would not bring it."""
    try:
        yield
    except Unavailable as error:
        if isinstance(error.__cause__, asyncpg.UndefinedTableError):
            raise Misconfigured(f"The projection's SQL failed: {error.__cause__.args[0]}.") from error
        raise
