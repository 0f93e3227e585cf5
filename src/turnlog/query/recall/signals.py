"""The evidence that a place answers a question. A signal is one number a place; `weights.py` says what it is worth."""

from typing import NamedTuple

import numpy as np

from turnlog.models.embed_base import Vectors
from turnlog.query.recall.arrays import Floats, Mask
from turnlog.query.recall.corpus import Corpus
from turnlog.query.recall.entries import ASSISTANT, MEMORY, USER
from turnlog.query.recall.layout import Layout
from turnlog.query.recall.periods import Period
from turnlog.query.recall.question import DAYS_TO_TELL, Question
from turnlog.query.recall.terms import is_code

# How much of a match carries to the turn so many later; earlier, if negative.
_CARRY = {1: 0.9, 2: 0.8, 3: 0.5, 4: 0.5, -1: 0.7, -2: 0.6}
_KIN_WORTH = 0.7
_RARITY_POWER = 1.3
_HALF_SATURATING_TURNS = 1.2
# What cosines look like before an owner has enough places to tell, and how many places that belief is worth.
_USUAL_MEAN, _USUAL_SPREAD, _USUAL_PLACES = 0.1, 0.1, 10
# A place without a vector is taken to be as close in meaning as it is in words: this close, if it has them all.
_CLOSENESS_OF_ALL_TERMS = 4
_TRUST_IN_ANOTHER_LANGUAGE = 0.4
_FIRST_OF_SEVERAL_SPEAKERS = 0.4
_OPENING_TURNS = 30


class Meaning(NamedTuple):
    """A question's vector, and the cosine that the model gives it with unrelated text."""

    vector: Vectors
    baseline: float
    language_is_known: bool


class Evidence(NamedTuple):
    """`signals` compare places with each other, and one left out is 0. The rest tell whether a place matches at all.

    `shared` is the share of the question's terms that a place has, by their rarity; `similar` is its cosine above the
    baseline, if it is `embedded`; `timely` is its nearness to the period that the question names.
    """

    signals: dict[str, Floats | Mask]
    shared: Floats
    similar: Floats
    embedded: Mask
    language_is_known: bool
    has_code: Mask
    timely: Floats


def gather(corpus: Corpus, question: Question, meaning: Meaning | None, visible: Mask) -> Evidence:
    """Places that are not `visible` match nothing, and so lend nothing to their neighbours."""
    layout, column = corpus.layout, corpus.layout.column
    signals, shared, has_code = _keyword_signals(corpus, question, visible)
    closeness = _CLOSENESS_OF_ALL_TERMS * shared
    similar, embedded = np.zeros(layout.size, np.float32), np.zeros(layout.size, np.bool_)
    if meaning and (found := corpus.cosines(meaning.vector)):
        embedded = found[1] & visible
        similar = (found[0] - meaning.baseline) * (embedded / np.float32(1 - meaning.baseline))
        trust = embedded * np.float32(1 if meaning.language_is_known else _TRUST_IN_ANOTHER_LANGUAGE)
        closeness += trust * (_standardized(similar, embedded) - closeness)
    timely = _timeliness(column["day"], question.period) * visible
    signals |= {
        "meaning": closeness,
        "meaning_nearby": _carried(layout, np.maximum(closeness, 0)),
        "meaning_in_session": layout.best_in_group(closeness),
        "substance": column["substance"],
        "asks": column["asks"],
        "names": column["names"],
        "position": np.log1p(np.minimum(layout.position, _OPENING_TURNS), dtype=np.float32),
    }
    if question.actors:
        # Of several speakers named, the first is most often the subject. A memory may be about anyone.
        spoken = (column["actor"] == question.actors[0]) | (column["kind"] == MEMORY)
        signals["speaker"] = spoken * np.float32(1 if len(question.actors) == 1 else _FIRST_OF_SEVERAL_SPEAKERS)
    else:
        signals["meaning_alone"] = closeness
    if question.side is not None:
        signals["side"] = (column["kind"] == ASSISTANT) == (question.side == ASSISTANT)
    if question.period:
        signals |= {"date": timely, "date_told": timely * column["tells_time"]}
    elif question.side == USER:
        first, last = layout.days
        signals["recent"] = ((column["day"] - first) / (last + 1 - first)).astype(np.float32)
    if question.asks_when:
        signals["time_asked"] = column["tells_time"]
    if question.asks_name:
        signals["name_asked"] = column["names"]
    return Evidence(signals, shared, similar, embedded, not meaning or meaning.language_is_known, has_code, timely)


