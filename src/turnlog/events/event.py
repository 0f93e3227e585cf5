"""What all events share."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from turnlog.events.keys import new_id

VERSION = 1

# An event ID or a hash. Values are bounded so that whatever decodes can also be stored.
Key = Annotated[str, Meta(min_length=32, max_length=32)]
Seq = Annotated[int, Meta(ge=0, le=2**62)]
Number = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Time = Annotated[datetime, Meta(tz=True)]

MAX_TTL_MS = 100 * 366 * 24 * 3600 * 1000
Milliseconds = Annotated[int, Meta(ge=1, le=MAX_TTL_MS)]
YEARS = range(1000, 9000)


def now() -> datetime:
    moment = datetime.now(UTC)
    return moment.replace(microsecond=moment.microsecond // 1000 * 1000)


def zoned(moment: datetime) -> datetime:
    """A time that names no zone is in UTC."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Record(msgspec.Struct, rename="camel", omit_defaults=True, kw_only=True, gc=False):
    """Anything that is written to the log."""


class Commit(Record, tag_field="type", kw_only=True):
    """All that a fold's decision needs, and nothing that a user said. A subclass's tag is its stored name."""

    version: int = msgspec.field(default_factory=lambda: VERSION)
    id: Key = msgspec.field(default_factory=new_id)
    stream: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
    store: Key
    recorded_at: Time = msgspec.field(default_factory=now)

    def times(self) -> list[datetime | None]:
        """A reader checks that they can be stored."""
        return [value for value in msgspec.structs.astuple(self) if isinstance(value, datetime)]


class Body(Record, tag_field="kind", kw_only=True):
    """Text and clear IDs, which erasure takes out of the log."""


@dataclass(slots=True)
class Event:
    commit: Commit
    bodies: dict[str, bytes]

    @classmethod
    def of(cls, commit: Commit, bodies: dict[str, Body] | None = None) -> "Event":
        return cls(commit, {key: msgspec.json.encode(body) for key, body in (bodies or {}).items()})
