"""Finds what has no embedding yet, and stores embeddings.

These writes never wait for a row lock, so they cannot hold up or deadlock a fold. What they skip stays due.
"""

from collections.abc import Sequence

import numpy as np
import orjson

from turnlog.database import Row, Sql
from turnlog.models.embed_base import Vectors
from turnlog.projections.base import columns

# System prompts and tool traffic are not what anyone said.
IS_EXCERPT = "turn.role IN ('user', 'assistant') AND turn.text <> ''"

# Two comparisons, because an index cannot answer `<>`.
_OTHER_MODEL = "indexed_model < {model:d} OR indexed_model > {model:d}"

# A key begins with the model, so that work which failed under one is tried at once under the next.
_DUE_SESSIONS = f"""
SELECT '{{model:d}} ' || stream AS key, now() AS ready_at FROM turnlog.sessions
WHERE owner IS NOT NULL AND (index_due OR {_OTHER_MODEL})
"""

_DUE_MEMORIES = f"""
SELECT '{{model:d}} ' || stream || ' ' || memory AS key, now() AS ready_at FROM turnlog.memories
WHERE text IS NOT NULL AND (indexed_key IS DISTINCT FROM body_key OR {_OTHER_MODEL})
"""

# Each session has at least one row. Without a turn, it has none left to embed up to `last_seq`.
_NEXT_TURNS = f"""
SELECT session.stream, store_id, last_seq, turn.seq, turn.text, vector.seq IS NOT NULL AS embedded
FROM turnlog.sessions AS session
LEFT JOIN LATERAL (
    SELECT seq, left(text, $4) AS text FROM turnlog.turns AS turn
    WHERE stream = session.stream AND {IS_EXCERPT}
        AND seq > CASE WHEN indexed_model = $2 THEN indexed_through ELSE 0 END
    ORDER BY seq LIMIT $3
) AS turn ON true
LEFT JOIN LATERAL (
    SELECT seq FROM turnlog.turn_vectors WHERE stream = session.stream AND seq = turn.seq AND model = $2 LIMIT 1
) AS vector ON true
WHERE session.stream = ANY ($1) ORDER BY session.stream, turn.seq
"""

_STORE_TURNS = """
INSERT INTO turnlog.turn_vectors (model, stream, seq, vector)
SELECT $1, new.stream, new.seq, new.vector::halfvec
FROM unnest($2::text[], $3::bigint[], $4::text[]) AS new (stream, seq, vector),
    LATERAL (SELECT FROM turnlog.turns WHERE stream = new.stream AND seq = new.seq FOR KEY SHARE SKIP LOCKED) AS turn
ON CONFLICT (stream, seq) DO UPDATE SET model = excluded.model, vector = excluded.vector
RETURNING stream, seq
"""

_ADVANCE = """
UPDATE turnlog.sessions AS session
SET indexed_model = $1, indexed_through = done.through, index_due = last_seq > done.through
FROM unnest($2::text[], $3::bigint[]) AS done (stream, through),
    LATERAL (SELECT stream FROM turnlog.sessions WHERE stream = done.stream FOR NO KEY UPDATE SKIP LOCKED) AS free
WHERE session.stream = free.stream
"""

_MEMORIES = """
SELECT stream, memory, body_key, left(text, $3) AS text
FROM turnlog.memories JOIN unnest($1::text[], $2::text[]) AS due (stream, memory) USING (stream, memory)
WHERE text IS NOT NULL
"""

_STORE_MEMORIES = """
WITH done AS (
    UPDATE turnlog.memories AS memory SET indexed_model = $1, indexed_key = new.body_key
    FROM unnest($2::text[], $3::text[], $4::text[], $5::text[]) AS new (stream, memory, body_key, vector), LATERAL (
        SELECT stream, memory FROM turnlog.memories
        WHERE stream = new.stream AND memory = new.memory AND body_key = new.body_key FOR NO KEY UPDATE SKIP LOCKED
    ) AS free
    WHERE memory.stream = free.stream AND memory.memory = free.memory
    RETURNING new.*
)
INSERT INTO turnlog.memory_vectors (model, stream, memory, body_key, vector)
SELECT $1, stream, memory, body_key, vector::halfvec FROM done
ON CONFLICT (stream, memory) DO UPDATE
SET model = excluded.model, body_key = excluded.body_key, vector = excluded.vector
"""

_COSINES = """
SELECT body_key, 1 - (vector <=> (SELECT $2::text::halfvec))
FROM turnlog.memory_vectors JOIN unnest($3::text[], $4::text[], $5::text[]) AS wanted (stream, memory, body_key)
    USING (stream, memory, body_key)
WHERE model = $1
"""

