"""The evidence that a row answers a question. Each signal is one number a row; `weights.py` says what each is worth."""

import itertools
from typing import NamedTuple

import numpy as np

from turnlog.models.embed_base import Vectors
from turnlog.query.recall.corpus import ASSISTANT, MEMORY, Corpus, Floats, Layout, Mask
from turnlog.query.recall.periods import Period
from turnlog.query.recall.question import DAYS_TO_TELL, Question
from turnlog.query.recall.terms import is_code

# How much of a match carries to the row so many turns later; earlier, if negative.
_CARRY = {1: 0.9, 2: 0.8, 3: 0.5, 4: 0.5, -1: 0.7, -2: 0.6}
_K1, _B = 1.2, 0.5
# What cosines look like before an owner has enough rows to tell, and how many rows that belief is worth.
_USUAL_MEAN, _USUAL_SPREAD, _USUAL_ROWS = 0.1, 0.1, 10


class Meaning(NamedTuple):
    """The vectors of a question's text and then of its words, and the model's cosine for unrelated texts."""

    vectors: Vectors
    baseline: float


class Evidence(NamedTuple):
    """`signals` compare rows with each other. The rest are absolute, from 0 to 1, and tell whether a row matches at all.

    `shared` is the share of the question's terms that a row has, by their rarity; `similar` is its cosine, and
    `embedded` says whether it has one; `timely` is its nearness to the period that the question names.
    """

    signals: dict[str, Floats]
    shared: Floats
    similar: Floats
    embedded: Mask
    has_code: Mask
    timely: Floats


def gather(corpus: Corpus, question: Question, meaning: Meaning | None, visible: Mask) -> Evidence:
    """Rows that are not `visible` match nothing, and so lend nothing to their neighbours."""
    layout, column = corpus.layout, corpus.layout.column
    counts, asked, phrase = _keyword_matches(corpus, question, visible)
    present = np.minimum(counts, 1)
    rarity = _rarity(present)
    share = rarity / max(rarity.sum(), 1e-9)
    shared = share @ present
    lengths = column["length"].astype(np.float32)
    keywords = _bm25(counts, lengths, rarity)
    top = max(keywords.max(), 1e-9)
    session_counts = np.add.reduceat(counts, layout.starts, axis=1)
    session = _bm25(session_counts, np.add.reduceat(lengths, layout.starts), _rarity(np.minimum(session_counts, 1)))
    in_question = share @ asked

    # A row without a vector is taken to be as close in meaning as it is in words.
    closeness, matches = 4 * shared, present
    similar, embedded = np.zeros(layout.size, np.float32), np.zeros(layout.size, np.bool_)
    if meaning and (found := corpus.cosines(meaning.vectors)):
        embedded = found[1] & visible
        cosines = (found[0] - meaning.baseline) * (embedded / np.float32(1 - meaning.baseline))
        standard = _standardized(cosines, embedded)
        closeness = np.where(embedded, standard[0], closeness)
        similar = cosines[0]
        # A row that is unusually close to a word counts as partly having it: "beagle" for "dog".
        worded, matches = list(question.words), present.copy()
        matches[worded] = np.maximum(present[worded], np.clip((standard[1:] - 1) / 4, 0, 1))

    nearby = matches.copy()
    for by, weight in _CARRY.items():
        np.maximum(nearby, layout.shifted(matches, by, weight), out=nearby)
    timely = _timeliness(column["day"], question.period) * visible
    asks = column["asks"].astype(np.float32)
    tells_time = column["tells_time"].astype(np.float32)
    signals = {
        "keywords": keywords / top,
        "phrase": phrase,
        "meaning": closeness,
        "words_nearby": _relative(share @ nearby),
        "words_in_session": _relative(share @ layout.best_of_groups(matches))[layout.group],
        "session_keywords": _relative(session)[layout.group],
        "session_meaning": layout.best_of_groups(closeness)[layout.group],
        "answers_keywords": layout.shifted(in_question, 1) / max(shared.max(), 1e-9),
        "answers_meaning": layout.shifted(closeness * asks, 1),
        "follows_meaning": layout.shifted(closeness, 2),
        "speaker": _spoken_by(layout, question),
        "side": _on_side(layout, question),
        "date": timely,
        "when": tells_time * question.asks_when,
        "asks": asks,
        "names": column["names"],
        "position": np.log1p(np.minimum(layout.position, 30), dtype=np.float32),
    }
    if EXTRA:
        signals |= EXTRA(locals())
    has_code = present[[index for index, term in enumerate(question.terms) if is_code(term)]].any(axis=0)
    return Evidence(signals, shared, similar, embedded, has_code, timely)


