"""One owner's turns and memories as arrays. It holds hashes of terms, and no text."""

import math
import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from turnlog.models.embed_base import Vectors
from turnlog.query.recall.terms import terms_of, words

Floats = NDArray[np.float32]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

USER, ASSISTANT, MEMORY = range(3)
_EPOCH_DAY = 719163

_ROW = np.dtype(
    [
        ("group", "i4"),
        ("seq", "i8"),
        ("key", "i8"),
        ("source", "i8"),
        ("wording", "i8"),
        ("day", "f8"),
        ("kind", "i1"),
        ("actor", "i8"),
        ("length", "i4"),
        ("asks", "?"),
        ("tells_time", "?"),
        ("names", "f4"),
        ("scale", "f4"),  # of the row's vector; 0 while it has none
    ]
)

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？\n])")
_QUESTION_MARKS = ("?", "？", "؟")
_TIME = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|last|next|recently|since|(?:week|weekend|month|year)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:19|20)\d\d|ayer|hoy|hace|pasad[ao])\b|[昨今明]天|[上下]周|个月",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]|\d+|\"")

# Rows are multiplied in blocks so small that BLAS starts no threads, which would spin on the requests' cores.
_BLOCK = 32
_STRETCH = 16 * _BLOCK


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
    tokens: NDArray[np.int64]
    asked: Mask


