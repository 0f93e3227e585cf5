"""Array types, and an array that can be appended to."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


class Growing:
    """An array with room to spare at its end."""

    def __init__(self, values: NDArray[Any]) -> None:
        self._room = self.values = values

    @property
    def nbytes(self) -> int:
        return self._room.nbytes

    def extend(self, more: NDArray[Any]) -> None:
        start, end = len(self.values), len(self.values) + len(more)
        if end > len(self._room):
            self._room = np.empty((end + start // 4, *more.shape[1:]), self._room.dtype)
            self._room[:start] = self.values
        self._room[start:end] = more
        self.values = self._room[:end]