EXTRA = None


def _keyword_matches(corpus: Corpus, question: Question, visible: Mask) -> tuple[Floats, Floats, Floats]:
    """For each term, its count in each row and whether the row asks about it; and the rows with two terms in a row."""
    counts = np.zeros((len(question.terms), corpus.layout.size), np.float32)
    asked, phrase = np.zeros_like(counts), np.zeros(corpus.layout.size, np.float32)
    found = [corpus.occurrences(term) for term in question.terms]
    for index, (_, rows, in_question) in enumerate(found):
        np.add.at(counts[index], rows, np.float32(1))
        asked[index, rows[in_question]] = 1
    for (first, first_rows, _), (second, rows, _) in itertools.pairwise(found):
        if len(first):
            before = first.searchsorted(second) - 1
            phrase[rows[(first[before] == second - 1) & (first_rows[before] == rows)]] = 1
    return counts * visible, asked * visible, phrase * visible


def _rarity(present: Floats) -> Floats:
    having = present.sum(axis=1)
    rarity: Floats = np.log1p((present.shape[1] - having + 0.5) / (having + 0.5))
    return rarity


def _bm25(counts: Floats, lengths: Floats, rarity: Floats) -> Floats:
    damping = _K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))
    return rarity @ (counts * (_K1 + 1) / (counts + damping))


def _relative(values: Floats) -> Floats:
    return values / max(values.max(), 1e-9)


def _standardized(cosines: Floats, embedded: Mask) -> Floats:
    """How many standard deviations each is above its probe's mean. `cosines` is 0 where a row is not `embedded`."""
    rows = int(embedded.sum()) + _USUAL_ROWS
    mean = (cosines.sum(axis=1, keepdims=True) + _USUAL_ROWS * _USUAL_MEAN) / rows
    deviations = (cosines - mean) * embedded
    variance = (np.square(deviations).sum(axis=1, keepdims=True) + _USUAL_ROWS * _USUAL_SPREAD**2) / rows
    standard: Floats = deviations / np.sqrt(variance)
    return standard


def _timeliness(days: Floats, period: Period | None) -> Floats:
    nearness = np.zeros(len(days), np.float32)
    for first, last in period.spans if period else ():
        late, early = np.maximum(days - (last + 1), 0), np.maximum(first - days, 0)
        np.maximum(nearness, np.exp(-late / (DAYS_TO_TELL / 4) - early / 2), out=nearness, casting="same_kind")
    return nearness


def _spoken_by(layout: Layout, question: Question) -> Floats:
    """Of several speakers named, the first is most often the subject. A memory may be about anyone."""
    if not question.actors:
        return np.zeros(layout.size, np.float32)
    spoken: Mask = (layout.column["actor"] == question.actors[0]) | (layout.column["kind"] == MEMORY)
    return spoken * np.float32(1 if len(question.actors) == 1 else 0.4)


def _on_side(layout: Layout, question: Question) -> Floats:
    if question.kind is None:
        return np.zeros(layout.size, np.float32)
    on_side: Floats = ((layout.column["kind"] == ASSISTANT) == (question.kind == ASSISTANT)).astype(np.float32)
    return on_side
