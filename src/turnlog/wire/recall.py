"""What an owner has said before that bears on a query."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation


class Recall(Request):
    owner_id: Id
    query: str
    limit: Annotated[int, Meta(ge=1, le=100)] = 10
    namespace_id: Id | None = None


class RecallItem(Reply):
    """`score` runs from 0 to 1, and compares the items of one reply. `created_at` is when the thing was said.

    `event_ids` are the turn that an excerpt is from, or those that support a fact. A memory written directly has none.
    """

    kind: Literal["fact", "excerpt"]
    text: str
    score: float
    created_at: datetime
    session_id: str | None
    event_ids: list[str]
    role: str | None = None
    actor_id: str | None = None
    memory_id: str | None = None


class Recalled(Reply):
    items: list[RecallItem]


class RecallOperations:
    recall = Operation(
        "POST /recall",
        Recall,
        Recalled,
        "Find an owner's facts and past turns that bear on a query, best first.",
        access="read",
        seconds=30,  # the first recall for a very large owner builds its index
    )
