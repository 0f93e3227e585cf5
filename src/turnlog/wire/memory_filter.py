"""Which memories a search or a view is about."""

import builtins
from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta

from turnlog import limits
from turnlog.wire.base import Request

# Not an `Id`, as a topic may be any text.
Value = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS)]
Values = Annotated[list[Value], Meta(min_length=1, max_length=100)]


class TagFilter(Request):
    """`in` asks for any of its values, and `all` for every one. Several operators must all hold."""

    eq: Value | None = None
    ne: Value | None = None
    in_: Values | None = msgspec.field(default=None, name="in")
    all: Values | None = None


class NamespaceFilter(Request):
    """Descendants are not included."""

    eq: Value | None = None
    in_: Values | None = msgspec.field(default=None, name="in")


class TimeFilter(Request):
    eq: datetime | None = None
    gt: datetime | None = None
    gte: datetime | None = None
    lt: datetime | None = None
    lte: datetime | None = None


class AttributeFilter(Request):
    """Exactly one field. `list` asks for a list that holds all of these."""

    string: str | None = None
    number: int | float | None = None
    boolean: bool | None = None
    list: Annotated[builtins.list[str | int | float], Meta(min_length=1, max_length=100)] | None = None


class MemoryFilter(Request):
    """`op` joins the conditions. `owner_id` and `unnamespaced` must hold even under ANY."""

    owner_id: TagFilter | None = None
    session_id: TagFilter | None = None
    memory_type: TagFilter | None = None
    topics: TagFilter | None = None
    namespace_id: NamespaceFilter | None = None
    # The free-text label that Redis Agent Memory's older dialect has in place of a namespace.
    namespace: TagFilter | None = None
    unnamespaced: bool = False
    created_at: TimeFilter | None = None
    attributes: Annotated[dict[str, AttributeFilter], Meta(max_length=50)] | None = None
    op: Annotated[str, Meta(max_length=32, description="ALL or ANY, in any letter case.")] = "ALL"

    @property
    def is_empty(self) -> bool:
        return not any(getattr(self, name) for name in self.__struct_fields__ if name != "op")
