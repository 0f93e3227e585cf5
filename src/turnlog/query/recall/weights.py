"""What each signal is worth. `python -m benchmarks.recall.fit` prints this table, and cross-validates it."""

WEIGHTS = {
    "words": 0.09,
    "words_nearby": 1.13,
    "words_in_session": 0.61,
    "answers": 0.63,
    "meaning": 0.27,
    "meaning_nearby": 0.48,
    "meaning_in_session": 0.22,
    "speaker": 2.56,
    "side": 3.11,
    "date": 5.02,
    "date_told": 1.05,
    "recent": 1.61,
    "time_asked": 2.49,
    "name_asked": 1.12,
    "names": 0.6,
    "meaning_alone": 0.49,
    "substance": 0.33,
    "asks": -0.63,
    "position": -0.25,
}
