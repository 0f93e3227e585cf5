"""How alike a query and each of some memories are, for a search that has already chosen them by filter."""

import asyncio
from collections.abc import Sequence

from turnlog.database import Sql
from turnlog.models.embedder import Embedder
from turnlog.projections.search.vectors import memory_cosines
from turnlog.query.recall.question import shortened
from turnlog.query.recall.terms import terms, terms_of, topic_words

# A memory's stream, key, body key and text.
Candidate = tuple[str, str, str, str]

# As many as one request can write. While the indexer is further behind, the rest are compared by keyword.
_EMBEDDED_AT_ONCE = 100


async def similarities(sql: Sql, embedder: Embedder, query: str, memories: Sequence[Candidate]) -> list[float]:
    """(1 + cosine) / 2. Without a vector, the share of the query's terms that a memory has stands for its cosine."""
    if not memories:
        return []
    query = shortened(query)
    cosines: dict[str, float] = {}
    vector = await embedder.query(query)
    if vector is not None and embedder.key is not None:
        cosines = await memory_cosines(sql, embedder.key, vector, [memory[:3] for memory in memories])
    if missing := {body_key: text for _, _, body_key, text in memories if body_key not in cosines}:
        cosines |= await asyncio.to_thread(_overlaps, query, missing)
        likeliest = sorted(missing, key=lambda body_key: -cosines[body_key])[:_EMBEDDED_AT_ONCE]
        vectors = await embedder.at_once([missing[body_key] for body_key in likeliest], "document")
        if vector is not None and vectors is not None:
            cosines |= zip(likeliest, (vectors @ vector).tolist(), strict=True)
    return [min(max((1 + cosines[body_key]) / 2, 0.0), 1.0) for _, _, body_key, _ in memories]


def _overlaps(query: str, texts: dict[str, str]) -> dict[str, float]:
    wanted = {term for word in topic_words(query) for term in terms_of(word)}
    return {key: len(wanted.intersection(terms(text))) / max(len(wanted), 1) for key, text in texts.items()}
