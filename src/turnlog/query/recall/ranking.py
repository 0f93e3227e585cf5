"""Orders the places that match a question."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from turnlog.query.recall.arrays import Floats, Mask
from turnlog.query.recall.corpus import Corpus
from turnlog.query.recall.floor import relevant
from turnlog.query.recall.layout import Layout
from turnlog.query.recall.question import Question
from turnlog.query.recall.signals import Evidence, Meaning, gather
from turnlog.query.recall.weights import WEIGHTS

# Not fitted: whoever looks up a code or some keywords wants the places that have them before those around them.
_EXACT_WORTH = 4
_ALL_TERMS = 0.999
# The score that is reported as 0.5, and how fast it moves from there.
_EVEN_SCORE, _SCORE_SCALE = 8, 4
_FACTS_OF_A_TURN = 16


class Hit(NamedTuple):
    """A place's own row, as group and seq, and the groups of the facts that were drawn from it."""

    score: float
    group: int
    seq: int
    facts: list[int]


def rank(corpus: Corpus, question: Question, meaning: Meaning | None, visible: Mask, limit: int) -> list[Hit]:
    layout = corpus.layout
    evidence = gather(corpus, question, meaning, visible)
    scores = _scores(evidence)
    exact = evidence.has_code | (evidence.shared > _ALL_TERMS) if question.is_lookup else evidence.has_code
    allowed = relevant(layout, question, evidence, scores) & visible
    scores += exact * np.float32(_EXACT_WORTH)
    places = list(_best(layout, scores, allowed, limit))
    reported = (1 + np.tanh((scores[places] - _EVEN_SCORE) / (2 * _SCORE_SCALE), dtype=np.float64)) / 2
    groups, seqs = layout.column["group"][places].tolist(), layout.column["seq"][places].tolist()
    facts = [corpus.rows["group"][layout.guests_at(place)[:_FACTS_OF_A_TURN]].tolist() for place in places]
    return list(map(Hit, reported.round(4).tolist(), groups, seqs, facts))


def _scores(evidence: Evidence) -> Floats:
    """Logs of odds, up to a constant."""
    scores: Floats = np.zeros_like(evidence.shared)
    for name, values in evidence.signals.items():
        scores += values * np.float32(WEIGHTS[name])
    return scores


def _best(layout: Layout, scores: Floats, allowed: Mask, limit: int) -> Iterator[int]:
    """Best first, then newest first. Of places with the same words, only the first counts."""
    column = layout.column
    seen: set[int] = set()
    left = np.flatnonzero(allowed)
    while len(left):
        enough = min(4 * limit, len(left))
        top = left[scores[left] >= np.partition(scores[left], -enough)[-enough]]
        top = top[np.lexsort((column["key"][top], -column["seq"][top], -column["day"][top], -scores[top].round(4)))]
        for place, wording in zip(top.tolist(), column["wording"][top].tolist(), strict=True):
            if wording not in seen:
                seen.add(wording)
                yield place
                if len(seen) == limit:
                    return
        left = left[~np.isin(column["wording"][left], list(seen))]
