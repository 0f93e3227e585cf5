"""Finds the facts that a new extraction takes the place of."""

from collections import defaultdict
from collections.abc import Sequence

from turnlog.database import Sql

# Facts from these very turns, and from turns with the same text that have since been dropped. Those of a turn that
# is closed to extraction stay.
_REPLACED = """
SELECT fact.stream, fact.memory FROM turnlog.memories AS fact JOIN turnlog.sessions AS session USING (stream)
WHERE fact.stream = ANY ($1) AND fact.owner = session.owner
    AND NOT EXISTS (SELECT FROM turnlog.withdrawn_facts WHERE stream = fact.stream AND cites && fact.cites)
    AND fact.namespace IS NOT DISTINCT FROM session.namespace
    AND (cites[1] IN (SELECT unnest($2::text[])) OR source IN (SELECT unnest($3::text[]))
        AND read_through < (SELECT min(seq) FROM turnlog.turns WHERE stream = fact.stream))
"""


async def replaced_facts(
    sql: Sql, streams: Sequence[str], turn_ids: Sequence[str], sources: Sequence[str | None]
) -> defaultdict[str, list[str]]:
    """The memory keys of each stream, given the turns that were read and the sources of the facts found in them."""
    replaced: defaultdict[str, list[str]] = defaultdict(list)
    for stream, memory in await sql.fetch(_REPLACED, streams, turn_ids, sources):
        replaced[stream].append(memory)
    return replaced
