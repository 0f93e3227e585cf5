"""What each signal is worth. `python -m benchmarks.recall.fit` prints this table, and cross-validates it."""

WEIGHTS = {
    "words": 0.1,
    "words_nearby": 1.2,
    "answers": 0.6,
    "meaning": 0.3,
    "meaning_nearby": 0.4,
    "meaning_in_session": 0.25,
    "speaker": 2.5,
    "side": 3.0,
    "date": 5.2,
    "recent": 0.3,
    "time_asked": 2.5,
    "name_asked": 1.0,
    "names": 0.6,
    "asks": -0.7,
    "position": -0.25,
}
