"""Asking what the model should see next."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from turnlog import limits
from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation
from turnlog.wire.recall import RecallItem
from turnlog.wire.runs import LARGEST_WINDOW, RunScopes
from turnlog.wire.sessions import Count
from turnlog.wire.turns import ToolCall

FormatName = Literal["openai", "anthropic", "text"]
PartKind = Literal["briefing", "summary", "memories", "turn"]

DEFAULT_WINDOW = 50
# Room for one cut message, and for the opening that Anthropic's format may need before it.
FEWEST_TOKENS = 10


class GetContext(Request):
    session_id: Id
    owner_id: Id | None = None
    verify_owner: bool = True
    window: Annotated[int, Meta(ge=1, le=LARGEST_WINDOW, description="Interactions to show.")] | Literal[""] | None = (
        DEFAULT_WINDOW
    )
    max_messages: Count | None = None
    max_tokens: Annotated[int, Meta(ge=FEWEST_TOKENS)] | None = None
    format: FormatName = "openai"
    include_summary: bool = True
    summary_view_id: Id | None = None
    recall: bool = False
    query: Annotated[str, Meta(max_length=limits.TURN_BYTES)] | None = None
    recall_limit: Annotated[int, Meta(ge=1, le=100)] = 5
    namespace_id: Id | None = None
    after: Annotated[str, Meta(description="A position that the reply must include.")] | None = None
    as_of: Annotated[str, Meta(description="A position, or a time in ISO 8601.")] | None = None
    explain: Annotated[bool, Meta(description="Also return `parts`, and count `tokens` exactly.")] = False


class ContextPart(Reply):
    """One message before it is put into the format, and what it costs there."""

    kind: PartKind
    role: str
    text: str
    tokens: int
    tool_calls: list[ToolCall] | None = None
    tool_call_id: str | None = None


class Context(Reply):
    """`messages` is ready to send. `truncated` says that the last interaction was cut to fit `maxTokens`."""

    messages: list[dict[str, Any]]
    briefing: str | None
    summary: str | None
    memories: list[RecallItem]
    shown_turns: int
    omitted_turns: int
    tokens: int
    truncated: bool
    system: str | None = None
    text: str | None = None
    parts: list[ContextPart] | None = None


class ContextOperations(RunScopes):
    context = Operation(
        "POST /sessions/{sessionId}/context",
        GetContext,
        Context,
        "Assemble what the model should see next.",
        access="read",
        seconds=30,
    )
