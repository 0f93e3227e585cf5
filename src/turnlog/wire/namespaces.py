"""Namespaces: trees of named groups for sessions and memories."""

from datetime import datetime
from types import NoneType
from typing import Annotated

from msgspec import Meta

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.operation import Operation

MAX_DEPTH = 32

_NAME = "[A-Za-z0-9_-]{1,64}"
Name = Annotated[str, Meta(pattern=rf"^{_NAME}(?![\s\S])")]
Path = Annotated[str, Meta(max_length=65 * MAX_DEPTH, pattern=rf"^{_NAME}(/{_NAME})*(?![\s\S])")]
Scope = Annotated[str, Meta(max_length=32, description="PERSONAL or SHARED, in any letter case.")]


class CreateNamespace(Request):
    """A root (`name`, `scope`), a child (`name`, `parent_id`), or a `path` and `scope`, which makes what is missing."""

    name: Name | None = None
    path: Path | None = None
    parent_id: Id | None = None
    scope: Scope | None = None
    owner_id: Id | None = None


class ListNamespaces(Request):
    """The children of `parent_id`, or else roots."""

    parent_id: Id | None = None
    scope: Scope | None = None
    owner_id: Id | None = None
    sort_by: str = "id"
    sort_order: str | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 100
    cursor: str | None = None


class NamespaceAddress(Request):
    namespace_id: Id


class UpdateNamespace(NamespaceAddress):
    name: Name | None = None
    state: Annotated[str, Meta(max_length=32, description="Only ARCHIVED, which is final.")] | None = None


class Namespace(Reply):
    namespace_id: str
    name: str
    path: str
    root_id: str
    scope: str
    state: str
    revision: int
    created_at: datetime
    updated_at: datetime
    parent_id: str | None = None
    owner_id: str | None = None


class FoundNamespace(Reply):
    namespace: Namespace


class NamespacePage(Reply):
    items: list[Namespace]
    next_cursor: str | None = None


_ONE = "/namespaces/{namespaceId}"


class NamespaceOperations:
    create_namespace = Operation(
        "POST /namespaces", CreateNamespace, FoundNamespace, "Create a namespace.", access="write", status=201
    )
    list_namespaces = Operation(
        "GET /namespaces", ListNamespaces, NamespacePage, "List roots, or one namespace's children.", access="read"
    )
    get_namespace = Operation(f"GET {_ONE}", NamespaceAddress, FoundNamespace, "Read a namespace.", access="read")
    update_namespace = Operation(
        f"PATCH {_ONE}", UpdateNamespace, FoundNamespace, "Rename or archive a namespace.", access="write"
    )
    delete_namespace = Operation(
        f"DELETE {_ONE}",
        NamespaceAddress,
        NoneType,
        "Delete a namespace that has no children and no memories.",
        access="write",
        status=204,
    )
