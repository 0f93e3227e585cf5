"""What an owner's search index is filled from, checked against, and answered with."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from turnlog.database import Row, Sql
from turnlog.projections.base import columns
from turnlog.projections.search.vectors import IS_EXCERPT


class Scope(NamedTuple):
    """An owner's key, a namespace or None for all, and the key of the model whose vectors count."""

    owner: str
    namespace: str | None
    model: int | None


class Versions(NamedTuple):
    """A hash of an owner's sessions, and of their memories, in each bucket that has any.

    Rows are spread over buckets so that a change to one does not mean listing them all.
    """

    sessions: dict[int, int]
    memories: dict[int, int]


class Stretch(NamedTuple):
    """A session's turns after one seq and up to another."""

    stream: str
    after: int
    through: int


# The views of live rows lack the indexer's columns.
_IN_SCOPE = "owner = $1 AND ($2::text IS NULL OR namespace = $2) AND (expires_at IS NULL OR expires_at > now())"

_SESSIONS = f"""
SELECT *, hashtext(stream) & 31 AS bucket,
    hashtextextended(stream || revision, last_seq + (embedded_through << 32)) AS version
FROM (
    SELECT stream, revision, last_seq,
        CASE WHEN indexed_model = $3 THEN indexed_through ELSE 0 END AS embedded_through
    FROM turnlog.sessions WHERE {_IN_SCOPE} AND live
) AS session
"""

_MEMORIES = f"""
SELECT *, hashtext(body_key) & 31 AS bucket, hashtextextended(body_key, embedded::int) AS version
FROM (
    SELECT body_key, stream, memory, (indexed_model = $3 AND indexed_key = body_key) IS TRUE AS embedded
    FROM turnlog.memories WHERE {_IN_SCOPE} AND text IS NOT NULL
) AS memory
"""

_BY_BUCKET = """(
    SELECT array_agg(bucket), array_agg(version)
    FROM (SELECT bucket, bit_xor(version) AS version FROM ({}) AS listed GROUP BY bucket) AS buckets
)"""
_VERSIONS = f"SELECT * FROM {_BY_BUCKET.format(_SESSIONS)} AS sessions, {_BY_BUCKET.format(_MEMORIES)} AS memories"
_IN_BUCKETS = "SELECT * FROM ({}) AS listed WHERE bucket = ANY ($4)"

_SEQS = """
SELECT wanted, ARRAY(SELECT seq FROM turnlog.turns WHERE stream = wanted COLLATE "C") FROM unnest($1::text[]) AS wanted
"""

_STRETCHES = """
unnest($1::text[], $2::bigint[], $3::bigint[]) WITH ORDINALITY AS wanted (stream, after, through, number)
"""
_IN_STRETCH = "stream = wanted.stream AND seq > wanted.after AND seq <= wanted.through"

# OFFSET 0 keeps each look-up on the primary key, whatever the statistics say.
_TURNS = f"""
SELECT * FROM (
    SELECT wanted.stream, turn.*, sum(octet_length(text)) OVER (ORDER BY number, seq) AS bytes
    FROM {_STRETCHES}, LATERAL (
        SELECT seq, event_id, created_at, role, actor_id, text FROM turnlog.turns AS turn
        WHERE {_IN_STRETCH} AND {IS_EXCERPT} OFFSET 0
    ) AS turn
) AS turn WHERE bytes - octet_length(text) < $4 ORDER BY bytes
"""

_TURN_VECTORS = f"""
SELECT wanted.stream, vector.* FROM {_STRETCHES}, LATERAL (
    SELECT seq, halfvec_send(vector) AS vector FROM turnlog.turn_vectors WHERE {_IN_STRETCH} AND model = $4 OFFSET 0
) AS vector
"""

_WANTED_MEMORIES = "unnest($1::text[], $2::text[], $3::text[]) AS wanted (body_key, stream, memory)"
_IS_WANTED = "stream = wanted.stream AND memory = wanted.memory AND body_key = wanted.body_key"

_MEMORY_TEXTS = f"""
SELECT wanted.body_key, memory.* FROM {_WANTED_MEMORIES}, LATERAL (
    SELECT coalesce(said_at, created_at) AS said_at, cites, producer IS NOT NULL AS extracted, text
    FROM turnlog.live_memories WHERE {_IS_WANTED} OFFSET 0
) AS memory
"""

_MEMORY_VECTORS = f"""
SELECT wanted.body_key, vector.* FROM {_WANTED_MEMORIES}, LATERAL (
    SELECT halfvec_send(vector) AS vector FROM turnlog.memory_vectors WHERE {_IS_WANTED} AND model = $4 OFFSET 0
) AS vector
"""

