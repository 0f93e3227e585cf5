"""The bodies that are erased but have yet to leave the log."""

from collections.abc import AsyncIterator

from turnlog.database import Sql

_PAGE = """
SELECT partition, log_offset, body_key FROM turnlog.purges WHERE (partition, log_offset, body_key) > ($1, $2, $3)
ORDER BY 1, 2, 3 LIMIT 10000
"""


async def read_unpurged(sql: Sql) -> AsyncIterator[list[str]]:
    after: tuple[object, ...] = (-1, 0, "")
    while page := await sql.fetch(_PAGE, *after):
        yield [row["body_key"] for row in page]
        after = tuple(page[-1])
