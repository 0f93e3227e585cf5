"""The links that were shared in each session. From this folder: turnlog project shared_links"""

import re

from turnlog import CustomProjection
from turnlog.wire.tail import TurnAdded, TurnsRemoved

TABLES = """
CREATE TABLE links (stream text, event_id text, store_id text, session_id text, owner_id text, host text, url text);
CREATE INDEX ON links (stream);
CREATE VIEW hosts AS SELECT store_id, host, count(*) AS links FROM links GROUP BY 1, 2;
"""

LINK = re.compile(r"https?://([\w.-]*\w)(?:\S*[\w/])?")


async def fold(sql, changes):
    for change in changes:
        if isinstance(change, TurnAdded):
            turn = (change.stream, change.event_id, change.store_id, change.session_id, change.owner_id)
            for link in LINK.finditer(change.text):
                await sql.execute("INSERT INTO links VALUES ($1, $2, $3, $4, $5, $6, $7)", *turn, link[1], link[0])
        elif isinstance(change, TurnsRemoved):  # what was erased must leave these tables too
            await sql.execute(
                "DELETE FROM links WHERE stream = $1 AND ($2::text[] IS NULL OR event_id = ANY ($2))",
                change.stream,
                change.event_ids,
            )


PROJECTION = CustomProjection("links", TABLES, fold, version=1)
