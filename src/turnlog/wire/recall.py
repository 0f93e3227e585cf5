"""Recall of an owner's facts and excerpts."""

from datetime import datetime
from typing import Literal

from turnlog.wire.base import Reply


class RecallItem(Reply):
    kind: Literal["fact", "excerpt"]
    text: str
    score: float
    created_at: datetime
    session_id: str | None
    event_ids: list[str]
    role: str | None = None
    actor_id: str | None = None
    memory_id: str | None = None


class RecallOperations:
    pass
