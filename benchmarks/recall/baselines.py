"""Keyword search alone and embeddings alone, over "speaker: text", with Turnlog's own terms and model."""

import math
from collections import Counter
from statistics import fmean

import numpy as np

from benchmarks.recall.labelled import DEPTH, Answers, LabelledSet, Line, name_of, with_speaker
from turnlog.models.embedder import Embedder
from turnlog.query.recall.terms import terms

_K1, _B = 1.2, 0.75


def bm25(chats: LabelledSet) -> Answers:
    owners = {owner: _Bm25(turns) for owner, turns in chats.turns_by_owner().items()}
    return [owners[question["ownerId"]].search(question["question"]) for question in chats.questions]


async def embeddings(chats: LabelledSet, embedder: Embedder) -> Answers:
    owners = chats.turns_by_owner()
    vectors = {owner: await embedder.documents(list(map(with_speaker, turns))) for owner, turns in owners.items()}
    queries = await embedder.at_once([question["question"] for question in chats.questions], "query")
    assert queries is not None
    return [
        [name_of(owners[question["ownerId"]][at]) for at in np.argsort(-vectors[question["ownerId"]] @ query)[:DEPTH]]
        for question, query in zip(chats.questions, queries, strict=True)
    ]


class _Bm25:
    def __init__(self, turns: list[Line]) -> None:
        self._turns = {name_of(turn): Counter(terms(with_speaker(turn))) for turn in turns}
        self._having = Counter(term for counts in self._turns.values() for term in counts)
        self._usual_length = fmean(counts.total() for counts in self._turns.values())

    def search(self, query: str) -> list[str]:
        wanted = set(terms(query))
        scores = {name: score for name, counts in self._turns.items() if (score := self._score(counts, wanted))}
        return sorted(scores, key=lambda name: -scores[name])[:DEPTH]

    def _score(self, counts: Counter[str], wanted: set[str]) -> float:
        damping = _K1 * (1 - _B + _B * counts.total() / self._usual_length)
        return sum(self._rarity(term) * counts[term] / (counts[term] + damping) for term in wanted & counts.keys())

    def _rarity(self, term: str) -> float:
        return math.log1p((len(self._turns) - self._having[term] + 0.5) / (self._having[term] + 0.5))
