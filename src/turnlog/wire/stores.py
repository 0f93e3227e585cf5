"""Making and configuring stores."""

from datetime import datetime, timedelta
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from turnlog.events.commits.stores import (
    ExclusionPrompt,
    ExclusionRules,
    MemoryTypes,
    StoreSettings,
    SummaryRetain,
    SummaryThreshold,
)
from turnlog.wire.base import NoArguments, Reply, Request
from turnlog.wire.operation import Operation


class StoreChanges(Request):
    """A TTL is an ISO 8601 duration, or null for none."""

    session_ttl: timedelta | UnsetType | None = UNSET
    memory_ttl: timedelta | UnsetType | None = UNSET
    summarize: bool | UnsetType = UNSET
    summary_threshold: SummaryThreshold | UnsetType = UNSET
    summary_retain: SummaryRetain | UnsetType = UNSET
    memory_types: MemoryTypes | UnsetType = UNSET
    exclusions: ExclusionRules | UnsetType = UNSET
    exclusion_prompt: ExclusionPrompt | UnsetType = UNSET


class StoreInfo(Reply):
    """The default store has no times until it is first configured."""

    store_id: str
    settings: StoreSettings
    created_at: datetime | None = None
    updated_at: datetime | None = None


class ListStores(Request):
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str | None = None


class Stores(Reply):
    items: list[StoreInfo]
    next_cursor: str | None = None


class StoreOperations:
    put_store = Operation(
        "PUT /",
        StoreChanges,
        StoreInfo,
        "Make the store, or replace its settings. What is left out gets its default.",
        access="admin",
    )
    update_store = Operation("PATCH /", StoreChanges, StoreInfo, "Change some of the store's settings.", access="admin")
    get_store = Operation("GET /", NoArguments, StoreInfo, "Read the store's settings.", access="admin")
