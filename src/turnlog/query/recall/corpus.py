"""One owner's turns and memories as arrays. It holds hashes of terms, and no text."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from turnlog.models.embed_base import Vectors
from turnlog.query.recall.arrays import Floats, Growing, Ints, Mask
from turnlog.query.recall.entries import ROW, Analysed
from turnlog.query.recall.layout import Layout
from turnlog.query.recall.postings import Postings

# So many vectors, as floats, stay in the processor's cache.
_BLOCK = 256


class Corpus:
    """Rows stay in the order of their arrival. A vector is one byte a dimension, and a scale that is 0 without one."""

    def __init__(self) -> None:
        self.postings = Postings()
        self._rows = Growing(np.empty(0, ROW))
        self._vectors = Growing(np.empty((0, 0), np.int8))
        self._scales = Growing(np.empty(0, np.float32))
        self._layout: Layout | None = None

    @property
    def rows(self) -> NDArray[np.void]:
        return self._rows.values

    @property
    def layout(self) -> Layout:
        """Only of a corpus that has rows."""
        if self._layout is None:
            self._layout = Layout(self.rows)
        return self._layout

    @property
    def nbytes(self) -> int:
        layout = 2 * self.rows.nbytes
        return layout + sum(part.nbytes for part in (self._rows, self.postings, self._vectors, self._scales))

    def add(self, analysed: Analysed) -> None:
        if count := len(analysed.rows):
            self.postings.add(analysed.postings, len(self.rows))
            self._rows.extend(analysed.rows)
            self._vectors.extend(np.zeros((count, self._vectors.values.shape[1]), np.int8))
            self._scales.extend(np.zeros(count, np.float32))
            self._layout = None

    def remove(self, gone: Mask) -> None:
        if gone.any():
            self.postings.keep(~gone)
            self._rows, self._vectors, self._scales = (
                Growing(array.values[~gone]) for array in (self._rows, self._vectors, self._scales)
            )
            self._layout = None

    def set_vectors(self, groups: Sequence[int], seqs: Sequence[int], vectors: Vectors) -> None:
        rows = self._rows_at(groups, seqs)
        rows, vectors = rows[rows >= 0], vectors[rows >= 0]
        if self._vectors.values.shape[1] != vectors.shape[1]:
            self._vectors = Growing(np.zeros((len(self.rows), vectors.shape[1]), np.int8))
            self._scales.values[:] = 0
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-6) / 127
        self._vectors.values[rows] = np.rint(vectors / scales[:, None])
        self._scales.values[rows] = scales

    def cosines(self, query: Vectors) -> tuple[Floats, Mask] | None:
        """Of each place, and which places have a vector. None if no place has."""
        vectors, scales, layout = self._vectors.values, self._scales.values, self.layout
        if vectors.shape[1] != len(query):
            return None
        # Not a matrix product: that would start BLAS's threads, which spin on the cores that requests need.
        blocks = (vectors[start : start + _BLOCK].astype(np.float32) for start in range(0, len(vectors), _BLOCK))
        cosines = np.concatenate([np.vecdot(block, query) for block in blocks]) * scales
        best = cosines[layout.order]
        np.maximum.at(best, layout.guest_places, np.where(scales[layout.guests] > 0, cosines[layout.guests], -1))
        return best, scales[layout.order] > 0

    def _rows_at(self, groups: Sequence[int], seqs: Sequence[int]) -> Ints:
        """The rows of these turns and memories, or -1."""
        group, seq = self.rows["group"], self.rows["seq"]
        near = np.flatnonzero((seq >= min(seqs)) & (seq <= max(seqs)) & (group >= min(groups)) & (group <= max(groups)))
        near = near[np.isin(group[near], groups)]
        rows = dict(zip(self.rows[["group", "seq"]][near].tolist(), near.tolist(), strict=True))
        return np.array([rows.get(address, -1) for address in zip(groups, seqs, strict=True)], np.intp)
