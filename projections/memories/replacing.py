"""Finds the facts that a new extraction takes the place of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from turnlog.database import Sql

# Facts from these very turns, and from turns with the same text that have since been dropped. Those of a turn that
# is closed to extraction stay.
_REPLACED = """
SELECT fact.stream, fact.memory, fact.memory_id, fact.fingerprint
FROM turnlog.memories AS fact JOIN turnlog.sessions AS session USING (stream)
WHERE fact.stream = ANY ($1) AND fact.owner = session.owner
    AND NOT EXISTS (SELECT FROM turnlog.withdrawn_facts WHERE stream = fact.stream AND cites && fact.cites)
    AND fact.namespace IS NOT DISTINCT FROM session.namespace
    AND (cites[1] IN (SELECT unnest($2::text[])) OR source IN (SELECT unnest($3::text[]))
        AND read_through < (SELECT min(seq) FROM turnlog.turns WHERE stream = fact.stream))
ORDER BY fact.said_order, fact.memory
"""


class Replaced(NamedTuple):
    """The last two are None if the fact's body is gone from the log."""

    memory: str
    memory_id: str | None
    fingerprint: str | None


async def replaced_facts(
    sql: Sql, streams: Sequence[str], turn_ids: Sequence[str], sources: Sequence[str | None]
) -> defaultdict[str, list[Replaced]]:
    """Each stream's, oldest first, given the turns that were read and the sources of the facts found in them."""
    replaced: defaultdict[str, list[Replaced]] = defaultdict(list)
    for stream, *fact in await sql.fetch(_REPLACED, streams, turn_ids, sources):
        replaced[stream].append(Replaced(*fact))
    return replaced
