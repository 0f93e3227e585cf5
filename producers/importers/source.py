"""What every importer takes and gives."""

from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Literal, Protocol, get_args

import msgspec
from msgspec import UNSET, UnsetType

from turnlog import limits
from turnlog.errors import Invalid
from turnlog.events.commits.sessions import Role
from turnlog.producers.importers.names import FIELDS
from turnlog.producers.turns import CleanTurn, clean_turn
from turnlog.wire.base import Id
from turnlog.wire.turns import Turn

DateOrder = Literal["dmy", "mdy", "ymd"]

# Small enough to keep memory flat, large enough that a block's one lookup in Postgres costs little a turn.
BLOCK_TURNS = limits.TURNS_PER_REQUEST
BLOCK_BYTES = 2 * 2**20


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """`session_id` and `owner_id` fill in what the source leaves out. `columns` maps a field to its column."""

    session_id: str | None = None
    owner_id: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    roles: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    timezone: tzinfo | None = None
    encoding: str = "utf-8-sig"

    def __post_init__(self) -> None:
        for name, given, allowed in (("column", self.columns, FIELDS), ("role", self.roles.values(), get_args(Role))):
            if unknown := set(given) - set(allowed):
                raise Invalid(f"In --{name}, {min(unknown)!r} must be one of {', '.join(allowed)}.")


class Entry(msgspec.Struct, gc=False):
    """A turn, its session, the line or row that it came from, and about how many bytes it takes."""

    turn: CleanTurn
    number: int
    size: int
    session_id: str
    owner_id: str | None
    namespace_id: str | None
    namespace: str | None
    # Set where the source is an export of Turnlog's.
    event_id: str | None
    # The source says outright that the session has no owner.
    ownerless: bool
    # Set where the source names its messages for good, as a table does.
    source_id: str | None = None
    # Set once the store is found to hold the turn.
    repeated: bool = False


class FileTurn(Turn, kw_only=True):
    """A turn as the API takes it or `export` writes it."""

    session_id: Id
    owner_id: Id | UnsetType | None = UNSET
    namespace_id: Id | None = None
    namespace: Id | None = None
    event_id: Id | None = None
    recorded_at: datetime | None = None

    def entry(self, number: int, size: int) -> Entry:
        turn = clean_turn(self, True)
        assert turn is not None  # only tool turns are ever left out
        return Entry(
            turn,
            number,
            size,
            self.session_id,
            self.owner_id or None,
            self.namespace_id,
            self.namespace,
            self.event_id,
            self.owner_id is None,
        )


class Source(Protocol):
    # What `Entry.number` counts: "line" or "row".
    unit: str
    # What the user should know of the last reading, each with the number of times that it applied.
    notes: Counter[str]
    # Whether the source holds only each session's latest turns, so that a later reading overlaps an earlier one.
    sliding: bool

    def blocks(self) -> AsyncGenerator[list[Entry]]:
        """Read from the start. `BadRecord` is raised after all that comes before the record."""

    def fraction_read(self) -> float: ...


class BadRecord(Invalid):
    def __init__(self, unit: str, number: int, cause: str) -> None:
        super().__init__(f"{unit.title()} {number}: {cause}")
        self.number = number
        self.cause = cause


def in_blocks(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    block: list[Entry] = []
    size = 0
    try:
        for entry in entries:
            block.append(entry)
            size += entry.size
            if size >= BLOCK_BYTES or len(block) == BLOCK_TURNS:
                yield block
                block, size = [], 0
    except Invalid:
        yield block
        raise
    yield block
