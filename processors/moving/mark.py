"""Marks the target of a move until it is whole. The mark is where the log is, so no option gets around it."""

from typing import Protocol

from turnlog.database import Database
from turnlog.errors import Misconfigured
from turnlog.settings import Settings


class Mark(Protocol):
    async def is_set(self) -> bool: ...

    async def set(self) -> None: ...

    async def clear(self) -> None: ...

    async def discard_log(self) -> None:
        """Delete the log. The mark may go with it, but not before it."""


class PostgresMark:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def is_set(self) -> bool:
        table = self._db.qualify("turnlog_log.unfinished_move")
        return await self._db.fetchval("SELECT to_regclass($1)::text", table) is not None

    async def set(self) -> None:
        await self._db.execute("CREATE TABLE IF NOT EXISTS turnlog_log.unfinished_move ()")

    async def clear(self) -> None:
        await self._db.execute("DROP TABLE turnlog_log.unfinished_move")

    async def discard_log(self) -> None:
        await self._db.execute(f'DROP SCHEMA "{self._db.schema}_log" CASCADE')


def mark_of(settings: Settings, db: Database) -> Mark:
    if not settings.kafka:
        return PostgresMark(db)
    from turnlog.processors.moving.kafka import KafkaMark  # slow to import, and unused on one machine

    return KafkaMark(settings)


async def refuse_unfinished_move(settings: Settings, db: Database) -> None:
    if await mark_of(settings, db).is_set():
        raise Misconfigured(
            "This log is the target of a move that has not finished, and may lack events. "
            "Wait for that move or, if it was stopped, run it again with --restart."
        )
