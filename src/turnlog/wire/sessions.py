"""Writing, reading and deleting sessions."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from types import NoneType
from typing import Annotated, Any, Literal

from msgspec import Meta

from turnlog import limits
from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation
from turnlog.wire.turns import Content, RoleName, ToolCall, Turn, TurnEvent

Ack = Literal["fold", "log"]
Count = Annotated[int, Meta(ge=1, le=1_000_000)]
_Batch = Meta(min_length=1, max_length=limits.TURNS_PER_REQUEST)


class SessionOptions(Request, kw_only=True):
    """What a write may say about its session. The first one fixes the owner and the namespace."""

    owner_id: Id | None = None
    namespace_id: Id | None = None
    # The free-text label that Redis Agent Memory's older dialect has in place of a namespace.
    namespace: Id | None = None
    ttl: timedelta | None = None
    max_messages: Count | None = None
    store_tools: bool = False
    idempotency_key: Id | None = None


class Append(SessionOptions):
    session_id: Id
    events: Annotated[Sequence[Turn], _Batch]
    ack: Ack = "fold"


class _OneTurn(SessionOptions, kw_only=True):
    actor_id: Id | None = None
    created_at: datetime | None = None
    metadata: Any = None
    tool_calls: list[ToolCall] | None = None
    tool_call_id: Id | None = None


class AppendTurn(_OneTurn):
    session_id: Id
    role: RoleName
    content: Content = None
    ack: Ack = "fold"


class CreateSession(_OneTurn):
    role: RoleName
    content: Content = None
    session_id: Id | None = None


class SessionTurn(Turn, kw_only=True):
    session_id: Id
    owner_id: Id | None = None
    namespace_id: Id | None = None


class AppendMany(Request):
    events: Annotated[Sequence[SessionTurn], _Batch]
    store_tools: bool = False
    ack: Ack = "fold"


class Replace(SessionOptions):
    session_id: Id
    events: Annotated[Sequence[Turn], Meta(max_length=limits.TURNS_PER_REQUEST)]


class AppendedTurn(Reply):
    """`event` is absent for a tool turn that was not stored."""

    position: str
    event: TurnEvent | None = None


class SessionError(Reply):
    session_id: str
    type: str
    title: str
    status: int
    detail: str


class Appended(Reply):
    events: list[TurnEvent]
    position: str
    errors: list[SessionError] | None = None


class ReadSession(Request):
    session_id: Id
    include_summarised_events: bool = False
    last: Count | None = None
    cursor: str | None = None


class Summary(Reply):
    text: str
    summarized_up_to_event_id: str
    summarized_events: int
    created_at: datetime
    updated_at: datetime
    metadata: dict[str, Any]


class Session(Reply):
    """Of more turns than fit one reply, `events` are the newest, and `olderCursor` leads to those before them."""

    session_id: str
    events: list[TurnEvent]
    owner_id: str | None = None
    namespace_id: str | None = None
    namespace: str | None = None
    summary: Summary | None = None
    older_cursor: str | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None


class ListSessions(Request):
    owner_id: Id | None = None
    namespace_id: Id | None = None
    created_at_gt: datetime | None = None
    created_at_gte: datetime | None = None
    created_at_lt: datetime | None = None
    created_at_lte: datetime | None = None
    updated_at_gt: datetime | None = None
    updated_at_gte: datetime | None = None
    updated_at_lt: datetime | None = None
    updated_at_lte: datetime | None = None
    include_all: bool = False
    sort_by: str = "updatedAt"
    sort_order: str | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str | None = None


class SessionRow(Reply):
    session_id: str
    created_at: datetime
    updated_at: datetime
    turns: int
    owner_id: str | None = None
    namespace_id: str | None = None
    namespace: str | None = None


class SessionPage(Reply):
    items: list[SessionRow]
    total: int
    next_cursor: str | None = None


class TurnAddress(Request):
    session_id: Id
    event_id: Annotated[str, Meta(pattern=r"^[A-Za-z0-9]{32}(?![\s\S])")]


class FoundTurn(Reply):
    event: TurnEvent


class DeleteLast(Request):
    session_id: Id
    last: Count


class DeleteSession(Request):
    session_id: Id
    forget: bool = False


class DeleteOwner(Request):
    owner_id: Id


_SESSION = "/sessions/{sessionId}"
_TURNS = f"{_SESSION}/events"


class SessionOperations:
    append = Operation(
        f"POST {_TURNS}", Append, Appended, "Append turns, all or none.", access="write", status=201, when="events"
    )
    append_turn = Operation(f"POST {_TURNS}", AppendTurn, AppendedTurn, "Append one turn.", access="write", status=201)
    append_many = Operation(
        "POST /events", AppendMany, Appended, "Append to many sessions, atomically in each.", access="write", status=201
    )
    create_session = Operation(
        "POST /sessions", CreateSession, AppendedTurn, "Start a session that must be new.", access="write", status=201
    )
    replace = Operation(f"PUT {_TURNS}", Replace, Appended, "Replace all of a session's turns.", access="write")

    get_session = Operation(f"GET {_SESSION}", ReadSession, Session, "Read a session.", access="read", seconds=30)
    get_turn = Operation(f"GET {_TURNS}/{{eventId}}", TurnAddress, FoundTurn, "Read one turn.", access="read")
    list_sessions = Operation("GET /sessions", ListSessions, SessionPage, "List sessions.", access="read", seconds=30)

    delete_turn = Operation(
        f"DELETE {_TURNS}/{{eventId}}", TurnAddress, NoneType, "Erase one turn.", access="write", status=204
    )
    delete_last = Operation(
        f"DELETE {_TURNS}", DeleteLast, NoneType, "Erase the last turns.", access="write", status=204
    )
    delete_session = Operation(
        f"DELETE {_SESSION}",
        DeleteSession,
        NoneType,
        "Drop a session; with `forget`, erase what was learned from it too.",
        access="write",
        status=204,
    )
    delete_owner = Operation(
        "DELETE /owners/{ownerId}", DeleteOwner, NoneType, "Erase an owner.", access="write", status=204, seconds=300
    )
