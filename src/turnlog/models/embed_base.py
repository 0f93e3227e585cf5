"""What the two kinds of embedding model have in common."""

from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
Purpose = Literal["query", "document"]


class EmbeddingFailed(Exception):
    """Names the cause, and holds no text that was embedded."""


class EmbeddingModel(Protocol):
    async def embed(self, texts: Sequence[str], purpose: Purpose, *, background: bool) -> Vectors:
        """One row a text, not yet of unit length."""

    async def close(self) -> None: ...
