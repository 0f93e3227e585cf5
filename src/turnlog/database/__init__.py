"""Postgres access: one pool, one kind of error for an outage, and SQL that follows the configured schema.

SQL names its tables as `turnlog.x` (projections), `turnlog_log.x` (the Postgres log) or `turnlog_ops.x` (what is not
derived from the log, such as work claims). The names are rewritten rather than found by `search_path`, which a
pooler in transaction mode would not keep.
"""

from turnlog.database.connections import BY_KEY
from turnlog.database.pool import Database
from turnlog.database.statements import Connection, Row, Sql

__all__ = ["BY_KEY", "Connection", "Database", "Row", "Sql"]
