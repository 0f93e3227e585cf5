"""Writes files that appear whole or not at all, and that only their owner may read."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def private_file(path: Path, before_naming: Callable[[Path], None] = lambda path: None) -> Iterator[BinaryIO]:
    """The file gets its name, in place of any other's, only once it is on disk."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            yield file
            file.flush()
            os.fsync(handle)
        before_naming(path)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