def _keyword_signals(
    corpus: Corpus, question: Question, visible: Mask
) -> tuple[dict[str, Floats | Mask], Floats, Mask]:
    """The signals, then `shared` and `has_code`."""
    layout, size = corpus.layout, corpus.layout.size
    matches = corpus.postings.find(question.terms)
    places = layout.place[matches.row]
    strengths = np.where(matches.exact, np.float32(1), np.float32(_KIN_WORTH)) * visible[places]

    def by_term(values: Floats) -> Floats:
        table = np.zeros(len(question.terms) * size, np.float32)
        np.maximum.at(table, matches.term * size + places, values)
        return table.reshape(-1, size)

    has = by_term(strengths)
    rarity = _rarity(has) ** _RARITY_POWER
    worth = _tempered(rarity)
    signals: dict[str, Floats | Mask] = {
        "words": _summed(worth, by_term(strengths * ~matches.asked)),
        "words_nearby": _summed(worth, _carried(layout, has)),
    }
    if matches.asked.any():
        signals["answers"] = layout.shifted(_summed(worth, by_term(strengths * matches.asked)), 1)
    counts = np.add.reduceat(has, layout.starts, axis=1) if layout.has_conversations else has
    saturated = counts / (counts + _HALF_SATURATING_TURNS)
    signals["words_in_session"] = _summed(_tempered(_rarity(np.minimum(counts, 1))), saturated)[layout.group]
    exactly = has == 1
    has_code = exactly[[index for index, term in enumerate(question.terms) if is_code(term)]].any(axis=0)
    return signals, _summed(rarity / rarity.sum(), exactly), has_code


def _rarity(has: Floats) -> Floats:
    """BM25's inverse document frequency of each row's term."""
    having = has.sum(axis=1)
    rarity: Floats = np.log1p((has.shape[1] - having + 0.5) / (having + 0.5))
    return rarity


def _tempered(rarity: Floats) -> Floats:
    """Between a sum, by which a long question would drown the other signals, and a mean, by which a vague one would."""
    tempered: Floats = rarity / np.sqrt(rarity.sum())
    return tempered


def _summed(weights: Floats, rows: Floats | Mask) -> Floats:
    total: Floats = np.einsum("t,tp->p", weights, rows)
    return total


def _carried(layout: Layout, values: Floats) -> Floats:
    """The best of a place's own value and what its neighbours lend it."""
    if not layout.has_conversations:
        return values
    best = values.copy()
    for by, share in _CARRY.items():
        lent = layout.shifted(values, by)
        lent *= share
        np.maximum(best, lent, out=best)
    return best


def _standardized(cosines: Floats, embedded: Mask) -> Floats:
    """How many standard deviations each is above the mean. `cosines` is 0 where a place is not `embedded`."""
    places = int(np.count_nonzero(embedded)) + _USUAL_PLACES
    deviations = (cosines - (cosines.sum() + _USUAL_PLACES * _USUAL_MEAN) / places) * embedded
    variance = (np.square(deviations).sum() + _USUAL_PLACES * _USUAL_SPREAD**2) / places
    standard: Floats = deviations / np.sqrt(variance)
    return standard


def _timeliness(days: Floats, period: Period | None) -> Floats:
    nearness = np.zeros(len(days), np.float32)
    for first, last in period.spans if period else ():
        late, early = np.maximum(days - (last + 1), 0), np.maximum(first - days, 0)
        np.maximum(nearness, np.exp(-late / (DAYS_TO_TELL / 4) - early / 2), out=nearness, casting="same_kind")
    return nearness
