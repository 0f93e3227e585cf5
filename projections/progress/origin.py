"""Which log a schema's projections came from."""

from turnlog.database import Sql
from turnlog.projections.switch import has_table


async def read_origin(sql: Sql) -> tuple[str, str] | None:
    """The log's kind and ID."""
    if not await has_table(sql, "checkpoints"):
        return None
    row = await sql.fetchrow("SELECT log_kind, log_id FROM turnlog.checkpoints LIMIT 1")
    return None if row is None else (row["log_kind"], row["log_id"])


async def forget_origin(sql: Sql) -> None:
    """Free the schema for another log. Its tables are wrong until a replay has replaced them."""
    if await has_table(sql, "checkpoints"):
        await sql.execute("DELETE FROM turnlog.checkpoints")
