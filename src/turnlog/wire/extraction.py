"""Extracting facts from stored history again."""

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation


class Reextract(Request):
    """With neither field, every session of the store."""

    owner_id: Id | None = None
    session_id: Id | None = None


class Reextracting(Reply):
    sessions: int


class ExtractionOperations:
    reextract = Operation(
        "POST /reextract",
        Reextract,
        Reextracting,
        "Have the workers extract facts from the stored turns again, with their present model.",
        access="admin",
        status=202,
        seconds=None,
    )