_LAST_ERROR = """
SELECT error FROM turnlog_ops.claims
WHERE kind = ANY ($1) AND starts_with(key, $2) AND error IS NOT NULL AND held_until > now() LIMIT 1
"""

# A session's progress is counted again from the vectors that came across, as the live one may have moved since.
_CARRY = """
INSERT INTO turnlog.turn_vectors
SELECT vector.* FROM "{live}".turn_vectors AS vector JOIN "{live}".turns AS old USING (stream, seq)
JOIN turnlog.turns AS turn USING (stream, seq, event_id) WHERE turn.text IS NOT NULL;

INSERT INTO turnlog.memory_vectors
SELECT vector.* FROM "{live}".memory_vectors AS vector JOIN turnlog.memories USING (stream, memory, body_key)
WHERE text IS NOT NULL;

UPDATE turnlog.memories AS memory SET indexed_model = vector.model, indexed_key = vector.body_key
FROM turnlog.memory_vectors AS vector WHERE memory.stream = vector.stream AND memory.memory = vector.memory;

UPDATE turnlog.sessions AS session
SET indexed_model = done.model, indexed_through = done.through, index_due = session.last_seq > done.through
FROM (
    SELECT stream, old.indexed_model AS model, coalesce((
        SELECT min(turn.seq) - 1 FROM turnlog.turns AS turn LEFT JOIN turnlog.turn_vectors AS vector USING (stream, seq)
        WHERE stream = old.stream AND {is_excerpt} AND vector.model IS DISTINCT FROM old.indexed_model
    ), new.last_seq) AS through
    FROM "{live}".sessions AS old JOIN turnlog.sessions AS new USING (stream) WHERE old.indexed_model IS NOT NULL
) AS done WHERE session.stream = done.stream
"""


def due_sessions(model: int) -> str:
    return _DUE_SESSIONS.format(model=model)


def due_memories(model: int) -> str:
    return _DUE_MEMORIES.format(model=model)


async def any_due(sql: Sql, model: int) -> bool:
    return bool(await sql.fetchval(f"SELECT EXISTS ({due_sessions(model)}) OR EXISTS ({due_memories(model)})"))


async def next_turns(sql: Sql, model: int, keys: Sequence[str], limit: int, characters: int) -> list[Row]:
    """Up to `limit` excerpts of each of the `due_sessions`, from where its progress stands."""
    return await sql.fetch(_NEXT_TURNS, [key.split()[1] for key in keys], model, limit, characters)


async def store_turns(sql: Sql, model: int, turns: Sequence[tuple[str, int]], vectors: Vectors) -> set[tuple[str, int]]:
    """Returns the turns that were stored: the others are being erased."""
    return {(stream, seq) for stream, seq in await sql.fetch(_STORE_TURNS, model, *columns(turns), _literals(vectors))}


async def advance(sql: Sql, model: int, through: dict[str, int]) -> None:
    await sql.execute(_ADVANCE, model, list(through), list(through.values()))


async def read_memories(sql: Sql, keys: Sequence[str], characters: int) -> list[Row]:
    """`keys` are those of `due_memories`."""
    return await sql.fetch(_MEMORIES, *columns(key.split()[1:] for key in keys), characters)


async def store_memories(sql: Sql, model: int, memories: Sequence[Row], vectors: Vectors) -> None:
    await sql.execute(_STORE_MEMORIES, model, *columns(memory[:3] for memory in memories), _literals(vectors))


async def memory_cosines(sql: Sql, model: int, query: Vectors, memories: Sequence[Sequence[str]]) -> dict[str, float]:
    """By body key, for those `memories` (stream, memory, body key) that have a vector."""
    rows = await sql.fetch(_COSINES, model, _literals(query[None])[0], *columns(memories))
    return {body_key: cosine for body_key, cosine in rows}


async def last_error(sql: Sql, kinds: Sequence[str], model: int) -> str | None:
    """Why the indexer is failing, in whichever process it runs."""
    error: str | None = await sql.fetchval(_LAST_ERROR, kinds, f"{model} ")
    return error


async def carry(sql: Sql, live: str) -> None:
    await sql.execute(_CARRY.format(live=live, is_excerpt=IS_EXCERPT))


def decoded(sent: Sequence[bytes]) -> Vectors:
    """From `halfvec_send`: two 16-bit fields, then big-endian half floats."""
    return np.frombuffer(b"".join(sent), ">f2").reshape(len(sent), -1)[:, 2:].astype(np.float32)


def _literals(vectors: Vectors) -> list[str]:
    return [
        orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY).decode() for vector in np.ascontiguousarray(vectors)
    ]
