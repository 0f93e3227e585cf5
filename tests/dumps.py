"""A deployment's three schemas as plain SQL, which any client can load."""

import asyncio
import re

import asyncpg

from turnlog.local import programs

_NOISE = re.compile(r"^(--.*|\\(un)?restrict .*|SET .*|SELECT pg_catalog\.set_config.*|)\n", re.MULTILINE)


async def dump(dsn, schema, *more):
    tool = await asyncio.to_thread(programs.postgres_bin) / "pg_dump"
    options = ["--no-owner", "--no-privileges", "--rows-per-insert=1000", f"--schema={schema}(|_log|_ops)"]
    process = await asyncio.create_subprocess_exec(tool, *options, *more, dsn, stdout=asyncio.subprocess.PIPE)
    sql, _ = await process.communicate()
    assert process.returncode == 0
    return "CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;\n" + _NOISE.sub("", sql.decode())


async def load(dsn, schema, sql):
    """In place of whatever the schemas hold."""
    connection = await asyncpg.connect(dsn)
    try:
        await connection.execute(f"DROP SCHEMA IF EXISTS {schema}, {schema}_log, {schema}_ops CASCADE;\n{sql}")
    finally:
        await connection.close()
