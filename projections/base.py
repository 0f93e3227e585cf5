"""What a projection is, and what its fold is given."""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

import msgspec

from turnlog.database import Sql
from turnlog.events.catalog import holds_nul
from turnlog.events.event import Body, Commit
from turnlog.log.base import BodyAddress

if TYPE_CHECKING:
    from turnlog.projections.transaction import FoldTransaction

C = TypeVar("C", bound=Commit)
B = TypeVar("B", bound=Body)


class Outcome(NamedTuple):
    """What the fold decided. Only an outcome that says more than "applied" is stored."""

    refusal: str | None = None
    detail: Any = None


APPLIED = Outcome()


class Removal(NamedTuple):
    """Turns left the session: the erased `seqs`, or with None all of them, dropped."""

    seqs: Sequence[int] | None


@dataclass(slots=True)
class Entry(Generic[C]):
    """One event on its way through the projections. Each sees what those before it decided."""

    partition: int
    offset: int
    commit: C
    bodies: dict[str, bytes]
    outcome: Outcome = APPLIED
    removal: Removal | None = None

    def refuse(self, reason: str, detail: Any = None) -> None:
        """No later projection will see the event, and its bodies will be erased from the log."""
        self.outcome = Outcome(reason, detail)


@dataclass(slots=True)
class Batch:
    """The transaction that a fold writes in, and what the folds leave for its end."""

    tx: "FoldTransaction"
    purges: list[BodyAddress] = field(default_factory=list)
    dead_letters: list[tuple[int, int, str]] = field(default_factory=list)

    def body(self, entry: Entry[Any], key: str, decoder: msgspec.json.Decoder[B]) -> B | None:
        """None if the body was erased. A fold must decide the same either way, and store NULL for the text."""
        raw = entry.bodies.get(key)
        if raw is None:
            return None
        try:
            if not holds_nul(raw):
                raw.decode()  # the decoder does not check the encoding of what it passes over
                return decoder.decode(raw)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            pass
        self.dead_letters.append((entry.partition, entry.offset, "a body is malformed"))
        self.purge(entry.partition, entry.offset, key)
        return None

    def purge(self, partition: int, offset: int, key: str) -> None:
        """Have a body erased from the log."""
        self.purges.append(BodyAddress(partition, offset, key))

    async def delete(self, entries: Sequence[Entry[Any]], statement: str, *args: object) -> list[Any]:
        """Run a DELETE that returns `stream`, `log_offset` and `body_key`, and have those bodies erased from the log.

        A row whose body is gone already returns NULL as its key.
        """
        partitions = {entry.commit.stream: entry.partition for entry in entries}
        rows = await self.tx.fetch(statement, *args)
        for row in rows:
            if row["body_key"] is not None:
                self.purge(partitions[row["stream"]], row["log_offset"], row["body_key"])
        return rows


# Gets events of one type: one a stream, except for appends, of which a stream may have several in order.
Fold = Callable[[Batch, list[Entry[Any]]], Awaitable[None]]


@dataclass(frozen=True)
class Projection:
    """A sub-package's `PROJECTION`.

    `tables` are those in the digest, each with the columns (positions, caches) to leave out of it. `after` names the
    projections that are created and folded first. `carry` copies a cache into a rebuild, from the schema it is given.
    `owner_streams` selects the streams that must be told when the owner `$1` is erased.
    """

    name: str
    folds: Mapping[type[Commit], Fold] = field(default_factory=dict)
    tables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    after: Sequence[str] = ()
    carry: Callable[[Sql, str], Awaitable[None]] | None = None
    owner_streams: str | None = None


def columns(rows: Iterable[Sequence[object]]) -> Iterable[Sequence[object]]:
    """Turn rows into the arrays that `unnest` takes."""
    return zip(*rows, strict=True)


def has_passed(deadline: datetime | None, moment: datetime) -> bool:
    return deadline is not None and deadline <= moment