def analyse(entries: Sequence[Entry]) -> Analysed:
    """The slow half of adding to a corpus. It touches no shared state."""
    rows = []
    tokens: list[int] = []
    asked: list[bool] = []
    for group, seq, key, said_at, kind, actor, text, source in entries:
        start, wording = len(tokens), 0
        for sentence in _SENTENCE_END.split(text):
            spoken = words(sentence)
            wording = hash((wording, *spoken)) if spoken else wording
            found = [term for word in spoken for term in terms_of(word)]
            tokens += map(hash, found)
            asked += [sentence.rstrip().endswith(_QUESTION_MARKS)] * len(found)
        traits = (
            text.rstrip().endswith(_QUESTION_MARKS),
            _TIME.search(text) is not None,
            math.log1p(min(len(_NAME.findall(text)), 5)),
        )
        day = said_at.timestamp() / 86400 + _EPOCH_DAY
        rows.append((group, seq, key, source, wording, day, kind, actor, len(tokens) - start, *traits, 0))
    return Analysed(np.array(rows, _ROW), np.array(tokens, np.int64), np.array(asked, np.bool_))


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
        self.place[self.guests] = self.place[hosts]
        self.token_ends = np.cumsum(rows["length"])
        self.column = {name: rows[name][self.order] for name in _ROW.names or () if name not in ("source", "scale")}
        opens = np.diff(self.column["group"], prepend=-1) != 0
        self.starts = np.flatnonzero(opens)
        self.group = np.cumsum(opens) - 1
        self.position = np.arange(self.size) - self.starts[self.group]
        self._reaches: dict[int, Floats] = {}

    @cached_property
    def days(self) -> tuple[int, int]:
        """The first and last day on which anything was said, as ordinals."""
        first, last = np.clip([self.column["day"].min(), self.column["day"].max()], 1, date.max.toordinal())
        return int(first), int(last)

    def shifted(self, values: Floats, by: int, weight: float = 1.0) -> Floats:
        """For each row, the value of the one `by` rows earlier in its group, or later if negative; else 0."""
        step = abs(by)
        if step not in self._reaches:
            self._reaches[step] = (self.position[step:] >= step).astype(np.float32)
        result = np.zeros(values.shape, np.float32)
        source, target = (
            (values[..., :-step], result[..., step:]) if by > 0 else (values[..., step:], result[..., :-step])
        )
        np.multiply(source, self._reaches[step] * weight, out=target)
        return result

    def best_of_groups(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def guests_at(self, place: int) -> list[int]:
        return self._guests_by_place.get(place, [])

    @cached_property
    def _guests_by_place(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for place, row in zip(self.place[self.guests].tolist(), self.guests.tolist(), strict=True):
            found.setdefault(place, []).append(row)
        return found


def _sources(rows: NDArray[np.void]) -> tuple[Ints, Ints]:
    """The facts whose source turn is among the rows, and those turns."""
    facts = np.flatnonzero(rows["source"])
    if not len(facts):
        return facts, facts
    by_key = np.argsort(rows["key"])
    sources = rows["source"][facts]
    turns = by_key[np.minimum(rows["key"][by_key].searchsorted(sources), len(rows) - 1)]
    found = rows["key"][turns] == sources
    return facts[found], turns[found]


class Corpus:
    """Rows stay in the order of their arrival, so adding some costs no more than their own size."""

    def __init__(self) -> None:
        self._rows = _Growing(np.empty(0, _ROW))
        self._tokens = _Growing(np.empty(0, np.int64))
        self._asked = _Growing(np.empty(0, np.bool_))
        self._vectors = _Growing(np.empty((0, 0), np.int8))
        self._layout: Layout | None = None

    @property
    def rows(self) -> NDArray[np.void]:
        return self._rows.values

    @property
    def layout(self) -> Layout:
        if self._layout is None:
            self._layout = Layout(self.rows)
        return self._layout

    @property
    def nbytes(self) -> int:
        layout = 3 * self.rows.nbytes
        return layout + sum(array.nbytes for array in (self._rows, self._tokens, self._asked, self._vectors))

    def add(self, analysed: Analysed) -> None:
        self._rows.extend(analysed.rows)
        self._tokens.extend(analysed.tokens)
        self._asked.extend(analysed.asked)
        self._vectors.extend(np.zeros((len(analysed.rows), self._vectors.values.shape[1]), np.int8))
        self._layout = None

    def remove(self, groups: Sequence[int]) -> None:
        kept = ~np.isin(self.rows["group"], groups)
        kept_tokens = np.repeat(kept, self.rows["length"])
        self._rows, self._vectors = _Growing(self.rows[kept]), _Growing(self._vectors.values[kept])
        self._tokens, self._asked = (
            _Growing(self._tokens.values[kept_tokens]),
            _Growing(self._asked.values[kept_tokens]),
        )
        self._layout = None

    def set_vectors(self, groups: Sequence[int], seqs: Sequence[int], vectors: Vectors) -> None:
        """Kept as one byte a dimension."""
        rows, found = self._rows_at(groups, seqs)
        vectors = vectors[found]
        if self._vectors.values.shape[1] != vectors.shape[1]:
            self._vectors = _Growing(np.zeros((len(self.rows), vectors.shape[1]), np.int8))
            self.rows["scale"] = 0
        scales = np.maximum(np.abs(vectors).max(axis=1), 1e-6) / 127
        self._vectors.values[rows] = np.rint(vectors / scales[:, None])
        self.rows["scale"][rows] = scales

    def cosines(self, probes: Vectors) -> tuple[Floats, Mask] | None:
        """Of each probe with each place, and which places have a vector. None if no place has."""
        vectors, layout = self._vectors.values, self.layout
        size, width = vectors.shape
        if width != probes.shape[1]:
            return None
        columns = np.ascontiguousarray(probes.T)
        blocks = np.zeros((_STRETCH // _BLOCK, _BLOCK, width), np.float32)
        products = np.empty((size + _STRETCH, len(probes)), np.float32)
        for start in range(0, size, _STRETCH):
            stretch = vectors[start : start + _STRETCH]
            blocks.reshape(-1, width)[: len(stretch)] = stretch
            used = math.ceil(len(stretch) / _BLOCK)
            products[start : start + used * _BLOCK] = (blocks[:used] @ columns).reshape(-1, len(probes))
        scales = self.rows["scale"]
        cosines = np.multiply(products[:size].T, scales, order="C")
        best = cosines.take(layout.order, axis=1)
        guests = layout.guests[scales[layout.guests] > 0]
        if len(guests):
            for of_places, of_guests in zip(best, cosines.take(guests, axis=1), strict=True):
                np.maximum.at(of_places, layout.place[guests], of_guests)
        return best, scales[layout.order] > 0

    def occurrences(self, term: str) -> tuple[Ints, Ints, Mask]:
        """Where a term occurs: the token's number, its place, and whether it is in a question."""
        tokens = np.flatnonzero(self._tokens.values == hash(term))
        rows = self.layout.token_ends.searchsorted(tokens, side="right")
        return tokens, self.layout.place[rows], self._asked.values[tokens]

    def terms_of_row(self, row: int) -> tuple[set[int], set[int]]:
        """The hashes of all of a row's terms, and of those outside questions."""
        end = self.layout.token_ends[row]
        span = slice(self.layout.token_ends[row - 1] if row else 0, end)
        tokens = self._tokens.values[span]
        return set(tokens.tolist()), set(tokens[~self._asked.values[span]].tolist())

    def _rows_at(self, groups: Sequence[int], seqs: Sequence[int]) -> tuple[Ints, Mask]:
        """The rows of these turns and memories, and which of them have one."""
        near = (self.rows["seq"] >= min(seqs)) & (self.rows["seq"] <= max(seqs))
        candidates = np.flatnonzero(near & np.isin(self.rows["group"], list(set(groups))))
        rows = dict(zip(self.rows[["group", "seq"]][candidates].tolist(), candidates.tolist(), strict=True))
        found = np.array([rows.get(address, -1) for address in zip(groups, seqs, strict=True)], np.intp)
        return found[found >= 0], found >= 0


class _Growing:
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
