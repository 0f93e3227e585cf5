"""The people, or agents, that sessions and memories belong to."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation


class ListOwners(Request):
    """`prefix` keeps the owners whose ID starts with it."""

    prefix: Id | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str | None = None


class OwnerRow(Reply):
    """`memories` counts those in force. `updatedAt` is the last write to one of the owner's sessions or memories."""

    owner_id: str
    sessions: int
    turns: int
    memories: int
    updated_at: datetime


class OwnerPage(Reply):
    items: list[OwnerRow]
    next_cursor: str | None = None


class OwnerOperations:
    list_owners = Operation(
        "GET /owners",
        ListOwners,
        OwnerPage,
        "List the owners who have a session or a memory, by ID.",
        access="read",
        seconds=30,
    )
