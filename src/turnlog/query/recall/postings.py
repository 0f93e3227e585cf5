"""An inverted index in sorted integers: a posting is a term's hash, a row, and whether the row only asks about it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnlog.query.recall.arrays import Ints, Mask

Packed = NDArray[np.int64]

# From the top: the hash of the term's family, the hash of the term, the row, and one bit for a question.
_FAMILY_SHIFT, _TERM_SHIFT = 35, 25
_FAMILY_BITS, _TERM_BITS = -1 << _FAMILY_SHIFT, (1 << _FAMILY_SHIFT) - (1 << _TERM_SHIFT)
_ROW_BITS = (1 << _TERM_SHIFT) - 2
# Words that begin alike are kin. That catches what the stemmer misses, and inflection in languages that have none.
_FAMILY_LETTERS = 5
_SETTLED_TO_RECENT = 8


class Matches(NamedTuple):
    """One element a posting. `term` is an index into the terms looked up, and what is not `exact` is its kin."""

    term: Ints
    row: Ints
    exact: Mask
    asked: Mask


def key_of(term: str) -> int:
    family = term[:_FAMILY_LETTERS] if term.isalpha() else term
    return hash(family) & _FAMILY_BITS | hash(term) & _TERM_BITS


def packed(keys: Sequence[int], counts: Sequence[int]) -> Packed:
    """Sorted postings. `keys` are row by row, and `counts` has two numbers a row: its stated keys, then its asked."""
    return np.sort(np.array(keys, np.int64) | np.arange(len(counts)).repeat(np.array(counts, np.intp)))


class Postings:
    """Two sorted runs, so that adding a turn does not move the large one."""

    def __init__(self) -> None:
        self._settled: Packed = np.empty(0, np.int64)
        self._recent: Packed = np.empty(0, np.int64)

    @property
    def nbytes(self) -> int:
        return self._settled.nbytes + self._recent.nbytes

    def add(self, postings: Packed, first_row: int) -> None:
        """The rows of `postings` count from `first_row`."""
        self._recent = _merged(self._recent, postings + (first_row << 1))
        if len(self._recent) * _SETTLED_TO_RECENT > len(self._settled):
            self._settled, self._recent = _merged(self._settled, self._recent), np.empty(0, np.int64)

    def keep(self, kept: Mask) -> None:
        """Drop the other rows, and close the gaps in their numbers."""
        gaps = np.cumsum(~kept) << 1

        def closed(run: Packed) -> Packed:
            run = run[kept[_rows(run)]]
            run -= gaps[_rows(run)]
            return run

        self._settled, self._recent = closed(self._settled), closed(self._recent)

    def find(self, terms: Sequence[str]) -> Matches:
        wanted = np.array([key_of(term) for term in terms], np.int64)
        low, high = wanted & _FAMILY_BITS, wanted | ~_FAMILY_BITS
        slices = [
            run[start:end]
            for run in (self._settled, self._recent)
            for start, end in zip(run.searchsorted(low).tolist(), run.searchsorted(high, "right").tolist(), strict=True)
        ]
        found = np.concatenate([wanted[:0], *slices])
        term = np.array([*range(len(terms))] * 2, np.intp).repeat([len(piece) for piece in slices])
        return Matches(term, _rows(found), (found ^ wanted[term]) & _TERM_BITS == 0, found & 1 == 1)


def _rows(postings: Packed) -> Packed:
    return (postings & _ROW_BITS) >> 1


def _merged(first: Packed, second: Packed) -> Packed:
    merged = np.concatenate([first, second])
    merged.sort(kind="stable")  # linear, given sorted runs
    return merged
