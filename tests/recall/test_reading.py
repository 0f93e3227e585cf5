"""The parts that need no server: dates, sides, and the inverted index."""

from datetime import UTC, date, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnlog.query.recall.corpus import Corpus
from turnlog.query.recall.entries import ASSISTANT, USER, Entry, analyse
from turnlog.query.recall.periods import find_period
from turnlog.query.recall.question import read_question
from turnlog.query.recall.ranking import rank
from turnlog.query.recall.terms import terms, words

TODAY = date(2024, 3, 15)
seeded = settings(max_examples=150, derandomize=True, deadline=None)


def corpus_of(texts, at=datetime(2023, 5, 1, tzinfo=UTC), corpus=None):
    corpus = corpus or Corpus()
    corpus.add(analyse([Entry(0, seq, seq, at, USER, 0, text) for seq, text in enumerate(texts, 1)]))
    return corpus


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("on 7 May, 2023", "2023-05-07", "2023-05-07"),
        ("May 7th 2023", "2023-05-07", "2023-05-07"),
        ("on 2023-05-07?", "2023-05-07", "2023-05-07"),
        ("el 7 de mayo de 2023", "2023-05-07", "2023-05-07"),
        ("2023年5月7日", "2023-05-07", "2023-05-07"),
        ("in December", "2023-12-01", "2023-12-31"),
        ("during 2022", "2022-01-01", "2022-12-31"),
        ("yesterday", "2024-03-14", "2024-03-14"),
    ],
)
def test_a_query_names_a_period(query, first, last):
    (span,) = find_period(query, TODAY, range(2023, 2024)).spans
    assert [date.fromordinal(day).isoformat() for day in span] == [first, last]


@pytest.mark.parametrize("query", ["May I ask?", "April is my sister", "on 31 February 2023", "AB-2023-05-07", "2023"])
def test_what_only_looks_like_a_date(query):
    assert find_period(query, TODAY, range(2023, 2024)) is None


@pytest.mark.parametrize(
    ("query", "side"),
    [
        ("Where do I work?", USER),
        ("Do you need my address?", USER),
        ("Which hotel did you suggest for my trip?", ASSISTANT),
        ("Remind me of the steps you listed", ASSISTANT),
        ("I forget the hotel that we talked about", None),
        ("How do I boil an egg?", None),
    ],
)
def test_whose_words_a_query_asks_for(query, side):
    assert read_question(query, corpus_of(["a"]).layout, {}, TODAY).side == side


@seeded
@given(st.lists(st.text(), min_size=1, max_size=5), st.text(), st.sampled_from([1, 2023, 9999]))
def test_any_text_can_be_indexed_and_asked(texts, query, year):
    corpus = corpus_of(texts, datetime(year, 6, 1, tzinfo=UTC))
    for asked in (query, f"{texts[0]} in June"):
        question = read_question(asked, corpus.layout, {}, TODAY)
        if question.terms or question.period:
            scores = [hit.score for hit in rank(corpus, question, None, np.ones(len(texts), np.bool_), 10)]
            assert scores == sorted(scores, reverse=True)
            assert all(0 <= score <= 1 for score in scores)


@seeded
@given(st.text(st.characters(codec="ascii")))
def test_ascii_is_split_as_any_other_text(text):
    assert [*words(text), "é"] == words(f"{text} é")


WORDS = ["walrus", "heron", "火锅", "k7-9921", "running"]
BATCH = st.lists(st.lists(st.sampled_from(WORDS), max_size=3).map(" ".join), max_size=12)


@seeded
@given(st.lists(st.tuples(BATCH, st.sets(st.integers(0, 30))), max_size=6))
def test_postings_follow_additions_and_removals(steps):
    corpus, held, wanted = Corpus(), [], sorted(set(terms(" ".join(WORDS))))
    for batch, gone in steps:
        held += batch
        corpus_of(batch, corpus=corpus).remove(np.isin(np.arange(len(held)), list(gone)))
        held = [text for row, text in enumerate(held) if row not in gone]
        found = corpus.postings.find(wanted)
        pairs = zip(found.term[found.exact], found.row[found.exact], strict=True)
        expected = [(term, row) for row, text in enumerate(held) for term in set(terms(text))]
        assert sorted((wanted[term], row) for term, row in pairs) == sorted(expected)
