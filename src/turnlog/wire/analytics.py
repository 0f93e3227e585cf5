"""Figures on the turns that a store holds."""

from datetime import datetime
from typing import Literal

from turnlog.wire.base import Reply, Request
from turnlog.wire.operation import Operation

Interval = Literal["hour", "day", "week", "month"]


class GetStats(Request):
    """Covers turns said from `since` up to, but not at, `until`. A time without a zone is in UTC."""

    since: datetime | None = None
    until: datetime | None = None
    by: Interval = "day"


class Spread(Reply):
    """`median` and `p95` are values that occurred."""

    count: int
    mean: float
    median: float
    p95: float
    max: float


class Activity(Reply):
    """`tokens` is an estimate. `sessions` and `owners` count those with a turn, each once."""

    turns: int
    user_turns: int
    assistant_turns: int
    tokens: int
    sessions: int
    owners: int


class Period(Activity):
    start: datetime
    median_reply_seconds: float | None = None


class Stats(Reply):
    """`periods` are in UTC, oldest first; one without a turn is left out. A spread of nothing is absent."""

    by: Interval
    total: Activity
    periods: list[Period]
    session_turns: Spread | None = None
    session_seconds: Spread | None = None
    reply_seconds: Spread | None = None


class AnalyticsOperations:
    stats = Operation(
        "GET /stats",
        GetStats,
        Stats,
        "Count turns, tokens, sessions and owners over time, with session length and reply time.",
        access="read",
        seconds=120,
    )