_EXCERPTS = """
SELECT wanted.stream, wanted.seq, turn.* FROM unnest($2::text[], $3::bigint[]) AS wanted (stream, seq), LATERAL (
    SELECT event_id, turn.created_at, role, actor_id, text, session_id
    FROM turnlog.turns AS turn JOIN turnlog.live_sessions USING (stream)
    WHERE stream = wanted.stream AND seq = wanted.seq AND owner = $1 AND text IS NOT NULL OFFSET 0
) AS turn
"""

_SAME_HOLDER = "owner = found.owner AND namespace IS NOT DISTINCT FROM found.namespace"
_FACT = "memory_id, text, producer, coalesce(said_at, created_at) AS said_at, session_id, cites, fingerprint"

# An extracted fact is answered by the copy that stands for its equals, or else by the next one that still holds.
_FACTS = f"""
SELECT wanted.body_key AS wanted, found.text AS drawn, standing.memory_id, standing.text, standing.said_at,
    standing.session_id, standing.producer IS NOT NULL AS extracted,
    standing.fingerprint IS DISTINCT FROM found.fingerprint AS supersedes,
    CASE WHEN standing.fingerprint IS NULL THEN standing.cites ELSE ARRAY(
        SELECT unnest(cites) FROM (
            SELECT cites FROM turnlog.live_memories WHERE {_SAME_HOLDER} AND fingerprint = standing.fingerprint
            ORDER BY said_at DESC, said_order DESC LIMIT 20
        ) AS copies
    ) END AS cites
FROM {_WANTED_MEMORIES},
LATERAL (SELECT * FROM turnlog.live_memories WHERE {_IS_WANTED} AND owner = $4 OFFSET 0) AS found,
LATERAL (
    SELECT found.memory_id, found.text, found.producer, coalesce(found.said_at, found.created_at) AS said_at,
        found.session_id, found.cites, found.fingerprint WHERE found.fingerprint IS NULL
    UNION ALL (
        SELECT {_FACT} FROM turnlog.resolved_memories AS copy
        WHERE {_SAME_HOLDER} AND fingerprint = found.fingerprint AND superseded_at IS NULL
        ORDER BY copy.said_at DESC LIMIT 1
    ) UNION ALL (
        SELECT {_FACT} FROM turnlog.resolved_memories AS later
        WHERE {_SAME_HOLDER} AND slot = found.slot AND superseded_at IS NULL
            AND (said_at, said_order) > (found.said_at, found.said_order)
        ORDER BY later.said_at LIMIT 1
    )
    LIMIT 1
) AS standing
"""


async def read_versions(sql: Sql, scope: Scope) -> Versions:
    (row,) = await sql.fetch(_VERSIONS, *scope)
    return Versions(*(dict(zip(row[at] or (), row[at + 1] or (), strict=True)) for at in (0, 2)))


async def list_sessions(sql: Sql, scope: Scope, buckets: Collection[int]) -> list[Row]:
    return await sql.fetch(_IN_BUCKETS.format(_SESSIONS), *scope, list(buckets))


async def list_memories(sql: Sql, scope: Scope, buckets: Collection[int]) -> list[Row]:
    return await sql.fetch(_IN_BUCKETS.format(_MEMORIES), *scope, list(buckets))


async def list_seqs(sql: Sql, streams: Sequence[str]) -> dict[str, list[int]]:
    return {stream: seqs for stream, seqs in await sql.fetch(_SEQS, streams)}


async def read_turns(sql: Sql, stretches: Sequence[Stretch], max_bytes: int) -> list[Row]:
    """In order, up to the first turn whose running total of `bytes` reaches `max_bytes`."""
    return await sql.fetch(_TURNS, *columns(stretches), max_bytes)


async def read_turn_vectors(sql: Sql, stretches: Sequence[Stretch], model: int | None) -> list[Row]:
    return await sql.fetch(_TURN_VECTORS, *columns(stretches), model)


async def read_memories(sql: Sql, memories: Sequence[Sequence[str]]) -> list[Row]:
    """A memory is named by its body key, stream and key, here and below."""
    return await sql.fetch(_MEMORY_TEXTS, *columns(memories))


async def read_memory_vectors(sql: Sql, memories: Sequence[Sequence[str]], model: int | None) -> list[Row]:
    return await sql.fetch(_MEMORY_VECTORS, *columns(memories), model)


async def read_excerpts(sql: Sql, owner: str, turns: Sequence[tuple[str, int]]) -> dict[tuple[str, int], Row]:
    rows = await sql.fetch(_EXCERPTS, owner, *columns(turns)) if turns else []
    return {(row["stream"], row["seq"]): row for row in rows}


async def read_facts(sql: Sql, owner: str, memories: Sequence[Sequence[str]]) -> dict[str, Row]:
    """By the body key asked for."""
    rows = await sql.fetch(_FACTS, *columns(memories), owner) if memories else []
    return {row["wanted"]: row for row in rows}
