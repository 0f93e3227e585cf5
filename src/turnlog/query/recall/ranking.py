"""Orders the places that match a question, and decides between a turn and the facts drawn from it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from turnlog.query.recall.corpus import Corpus, Floats, Layout, Mask
from turnlog.query.recall.floor import relevant
from turnlog.query.recall.question import Question
from turnlog.query.recall.signals import Evidence, Meaning, gather
from turnlog.query.recall.weights import WEIGHTS


class Hit(NamedTuple):
    """A place's own row, and the row of its fact that bears most on the question, as group and seq.

    `fact_suffices` if the fact says what the turn does.
    """

    score: float
    group: int
    seq: int
    fact_group: int | None
    fact_suffices: bool


def rank(corpus: Corpus, question: Question, meaning: Meaning | None, visible: Mask, limit: int) -> list[Hit]:
    evidence = gather(corpus, question, meaning, visible)
    scores = score(evidence)
    column = corpus.layout.column
    wanted = set(map(hash, question.terms))
    hits = []
    for place in _best(corpus.layout, scores, relevant(corpus.layout, question, evidence, scores) & visible, limit):
        fact_group, suffices = _fact_at(corpus, place, wanted)
        likelihood = 1 / (1 + np.exp((_EVEN_SCORE - scores[place]) / _SCORE_SCALE))
        hits.append(
            Hit(
                round(float(likelihood), 4),
                int(column["group"][place]),
                int(column["seq"][place]),
                fact_group,
                suffices,
            )
        )
    return hits


_EVEN_SCORE, _SCORE_SCALE = 8, 3


def score(evidence: Evidence) -> Floats:
    return np.array([WEIGHTS[name] for name in evidence.signals], np.float32) @ np.array(
        list(evidence.signals.values())
    )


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


def _fact_at(corpus: Corpus, place: int, wanted: set[int]) -> tuple[int | None, bool]:
    guests = corpus.layout.guests_at(place)
    if not guests:
        return None, False
    facts = {row: corpus.terms_of_row(row)[0] for row in guests}
    best, *others = sorted(facts, key=lambda row: -len(facts[row] & wanted))
    matched = facts[best] & wanted
    if others and len(facts[others[0]] & wanted) == len(matched):
        return None, False  # the turn holds them all
    said, stated = corpus.terms_of_row(corpus.layout.order[place])
    says_the_same = 2 * len(facts[best] & stated) > len(stated) and matched >= said & wanted
    return int(corpus.rows["group"][best]), says_the_same or matched > said & wanted
