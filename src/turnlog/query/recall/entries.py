"""Reads from a turn or a memory all that ranking needs, so that its text need not be kept."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnlog.query.recall.postings import Packed, posting
from turnlog.query.recall.terms import sentences, terms_of, words
from turnlog.query.recall.vocabulary import PLEASANTRIES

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
_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|(?:week|weekend|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d|ayer|hoy|hace|pasad[ao])\b|[昨今明]天|[上下]周|个月",
    re.IGNORECASE,
)
# A capital inside a sentence, a number or a quotation.
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]|\d+|\"")
_MOST_NAMES, _MOST_TERMS = 5, 8
_PLEASANTRIES = frozenset(term for word in PLEASANTRIES for term in terms_of(word))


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
    rows = []
    postings: list[int] = []
    for row, (group, seq, key, said_at, kind, actor, text, source) in enumerate(entries):
        only_asked: dict[str, bool] = {}
        wording, asks = 0, False
        for sentence, asks in sentences(text):
            spoken = words(sentence)
            wording = hash((wording, *spoken)) if spoken else wording
            only_asked |= {term: asks and only_asked.get(term, True) for word in spoken for term in terms_of(word)}
        postings += (posting(term, row, asked) for term, asked in only_asked.items())
        day = said_at.timestamp() / 86400 + _EPOCH_DAY
        tells_time, names = _TIME.search(text) is not None, math.log1p(min(len(_NAME.findall(text)), _MOST_NAMES))
        stated = sum(not asked and term not in _PLEASANTRIES for term, asked in only_asked.items())
        substance = math.log1p(min(stated, _MOST_TERMS))
        rows.append((group, seq, key, source, wording, day, kind, actor, substance, asks, tells_time, names))
    return Analysed(np.array(rows, ROW), np.sort(np.array(postings, np.int64)))
