"""Namespaces. An owner's personal ones share a stream, and so do a store's shared ones, so that names stay unique."""

from typing import Annotated

from msgspec import Meta

from turnlog.events.event import Body, Commit, Key, Record


class NamespaceBody(Body, tag="namespace", kw_only=True):
    store_id: str
    namespace_id: str
    name: str
    owner_id: str | None = None


class NamespaceRef(Record):
    """`id` is the namespace's ID and its body's key. `name` is a hash of its parent and its name."""

    id: Key
    name: Key


class NamespacesCreated(Commit, tag="namespaces.created", kw_only=True):
    """Each of `chain` is the child of the one before, and the first is a child of `parent`, or else a root."""

    chain: Annotated[list[NamespaceRef], Meta(min_length=1)]
    parent: Key | None = None
    owner: Key | None = None


class NamespaceChanged(Commit, tag="namespace.changed", kw_only=True):
    """With a new `name`, it has a body under the commit's ID."""

    namespace: Key
    name: Key | None = None
    archive: bool = False


class NamespaceDeleted(Commit, tag="namespace.deleted", kw_only=True):
    """Refused if the namespace has children."""

    namespace: Key
