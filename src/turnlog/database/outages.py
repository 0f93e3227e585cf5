"""Turns the many ways in which Postgres can be out of reach into one error."""

import asyncpg

from turnlog.errors import Unavailable

OUTAGES = (
    OSError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.InsufficientResourcesError,
    asyncpg.PostgresSystemError,
    asyncpg.TransactionRollbackError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.LockNotAvailableError,
)
_MISSING = (asyncpg.UndefinedTableError, asyncpg.InvalidSchemaNameError)
# What a statement may meet through no fault of its own.
FAILURES = (*OUTAGES, *_MISSING)


class TableMissing(Unavailable):
    """Postgres answers, but someone has dropped a table."""


def unavailable(error: Exception) -> Unavailable:
    if isinstance(error, _MISSING):
        return TableMissing(f"A table is missing ({error}). `turnlog replay` rebuilds the projections.")
    cause = " ".join(str(error).split()) or type(error).__name__
    return Unavailable(f"Postgres is unavailable ({cause}). Check that it is running and that --postgres is right.")
