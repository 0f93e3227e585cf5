"""One session of one owner, with what the history adapters need of it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from turnlog import limits
from turnlog.errors import Forbidden, NotFound
from turnlog.wire import codec
from turnlog.wire.interface import AsyncInterface
from turnlog.wire.turns import Turn, TurnEvent

# Leaves room for the request's other fields.
_BATCH_BYTES = limits.REQUEST_BYTES - 2**16


class Conversation:
    def __init__(self, api: AsyncInterface, session_id: str, owner_id: str | None, ttl: timedelta | None) -> None:
        self._api = api
        self._session_id = session_id
        self._owner_id = owner_id
        self._ttl = ttl

    async def read(self, last: int | None = None) -> list[TurnEvent]:
        turns: list[TurnEvent] = []
        cursor = None
        while True:
            try:
                page = await self._api.get_session(
                    self._session_id, include_summarised_events=True, last=last, cursor=cursor
                )
            except NotFound as error:
                if error.is_about("session"):
                    return []
                raise
            if self._owner_id not in (None, page.owner_id):
                raise Forbidden(f"`owner_id` is not the owner of the session {self._session_id!r}.")
            turns[:0] = page.events
            if (cursor := page.older_cursor) is None:
                return turns

    async def add(self, turns: Sequence[Turn]) -> None:
        for batch in _batches(turns):
            await self._api.append(self._session_id, batch, owner_id=self._owner_id, ttl=self._ttl, store_tools=True)

    async def pop(self) -> TurnEvent | None:
        """Erases by ID, which is safe to retry and gives each of several callers a turn of its own."""
        while turns := await self.read(last=1):
            try:
                await self._api.delete_turn(self._session_id, turns[0].event_id)
            except NotFound:
                continue
            return turns[0]
        return None

    async def clear(self) -> None:
        await self.read(last=1)  # refuses another owner's session
        await self._api.delete_session(self._session_id)

    async def recall(self, query: str, limit: int, shown: int | None = None) -> str | None:
        """The owner's memories as the context quotes them, but for the last `shown` turns, which the model has."""
        if not query.strip():
            return None
        context = await self._api.context(
            self._session_id,
            owner_id=self._owner_id,
            recall=True,
            query=query,
            recall_limit=limit,
            include_summary=False,
            max_messages=shown,
        )
        return str(context.messages[0]["content"]) if context.memories else None


def _batches(turns: Sequence[Turn]) -> Iterator[list[Turn]]:
    batch: list[Turn] = []
    room = _BATCH_BYTES
    for turn in turns:
        size = len(codec.dumps(turn)) + 1
        if batch and (size > room or len(batch) == limits.TURNS_PER_REQUEST):
            yield batch
            batch, room = [], _BATCH_BYTES
        batch.append(turn)
        room -= size
    if batch:
        yield batch
