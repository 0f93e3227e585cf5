"""Summary views: stored definitions that yield one briefing for each group of long-term memories."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType

from turnlog.events.commits.stores import FieldType, MemoryField
from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.memory_filter import MemoryFilter
from turnlog.wire.operation import Operation

_YEAR = 366 * 24 * 3600

GroupKey = Literal["ownerId", "sessionId", "namespaceId", "memoryType"]
OutputFormat = Literal["TEXT", "STRUCTURED"]
OutputType = Literal["STRING", "INTEGER", "FLOAT", "BOOLEAN", "STRING_LIST", "FLOAT_LIST", "OBJECT"]
ViewState = Literal["ACTIVE", "DISABLED"]
Target = Literal["FULL", "PARTITION"]
ResultStatus = Literal["COLD", "PENDING", "READY", "EMPTY", "REFRESHING", "FAILED"]
ErrorCode = Literal["GENERATION_FAILED", "OUTPUT_VALIDATION_FAILED", "INTERNAL_ERROR"]

# The names that custom memory types have for the same types.
FIELD_TYPES: dict[OutputType, FieldType] = {
    "STRING": "str",
    "INTEGER": "int",
    "FLOAT": "float",
    "BOOLEAN": "bool",
    "STRING_LIST": "list[str]",
    "FLOAT_LIST": "list[float]",
    "OBJECT": "object",
}

Name = Annotated[str, Meta(min_length=1, max_length=200)]
Description = Annotated[str, Meta(max_length=200)]
GroupBy = Annotated[list[GroupKey], Meta(max_length=4)]
TimeWindow = Annotated[int, Meta(ge=1, le=100 * _YEAR)]


class OutputField(Request):
    name: Annotated[str, Meta(min_length=1, max_length=64)]
    type: OutputType
    description: Annotated[str, Meta(max_length=500)] = ""


class OutputSchema(Request):
    fields: Annotated[list[OutputField], Meta(min_length=1, max_length=50)]

    def memory_fields(self) -> list[MemoryField]:
        return [MemoryField(field.name, FIELD_TYPES[field.type], field.description) for field in self.fields]


class Output(Request):
    """`schema` goes with STRUCTURED. Only a language model can follow `instructions`."""

    format: OutputFormat
    instructions: Annotated[str, Meta(max_length=10_000)] | None = None
    schema: OutputSchema | None = None


class RefreshPolicy(Request):
    """A CONTINUOUS view follows a change after `debounceSeconds`, and checks every group at the reconcile interval."""

    mode: Literal["MANUAL", "CONTINUOUS"]
    reconcile_interval_seconds: Annotated[int, Meta(ge=1, le=_YEAR)] | None = None
    debounce_seconds: Annotated[int, Meta(ge=0, le=24 * 3600)] | None = None


class EvictionPolicy(Request):
    max_partitions: Annotated[int, Meta(ge=1, le=10**9)]


class ViewDefinition(Request, kw_only=True):
    name: Name
    output: Output
    refresh_policy: RefreshPolicy
    source: Literal["LONG_TERM"] = "LONG_TERM"
    group_by: GroupBy = []
    description: Description | None = None
    visibility: Literal["PRIVATE", "SHARED"] = "PRIVATE"
    filter: MemoryFilter | None = None
    time_window_seconds: TimeWindow | None = None
    eviction_policy: EvictionPolicy | None = None


class View(Reply, kw_only=True):
    """A view belongs to its store, whose ID is `ownerId`."""

    view_id: str
    name: str
    source: Literal["LONG_TERM"]
    group_by: list[GroupKey]
    output: Output
    refresh_policy: RefreshPolicy
    visibility: Literal["PRIVATE", "SHARED"]
    description: str | None = None
    filter: MemoryFilter | None = None
    time_window_seconds: int | None = None
    eviction_policy: EvictionPolicy | None = None
    owner_id: str
    state: ViewState
    definition_version: int
    created_at: datetime
    updated_at: datetime


class ListViews(Request):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str | None = None


class Views(Reply):
    items: list[View]
    next_cursor: str | None = None


class ViewAddress(Request):
    view_id: Id


class UpdateView(ViewAddress, kw_only=True):
    name: Name | UnsetType = UNSET
    description: Description | UnsetType | None = UNSET
    group_by: GroupBy | UnsetType = UNSET
    output: Output | UnsetType = UNSET
    refresh_policy: RefreshPolicy | UnsetType = UNSET
    filter: MemoryFilter | UnsetType | None = UNSET
    time_window_seconds: TimeWindow | UnsetType | None = UNSET
    eviction_policy: EvictionPolicy | UnsetType | None = UNSET
    state: ViewState | None = None
    clear_filter: bool = False
    clear_time_window: bool = False


class ViewDeleting(Reply):
    view_id: str
    state: Literal["DELETING"]


class RefreshView(ViewAddress):
    """`scope` goes with PARTITION, and has exactly the view's `groupBy` keys."""

    target: Target = "FULL"
    scope: dict[GroupKey, Id] | None = None


class Refreshing(Reply):
    view_id: str
    target: Target
    accepted: bool


class GetViewResult(ViewAddress, kw_only=True):
    """Give exactly the view's `groupBy` keys."""

    owner_id: Id | None = None
    session_id: Id | None = None
    namespace_id: Id | None = None
    memory_type: Id | None = None
    include_source_memory_ids: bool = False


class ResultValue(Reply):
    text: str | None = None
    data: dict[str, Any] | None = None


class ViewResult(Reply, kw_only=True):
    """`stale` says that a refresh would read other memories, or follow another definition, than `value` did."""

    view_id: str
    scope: dict[GroupKey, str]
    status: ResultStatus
    stale: bool
    format: OutputFormat
    definition_version: int
    source_memory_count: int
    summarized_memory_count: int
    truncated: bool
    sources_omitted: bool
    source_content_truncated: bool
    value: ResultValue | None = None
    computed_at: datetime | None = None
    source_updated_at: datetime | None = None
    source_memory_ids: list[str] | None = None
    error_code: ErrorCode | None = None


class ViewOperations:
    create_view = Operation("POST /summary-views", ViewDefinition, View, "Define a view.", access="write", status=201)
    list_views = Operation("GET /summary-views", ListViews, Views, "List the views, oldest first.", access="read")
    get_view = Operation("GET /summary-views/{viewId}", ViewAddress, View, "Read a view's definition.", access="read")
    update_view = Operation("PATCH /summary-views/{viewId}", UpdateView, View, "Change a view.", access="write")
    delete_view = Operation(
        "DELETE /summary-views/{viewId}",
        ViewAddress,
        ViewDeleting,
        "Erase a view and its briefings.",
        access="write",
        status=202,
    )
    refresh_view = Operation(
        "POST /summary-views/{viewId}/refresh",
        RefreshView,
        Refreshing,
        "Have one group's briefing, or every group's, written again.",
        access="write",
        status=202,
    )
    view_result = Operation(
        "GET /summary-views/{viewId}/result",
        GetViewResult,
        ViewResult,
        "Read one group's briefing and its status.",
        access="read",
        seconds=30,
    )
