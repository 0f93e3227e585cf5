"""What each signal is worth. `python -m benchmarks.recall.fit` prints this table, and cross-validates it."""

WEIGHTS = {
    "keywords": 0.58,
    "phrase": 0.54,
    "meaning": 0.37,
    "words_nearby": 4.01,
    "words_in_session": -0.65,
    "session_keywords": 1.32,
    "session_meaning": 0.3,
    "answers_keywords": 1.51,
    "answers_meaning": 0.13,
    "follows_meaning": 0.1,
    "speaker": 2.41,
    "side": 3.02,
    "date": 5.14,
    "when": 2.36,
    "asks": -0.65,
    "names": 0.81,
    "position": -0.33,
}
