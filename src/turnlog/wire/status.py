"""How the pipeline is doing."""

from datetime import datetime
from typing import Any

from turnlog.wire.base import NoArguments, Reply
from turnlog.wire.operation import Operation


class PartitionStatus(Reply):
    """`stalled` says that the process which answers has seen it lag, without moving, for `stall_seconds`."""

    partition: int
    lag: int
    folded: int
    stalled: bool
    halted: str | None = None

    @property
    def is_halted(self) -> bool:
        return self.halted is not None


class WorkStatus(Reply):
    due: int
    failed: int


class Status(Reply):
    """Covers the whole deployment, as stores share one log. `lag` counts log records."""

    idle: bool
    log: str
    position: str
    lag: int
    partitions: list[PartitionStatus]
    due: int
    failed: int
    work: dict[str, WorkStatus]
    dead_letters: int
    models: dict[str, Any]


class Sample(Reply):
    """`folded` counts all log records folded so far, and `lag` the rest."""

    at: datetime
    folded: int
    lag: int


class Progress(Reply):
    """One sample a second for the last quarter of an hour, oldest first, as the server that answers took them."""

    samples: list[Sample]


class DeadLetter(Reply):
    partition: int
    offset: int
    cause: str


class FailedWork(Reply):
    kind: str
    key: str
    attempts: int
    error: str


class Failures(Reply):
    dead_letters: list[DeadLetter]
    work: list[FailedWork]


class Retried(Reply):
    retried: int


class Feature(Reply):
    status: str


class StoreHealth(Reply):
    status: str
    features: dict[str, Feature]


class StatusOperations:
    status = Operation("GET /status", NoArguments, Status, "Report lag, and due and failed work.", access="read")
    progress = Operation("GET /status/history", NoArguments, Progress, "Report recent progress.", access="read")
    health = Operation("GET /health", NoArguments, StoreHealth, "Check the store and the key.", access="read")
    failures = Operation("GET /failures", NoArguments, Failures, "List dead letters and failed work.", access="admin")
    retry_failed = Operation("POST /failures/retry", NoArguments, Retried, "Run failed work again.", access="admin")
