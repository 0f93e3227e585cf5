"""Reads from a turn or a memory all that ranking needs, so that its text need not be kept."""

import functools
import itertools
import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnlog.query.recall.postings import Packed, key_of, packed
from turnlog.query.recall.terms import sentences, terms, terms_of, words
from turnlog.query.recall.vocabulary import PLEASANTRIES, TIME_WORDS

USER, ASSISTANT, MEMORY = range(3)

ROW = np.dtype(
    [
        ("group", "i4"),
        ("seq", "i8"),
        ("key", "i8"),
        ("source", "i8"),
        ("wording", "i8"),
        ("day", "f8"),
        ("kind", "i1"),
        ("actor", "i8"),
        ("substance", "f4"),
        ("asks", "?"),
        ("tells_time", "?"),
        ("names", "f4"),
    ],
    align=True,
)

_EPOCH_DAY = date(1970, 1, 1).toordinal()
_TIME = frozenset(key_of(terms_of(word)[0]) for word in [*TIME_WORDS, *map(str, range(1900, 2100))])
# A capital inside a sentence, a number or a quotation.
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]|\d+|\"")
_MOST_NAMES, _MOST_TERMS = 5, 8
_PLEASANTRIES = frozenset(map(key_of, terms(" ".join(PLEASANTRIES))))


class Entry(NamedTuple):
    """A turn, whose `group` is its session, or a memory, which is a group of its own.

    `key` is the hash of its ID, and `source` is the key of the turn that a fact was drawn from.
    """

    group: int
    seq: int
    key: int
    said_at: datetime
    kind: int
    actor: int
    text: str
    source: int = 0


class Analysed(NamedTuple):
    rows: NDArray[np.void]
    postings: Packed


def analyse(entries: Sequence[Entry]) -> Analysed:
    """The slow half of adding to a corpus. It touches no shared state."""
    keys_of = functools.cache(lambda word: tuple(map(key_of, terms_of(word))))
    rows, keys, counts = [], list[int](), list[int]()
    for group, seq, key, said_at, kind, actor, text, source in entries:
        stated, asked, wording, asks = set[int](), set[int](), list[str](), False
        for sentence, asks in sentences(text):
            spoken = words(sentence)
            wording += spoken
            (asked if asks else stated).update(itertools.chain.from_iterable(map(keys_of, spoken)))
        asked -= stated
        keys += [*stated, *asked]
        counts += len(stated), len(asked)
        day = said_at.timestamp() / 86400 + _EPOCH_DAY
        substance = math.log1p(min(len(stated - _PLEASANTRIES), _MOST_TERMS))
        tells_time = not (_TIME.isdisjoint(stated) and _TIME.isdisjoint(asked))
        names = math.log1p(min(len(_NAME.findall(text)), _MOST_NAMES))
        rows.append(
            (group, seq, key, source, hash(tuple(wording)), day, kind, actor, substance, asks, tells_time, names)
        )
    return Analysed(np.array(rows, ROW), packed(keys, counts))
