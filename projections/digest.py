"""One hash of all projections, to compare two builds of them."""

import hashlib

from turnlog.database import Database, Sql
from turnlog.projections.catalog import projections

# A sum does not depend on row order, so no table is sorted.
_TABLE = """
SELECT count(*), sum(('x' || left(hash, 15))::bit(60)::bigint), sum(('x' || right(hash, 15))::bit(60)::bigint)
FROM (
    SELECT encode(sha256(convert_to((to_jsonb(row) - $1::text[])::text, 'utf8')), 'hex') AS hash
    FROM turnlog.{table} AS row OFFSET 0
) AS hashes
"""


async def digest(db: Database) -> tuple[str, dict[str, int]]:
    """The hash, and the row count of each table in it."""
    async with db.snapshot() as snapshot:
        return await digest_in(snapshot)


async def digest_in(snapshot: Sql) -> tuple[str, dict[str, int]]:
    tables = {table: left_out for projection in projections() for table, left_out in projection.tables.items()}
    total, counts = hashlib.sha256(), {}
    for table, left_out in sorted(tables.items()):
        ((count, *sums),) = await snapshot.fetch(_TABLE.format(table=table), left_out)
        counts[table] = count
        if count:
            total.update(f"{table} {count} {sums[0]} {sums[1]}\n".encode())
    return total.hexdigest(), counts
