"""How alike a query and each of some memories are, for a search that has already chosen them by filter."""

import asyncio
import heapq
from collections.abc import Sequence

from turnlog.database import Sql
from turnlog.models.embed_base import Vectors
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
    vector = await embedder.query(query)
    cosines, likeliest = await _estimates(sql, embedder, query, vector, memories)
    if likeliest:
        vectors = await embedder.at_once(list(likeliest.values()), "document")
        if vector is not None and vectors is not None:
            cosines |= zip(likeliest, (vectors @ vector).tolist(), strict=True)
    return [min(max((1 + cosines[body_key]) / 2, 0.0), 1.0) for _, _, body_key, _ in memories]


async def shortlist(
    sql: Sql, embedder: Embedder, query: str, memories: Sequence[Candidate], places: int
) -> list[Candidate]:
    """Those that `similarities` may put in the first `places`, whatever memories join them. Their order stays."""
    query = shortened(query)
    cosines, likeliest = await _estimates(sql, embedder, query, await embedder.query(query), memories)
    settled = (body_key for _, _, body_key, _ in memories if body_key not in likeliest)
    kept = {*likeliest, *heapq.nlargest(places, settled, key=cosines.__getitem__)}
    return [memory for memory in memories if memory[2] in kept]


async def _estimates(
    sql: Sql, embedder: Embedder, query: str, vector: Vectors | None, memories: Sequence[Candidate]
) -> tuple[dict[str, float], dict[str, str]]:
    """By body key: each one's cosine or what stands for it, and the texts without a vector most worth embedding."""
    cosines: dict[str, float] = {}
    if vector is not None and embedder.key is not None:
        cosines = await memory_cosines(sql, embedder.key, vector, [memory[:3] for memory in memories])
    if missing := {body_key: text for _, _, body_key, text in memories if body_key not in cosines}:
        cosines |= await asyncio.to_thread(_overlaps, query, missing)
    likeliest = heapq.nlargest(_EMBEDDED_AT_ONCE, missing, key=cosines.__getitem__)
    return cosines, {body_key: missing[body_key] for body_key in likeliest}


def _overlaps(query: str, texts: dict[str, str]) -> dict[str, float]:
    wanted = {term for word in topic_words(query) for term in terms_of(word)}
    return {key: len(wanted.intersection(terms(text))) / max(len(wanted), 1) for key, text in texts.items()}
