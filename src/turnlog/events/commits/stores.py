"""A store's settings."""

from datetime import timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct

from turnlog.events.event import Body, Commit, Key, Record

FieldType = Literal["str", "int", "float", "bool", "list[str]", "list[float]", "object"]
BUILT_IN_TYPES = ("semantic", "episodic", "message", "session_summary_view")


class MemoryField(Record, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=64)]
    type: FieldType
    description: Annotated[str, Meta(max_length=500)] = ""


class MemoryType(Record, forbid_unknown_fields=True):
    name: Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}(?![\s\S])")]
    fields: Annotated[list[MemoryField], Meta(max_length=50)] = []
    description: Annotated[str, Meta(max_length=200)] = ""
    prompt: Annotated[str, Meta(max_length=10_000)] = ""
    enabled: bool = True


class Exclusion(Struct, omit_defaults=True, forbid_unknown_fields=True, frozen=True):
    """A built-in detector or an RE2 pattern, and what happens to derived text that it matches."""

    detector: Literal["card", "email", "ip", "phone", "ssn"] | None = None
    pattern: Annotated[str, Meta(min_length=1, max_length=512)] | None = None
    action: Literal["redact", "drop"] = "redact"


SummaryThreshold = Annotated[int, Meta(ge=2, le=100_000)]
SummaryRetain = Annotated[int, Meta(ge=0, le=100_000)]
MemoryTypes = Annotated[list[MemoryType], Meta(max_length=16)]
ExclusionRules = Annotated[list[Exclusion], Meta(max_length=40)]
ExclusionPrompt = Annotated[str, Meta(max_length=2000)]


class StoreSettings(Record, forbid_unknown_fields=True, omit_defaults=False):
    """Written out whole, so that a store keeps its settings if a later release has other defaults."""

    session_ttl: timedelta | None = None
    memory_ttl: timedelta | None = None
    summarize: bool = True
    summary_threshold: SummaryThreshold = 80
    summary_retain: SummaryRetain = 50
    memory_types: MemoryTypes = []
    exclusions: ExclusionRules = []
    exclusion_prompt: ExclusionPrompt = ""


class StoreBody(Body, tag="store", kw_only=True):
    store_id: str
    settings: StoreSettings


class StoreConfigured(Commit, tag="store.configured", kw_only=True):
    """Refused unless `previous` is the store's last such commit. Its body has the commit's ID as key."""

    previous: Key | None = None
