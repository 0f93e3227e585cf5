"""Applies numbered SQL files, each once."""

from collections.abc import Iterable
from importlib import resources
from typing import Literal

import asyncpg

from turnlog.database import Database
from turnlog.errors import Misconfigured


async def migrate(
    db: Database, schema: Literal["turnlog", "turnlog_log", "turnlog_ops"], packages: Iterable[str]
) -> None:
    """Bring one schema up to date from the `NNN_name.sql` files of `packages`. Safe to run from many processes."""
    try:
        async with db.transaction() as tx:
            await tx.lock("turnlog_ops.migrations")
            if await tx.fetchval("SELECT to_regclass($1)", db.qualify(f"{schema}.migrations")) is None:
                await tx.execute(
                    f"CREATE SCHEMA IF NOT EXISTS {db.qualify(schema + '.').rstrip('.')};"
                    f"CREATE TABLE {schema}.migrations (package text, name text, PRIMARY KEY (package, name))"
                )
            applied = await tx.fetch(f"SELECT package, name FROM {schema}.migrations")
            for package in packages:
                files = {file.name: file for file in resources.files(package).iterdir() if file.name.endswith(".sql")}
                done = {row["name"] for row in applied if row["package"] == package}
                if unknown := done - files.keys():
                    raise Misconfigured(f"A newer Turnlog wrote this database ({package}/{min(unknown)}). Upgrade.")
                for name in sorted(files.keys() - done):
                    await tx.execute(files[name].read_text(encoding="utf-8"))
                    await tx.execute(f"INSERT INTO {schema}.migrations VALUES ($1, $2)", package, name)
    except (asyncpg.InsufficientPrivilegeError, asyncpg.FeatureNotSupportedError) as error:
        raise Misconfigured(
            f"Cannot create the tables ({error.args[0]}). Check for pgvector and the CREATE privilege."
        ) from error
