"""Where each turn and memory stands in its conversation."""

from datetime import date

import numpy as np
from numpy.typing import NDArray

from turnlog.query.recall.arrays import Floats, Ints
from turnlog.query.recall.entries import ROW


class Layout:
    """The places that can be recalled, in reading order: group by group, each in sequence. Scores are in this order.

    A fact whose source turn is still there shares that turn's place, and its matches count for it.
    `order` gives each place's own row, `place` each row's place, and `guests` the rows that share another's.
    """

    def __init__(self, rows: NDArray[np.void]) -> None:
        self.guests, hosts = _sources(rows)
        own = np.delete(np.arange(len(rows)), self.guests)
        self.order = own[np.argsort((rows["group"][own].astype(np.int64) << 32) | rows["seq"][own], kind="stable")]
        self.size = len(own)
        self.place = np.empty(len(rows), np.intp)
        self.place[self.order] = np.arange(self.size)
        self.place[self.guests] = self.guest_places = self.place[hosts]
        self.column = {name: rows[name][self.order] for name in ROW.names or () if name != "source"}
        opens = np.diff(self.column["group"], prepend=-1) != 0
        self.starts = np.flatnonzero(opens)
        self.group = np.cumsum(opens) - 1
        self.position = np.arange(self.size) - self.starts[self.group]
        self.has_conversations = len(self.starts) < self.size
        first, last = np.clip([self.column["day"].min(), self.column["day"].max()], 1, date.max.toordinal())
        self.days = int(first), int(last)
        self._reaches: dict[int, Floats] = {}

    def shifted(self, values: Floats, by: int) -> Floats:
        """For each place, the value of the one `by` places earlier in its group, or later if negative; else 0."""
        result, step = np.zeros(values.shape, np.float32), abs(by)
        if step not in self._reaches:
            self._reaches[step] = (self.position[step:] >= step).astype(np.float32)
        earlier, later = np.s_[..., :-step], np.s_[..., step:]
        source, target = (earlier, later) if by > 0 else (later, earlier)
        np.multiply(values[source], self._reaches[step], out=result[target])
        return result

    def best_in_group(self, values: Floats) -> Floats:
        best: Floats = np.maximum.reduceat(values, self.starts)[self.group]
        return best

    def guests_at(self, place: int) -> Ints:
        guests: Ints = self.guests[self.guest_places == place]
        return guests


def _sources(rows: NDArray[np.void]) -> tuple[Ints, Ints]:
    """The facts whose source turn is among the rows, and those turns."""
    facts = np.flatnonzero(rows["source"])
    if not len(facts):
        return facts, facts
    keys, sources = np.ascontiguousarray(rows["key"]), rows["source"][facts]
    by_key = np.argsort(keys)
    turns = by_key[np.minimum(keys[by_key].searchsorted(sources), len(rows) - 1)]
    found = keys[turns] == sources
    return facts[found], turns[found]
