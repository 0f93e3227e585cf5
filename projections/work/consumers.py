"""The positions of the clean stream's named consumers."""

from turnlog.database import Sql
from turnlog.errors import Conflict

_SAVE = """
INSERT INTO turnlog_ops.consumers AS consumer VALUES ($1, $2, $3)
ON CONFLICT (name, store) DO UPDATE SET position = $3, updated_at = now() WHERE consumer.position = ANY ($4)
RETURNING true
"""


class Bookmark:
    """Moves by compare-and-set, so that two processes under one name find each other out."""

    def __init__(self, sql: Sql, name: str, store: str | None) -> None:
        self._sql, self._name, self._store = sql, name, store or ""
        self._ours: list[str] = []

    async def read(self) -> str | None:
        query = "SELECT position FROM turnlog_ops.consumers WHERE name = $1 AND store = $2"
        position: str | None = await self._sql.fetchval(query, self._name, self._store)
        self._ours = [position] if position else []
        return position

    async def save(self, position: str) -> None:
        if self._ours == [position]:
            return
        self._ours.append(position)  # a save that is interrupted may have landed
        if not await self._sql.fetchval(_SAVE, self._name, self._store, position, self._ours):
            raise Conflict(f"Another process reads as the consumer {self._name!r}. Give each a name of its own.")
        self._ours = [position]
