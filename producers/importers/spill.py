"""A map whose memory stays flat however many sessions a source holds."""

import sqlite3
import weakref
from typing import Generic, TypeVar

import msgspec

Value = TypeVar("Value")


class SpillingMap(Generic[Value]):
    """Past `capacity`, what is in memory moves to a temporary file. Set a value again after changing it."""

    def __init__(self, kind: type[Value], capacity: int = 100_000) -> None:
        self._decode = msgspec.msgpack.Decoder(kind).decode
        self._capacity = capacity
        self._recent: dict[str, Value] = {}
        self._file: sqlite3.Connection | None = None

    def get(self, key: str) -> Value | None:
        value = self._recent.get(key)
        if value is not None or self._file is None:
            return value
        row = self._file.execute("SELECT value FROM spilled WHERE key = ?", (key,)).fetchone()
        return self._decode(row[0]) if row else None

    def __setitem__(self, key: str, value: Value) -> None:
        self._recent[key] = value
        if len(self._recent) > self._capacity:
            self._spill()

    def _spill(self) -> None:
        if self._file is None:
            self._file = sqlite3.connect("")  # an empty name asks for a private file that is deleted on closing
            weakref.finalize(self, self._file.close)
            self._file.execute("CREATE TABLE spilled (key text PRIMARY KEY, value blob) WITHOUT ROWID")
        rows = ((key, msgspec.msgpack.encode(value)) for key, value in self._recent.items())
        with self._file:
            self._file.executemany("REPLACE INTO spilled VALUES (?, ?)", rows)
        self._recent.clear()
