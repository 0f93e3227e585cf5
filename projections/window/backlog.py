"""What the summarizer and the extractor have yet to read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from turnlog.database import Row, Sql
from turnlog.projections.base import columns

# Of a longer turn, only its `head` and `tail` are read.
HEAD_CHARACTERS, TAIL_CHARACTERS = 14_000, 2000

# A session without clear IDs is about to be erased: their body has already left the log.
DUE_SUMMARIES = """
SELECT stream AS key, '-infinity'::timestamptz AS ready_at FROM turnlog.live_sessions
WHERE summary_due AND turn_count - summarized_turns > summary_retains AND store_id IS NOT NULL
"""

_DUE_FACTS = """
SELECT stream AS key, facts_due_at + interval '{delay:f} s' AS ready_at FROM turnlog.live_sessions
WHERE facts_due_at IS NOT NULL AND owner_id IS NOT NULL ORDER BY facts_due_at
"""

_LONG = (
    f"octet_length(text) > {HEAD_CHARACTERS + TAIL_CHARACTERS} AND length(text) > {HEAD_CHARACTERS + TAIL_CHARACTERS}"
)
_TURN = f"""
seq, event_id, role, actor_id, created_at, recorded_at,
CASE WHEN {_LONG} THEN left(text, {HEAD_CHARACTERS}) ELSE coalesce(text, '') END AS head,
CASE WHEN {_LONG} THEN right(text, {TAIL_CHARACTERS}) END AS tail
"""

_NEXT = f"""
SELECT wanted.stream, found, {_TURN}
FROM unnest($1::text[], $2::bigint[], $3::bigint[]) AS wanted (stream, after, most), LATERAL (
    SELECT *, count(*) OVER () AS found, sum(size) OVER (ORDER BY seq) - size AS size_before
    FROM (
        SELECT *, least(coalesce(octet_length(text), 0), {HEAD_CHARACTERS + TAIL_CHARACTERS}) AS size FROM turnlog.turns
        WHERE stream = wanted.stream COLLATE "C" AND seq > after AND (role = $5 OR $5 IS NULL) ORDER BY seq LIMIT most
    ) AS candidates
) AS turn
WHERE size_before < $4 ORDER BY wanted.stream, seq
"""

_BEFORE = f"SELECT {_TURN} FROM turnlog.turns WHERE stream = $1 AND seq <= $2 ORDER BY seq DESC LIMIT $3"

_SESSIONS_TO_RESET = """
SELECT stream FROM turnlog.live_sessions
WHERE store = $1 AND owner IS NOT NULL AND turn_count > 0 AND stream > $2 AND {which} ORDER BY stream LIMIT $3
"""


class Stretch(NamedTuple):
    """Up to `most` turns of a stream, after the seq `after`."""

    stream: str
    after: int
    most: int


def due_facts(delay_seconds: float) -> str:
    return _DUE_FACTS.format(delay=delay_seconds)


async def read_stretches(
    sql: Sql, stretches: Iterable[Stretch], size: int, role: str | None = None
) -> defaultdict[str, list[Row]]:
    """Each stream's turns, until they weigh `size` bytes. `found` counts those there were before that cut."""
    turns: defaultdict[str, list[Row]] = defaultdict(list)
    if arrays := list(columns(stretches)):
        for row in await sql.fetch(_NEXT, *arrays, size, role):
            turns[row["stream"]].append(row)
    return turns


async def read_before(sql: Sql, stream: str, through: int, count: int) -> Sequence[Row]:
    return (await sql.fetch(_BEFORE, stream, through, count))[::-1]


async def sessions_with_facts(
    sql: Sql, store: str, after: str, limit: int, owner: str | None, stream: str | None
) -> list[str]:
    """A page of the sessions that facts can be extracted from."""
    filters = {name: value for name, value in {"owner": owner, "stream": stream}.items() if value}
    which = " AND ".join(f"{name} = ${n}" for n, name in enumerate(filters, 4)) or "true"
    rows = await sql.fetch(_SESSIONS_TO_RESET.format(which=which), store, after, limit, *filters.values())
    return [row["stream"] for row in rows]
