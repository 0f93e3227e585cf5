"""The read behind a context: a session's last interactions, with its summary, in one statement.

Concurrent reads share that statement. Its cost follows the window, not the session.
"""

import functools
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from turnlog.batching import Batcher
from turnlog.database import Row
from turnlog.events.commits.sessions import Role
from turnlog.resources import Resources

# A window holds no more than this, however long its interactions are. Older turns count as omitted.
WINDOW_TURNS = 5000
WINDOW_BYTES = 16 * 2**20

_ORDINARY_TURN_BYTES = WINDOW_BYTES // 1000
_BYTES = "octet_length(text) + coalesce(octet_length(rich), 0)"


class Moment(NamedTuple):
    """Turns below this log offset and recorded by this time."""

    offset: int = 2**63 - 1
    time: datetime = datetime.max


class Recent(msgspec.Struct, gc=False):
    """The lists are columns of the turns, oldest first. The last system turn is among them, however old it is."""

    owner_id: str | None
    max_messages: int | None
    turn_count: int
    summary: str | None
    summary_at: datetime | None
    summarized_through: int
    summarized_turns: int
    seqs: list[int]
    roles: list[Role]
    texts: list[str]
    riches: list[str | None] | None  # None if every turn is plain text

    @classmethod
    def nothing(cls) -> "Recent":
        return cls(None, None, 0, None, None, 0, 0, [], [], [], None)


def _statement(turns: str, system_seq: str = "session.last_system_seq", turn_count: str = "session.turn_count") -> str:
    # The arrays are in subqueries to hide their length from the planner, which would else plan each small batch anew.
    # The LIMIT on each lookup keeps it a lookup, in a plan that was cached while the tables were small.
    return f"""
    SELECT session.owner_id, session.max_messages, {turn_count}, summary.text, summary.updated_at,
           session.summarized_through, session.summarized_turns, recent.*, system.*
    FROM unnest((SELECT $1::text[]), (SELECT $2::integer[])) WITH ORDINALITY AS asked (stream, interactions, n)
    LEFT JOIN LATERAL (SELECT * FROM turnlog.live_sessions WHERE stream = asked.stream LIMIT 1) AS session ON true
    LEFT JOIN LATERAL (
        SELECT text, updated_at FROM turnlog.summaries WHERE stream = session.stream LIMIT 1
    ) AS summary ON true
    LEFT JOIN LATERAL (
        SELECT seq, text, rich FROM turnlog.turns WHERE stream = session.stream AND seq = {system_seq} LIMIT 1
    ) AS system ON true
    CROSS JOIN LATERAL (
        SELECT array_agg(seq), string_agg(role, ' '), array_agg(text),
               CASE WHEN count(rich) > 0 THEN array_agg(rich) END
        FROM ({turns}) AS turn
    ) AS recent
    ORDER BY asked.n
    """


def _window(source: str) -> str:
    newest = f"SELECT seq, role FROM {source} ORDER BY seq DESC LIMIT {WINDOW_TURNS}"
    opening = f"SELECT seq FROM ({newest}) AS newest WHERE role = 'user' OFFSET asked.interactions - 1 LIMIT 1"
    return f"""
    SELECT * FROM (
        SELECT seq, role, text, rich, sum({_BYTES}) OVER (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING) AS bytes
        FROM {source} AND seq >= coalesce(({opening}), 0) ORDER BY seq DESC LIMIT {WINDOW_TURNS}
    ) AS sized WHERE bytes <= {WINDOW_BYTES}
    """


_NOW = "turnlog.turns WHERE stream = session.stream AND text IS NOT NULL"
_THEN = f"{_NOW} AND log_offset < $3 AND recorded_at <= $4"

# Most interactions are two turns of ordinary size, and then one pass over the index finds the window.
# A large turn is only marked, so that the reply stays small without a running sum.
_GUESS = _statement(f"""
    SELECT seq, CASE WHEN {_BYTES} <= {_ORDINARY_TURN_BYTES} THEN role ELSE 'large' END AS role,
           CASE WHEN octet_length(text) <= {_ORDINARY_TURN_BYTES} THEN text END AS text,
           CASE WHEN octet_length(rich) <= {_ORDINARY_TURN_BYTES} THEN rich END AS rich
    FROM {_NOW} ORDER BY seq DESC LIMIT 2 * asked.interactions
""")
_SEARCH = _statement(_window(_NOW))
_SEARCH_THEN = _statement(
    _window(_THEN),
    system_seq=f"(SELECT max(seq) FROM {_THEN} AND role = 'system' AND session.last_system_seq IS NOT NULL)",
    turn_count=f"CASE WHEN session.live THEN (SELECT count(*) FROM {_THEN}) END",
)


class RecentReader:
    def __init__(self, resources: Resources) -> None:
        self._sql = resources.db.by_key
        self._guesses, self._searches = (
            Batcher(functools.partial(self._fetch, statement), batch_weight=weight, queue_weight=2**22, flights=2)
            for statement, weight in ((_GUESS, 1000), (_SEARCH, 400))
        )
        resources.exits.push_async_callback(self._guesses.close)
        resources.exits.push_async_callback(self._searches.close)

    async def read(self, stream: str, interactions: int) -> Recent | None:
        """None if the session does not exist or has expired."""
        row = await self._guesses.submit((stream, interactions), interactions)
        roles = row[8] or ""
        if "large" in roles or (len(row[7] or ()) == 2 * interactions < row[2] and roles.count("user") < interactions):
            row = await self._searches.submit((stream, interactions), max(interactions, 50))
        return _recent(row, interactions)

    async def read_as_of(self, stream: str, interactions: int, moment: Moment) -> Recent | None:
        """The surviving turns of an earlier moment, and no summary."""
        (row,) = await self._sql.fetch(_SEARCH_THEN, [stream], [interactions], *moment)
        recent = _recent(row, interactions)
        return recent and msgspec.structs.replace(recent, summary=None)

    async def _fetch(self, statement: str, asked: Sequence[tuple[str, int]]) -> list[Row]:
        return await self._sql.fetch(statement, *zip(*asked, strict=True))


def _recent(row: Row, interactions: int) -> Recent | None:
    *session, seqs, roles, texts, riches, system_seq, system_text, system_rich = row
    if row[2] is None:
        return None
    recent = Recent(*session, seqs or [], (roles or "").split(), texts or [], riches)  # type: ignore[call-arg]
    length = _window_length(recent.roles, interactions)
    has_older_system = system_text is not None and (not length or system_seq < seqs[length - 1])
    if has_older_system and system_rich and not riches:
        recent.riches = [None] * length
    columns: tuple[list[Any], ...] = (recent.seqs, recent.roles, recent.texts, recent.riches or [])
    system = (system_seq, "system", system_text, system_rich)
    for column, value in zip(columns, system, strict=True):
        column[length:] = [value] if has_older_system else []
        column.reverse()
    return recent


def _window_length(newest_first: list[Role], interactions: int) -> int:
    spare = newest_first.count("user") - interactions
    length = len(newest_first)
    while spare >= 0 and (spare or newest_first[length - 1] != "user"):
        length -= 1
        spare -= newest_first[length] == "user"
    return length
