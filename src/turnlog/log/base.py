"""What the rest of Turnlog may assume of a log."""

from collections.abc import Awaitable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import msgspec

from turnlog import limits
from turnlog.errors import TooLarge
from turnlog.events.catalog import Malformed, Unsupported, decode_commit
from turnlog.events.event import Commit, Event
from turnlog.events.keys import partition_of

# How many bytes of events may wait for the log before writers are turned away.
QUEUE_BYTES = 64 * 2**20
_RECORD_OVERHEAD = 64


class Logged(NamedTuple):
    """An event at its commit's offset. Bodies that were erased are missing."""

    offset: int
    commit: Commit
    bodies: dict[str, bytes]


class BodyAddress(NamedTuple):
    partition: int
    offset: int
    key: str


@dataclass(slots=True)
class Chunk:
    """All that one partition holds from `start` up to `end`. If `halted`, the record at `end` cannot be read."""

    partition: int
    start: int
    end: int
    events: list[Logged] = field(default_factory=list)
    junk: list[tuple[int, str]] = field(default_factory=list)
    halted: str | None = None

    def add(self, offset: int, commit: bytes, bodies: dict[str, bytes], partitions: int) -> None:
        """Take a stored event: as an event, as junk, or as the reason to halt."""
        try:
            decoded = decode_commit(commit)
            if partition_of(decoded.stream, partitions) != self.partition:
                raise Malformed("the commit is in another stream's partition")
            self.events.append(Logged(offset, decoded, bodies))
        except Malformed as error:
            self.junk.append((offset, str(error)))
        except Unsupported as error:
            self.halted = str(error)
            return
        self.end = offset + 1


class Encoded(NamedTuple):
    """An event ready to be written."""

    partition: int
    event: Event
    commit: bytes
    size: int

    @classmethod
    def of(cls, event: Event, partitions: int) -> "Encoded":
        commit = msgspec.json.encode(event.commit)
        size = len(commit) + sum(map(len, event.bodies.values())) + _RECORD_OVERHEAD * (len(event.bodies) + 1)
        if size > limits.EVENT_BYTES:
            raise TooLarge(f"`events` take more than {limits.EVENT_BYTES} bytes when stored. Send fewer at a time.")
        return cls(partition_of(event.commit.stream, partitions), event, commit, size)


class Reader(Protocol):
    async def seek(self, offsets: Mapping[int, int]) -> None:
        """Read these partitions from now on, from these offsets."""

    async def read(self, wait: float) -> list[Chunk]:
        """What comes next, at most one chunk a partition; nothing if `wait` seconds bring nothing.

        A partition that halts is read no further until the next `seek`.
        """


class Log(Protocol):
    kind: str
    id: str
    partitions: int
    # How many records open partition 0 without being events.
    preamble: int

    def append(self, event: Event) -> Awaitable[int]:
        """Queue the event at once, behind those before it. Resolves, once it is durable, to an offset past it."""

    async def ends(self) -> dict[int, int]:
        """The offset that each partition's next record will get."""

    def reader(self) -> AbstractAsyncContextManager[Reader]: ...

    async def erase(self, bodies: Sequence[BodyAddress]) -> None: ...

    async def keep_rolling(self) -> None:
        """Called now and then, for a log that erases in the background and needs a nudge to do so."""

    async def close(self) -> None: ...
