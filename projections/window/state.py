"""A session's row, as the fold works on it."""

from collections.abc import Iterable
from datetime import datetime

import msgspec

from turnlog.database import Row, Sql
from turnlog.events.commits.sessions import SessionNames
from turnlog.projections.base import has_passed
from turnlog.projections.transaction import Table


class SessionState(msgspec.Struct, omit_defaults=True, gc=False):
    """The table explains the fields. The defaults are those of a stream without a session."""

    stream: str
    store: str
    last_seq: int = 0
    live: bool = False
    owner: str | None = None
    namespace: str | None = None
    store_id: str | None = None
    session_id: str | None = None
    owner_id: str | None = None
    label: str | None = None
    names_key: str | None = None
    names_offset: int | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None
    last_append: str | None = None
    revision: str | None = None
    last_system_seq: int | None = None
    turn_count: int = 0
    ttl_ms: int | None = None
    expires_at: datetime | None = None
    max_messages: int | None = None
    summarize_at: int | None = None
    summary_retains: int = 0
    summarized_through: int = 0
    summarized_turns: int = 0
    extracted_through: int = 0
    facts_due_at: datetime | None = None

    def exists_at(self, moment: datetime) -> bool:
        return self.live and not has_passed(self.expires_at, moment)

    def name(self, names: SessionNames | None) -> None:
        if names is not None:
            self.store_id, self.session_id = names.store_id, names.session_id
            self.owner_id, self.label = names.owner_id, names.namespace

    def forget_summary(self) -> None:
        self.summarized_through = self.summarized_turns = 0


_TABLE = Table("turnlog.sessions", SessionState)
COLUMNS = ", ".join(_TABLE.columns)
LOAD = f"SELECT {COLUMNS} FROM turnlog.sessions WHERE stream = ANY ($1)"

SAVE = f"""
{_TABLE.insert}
ON CONFLICT (stream) DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in _TABLE.columns[1:])},
    index_due = sessions.index_due OR (excluded.last_seq, excluded.revision)
        IS DISTINCT FROM (sessions.last_seq, sessions.revision)
"""


async def load_states(sql: Sql, streams: Iterable[str]) -> dict[str, SessionState]:
    return as_states(await sql.fetch(LOAD, list(streams)))


def as_states(rows: list[Row]) -> dict[str, SessionState]:
    return {row[0]: SessionState(*row) for row in rows}
