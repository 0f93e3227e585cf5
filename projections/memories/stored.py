"""A memory's row."""

from datetime import datetime
from typing import Any

import msgspec

from turnlog.database import Row
from turnlog.events.commits.memories import Origin
from turnlog.exclusions import Exclusions


class StoredMemory(msgspec.Struct):
    """The table explains the fields."""

    stream: str
    memory: str
    owner: str
    namespace: str | None
    body_key: str
    created_at: datetime
    updated_at: datetime
    expires_at: datetime | None
    memory_id: str
    owner_id: str
    session_id: str | None
    label: str | None
    text: str
    memory_type: str
    topics: list[str]
    attributes: dict[str, Any] | None
    said_at: datetime | None
    fingerprint: str | None
    slot: str | None
    ends: str | None
    said_order: str | None
    source: str | None
    producer: str | None
    origin: Origin | None
    superseded_at: datetime | None = None

    @classmethod
    def of(cls, row: Row) -> "StoredMemory":
        memory = cls(*row[: len(cls.__struct_fields__)])
        if row["attributes"]:
            memory.attributes = msgspec.json.decode(row["attributes"])
        if row["origin"]:
            memory.origin = msgspec.json.decode(row["origin"], type=Origin)
        elif memory.session_id and memory.producer:
            memory.origin = Origin(memory.session_id, memory.producer)
        return memory

    def screened(self, exclusions: Exclusions) -> "StoredMemory | None":
        """As it may be shown. Exclusions reach extracted text only."""
        if not (exclusions and self.producer):
            return self
        text, attributes = exclusions.screen(self.text), exclusions.screen_data(self.attributes)
        return None if text is None else msgspec.structs.replace(self, text=text, attributes=attributes)


def columns_of(alias: str) -> str:
    """All but `superseded_at`, which only `resolved_memories` has."""
    return ", ".join(f"{alias}.{name}" for name in StoredMemory.__struct_fields__[:-1])
