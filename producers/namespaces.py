"""Builds the events that write to namespaces."""

from collections.abc import Sequence
from typing import NamedTuple

from turnlog.events.commits.namespaces import (
    NamespaceBody,
    NamespaceChanged,
    NamespaceDeleted,
    NamespaceRef,
    NamespacesCreated,
)
from turnlog.events.event import Body, Event
from turnlog.events.keys import hashed, new_ids, owner_key
from turnlog.events.store import Store


class Forest(NamedTuple):
    """An owner's personal namespaces, or with no owner the store's shared ones."""

    store: Store
    owner_id: str | None

    @property
    def stream(self) -> str:
        return hashed("namespaces", self.store.id, self.owner_id or "")

    def name_key(self, parent: str | None, name: str) -> str:
        return hashed("name", self.stream, parent or "", name)

    def created(self, parent: str | None, names: Sequence[str]) -> tuple[str, Event]:
        """A chain of namespaces below `parent`, and the ID of the last."""
        ids = new_ids(len(names))
        commit = NamespacesCreated(
            stream=self.stream,
            store=self.store.key,
            owner=self.owner_id and owner_key(self.store.id, self.owner_id),
            parent=parent,
            chain=[
                NamespaceRef(own, self.name_key(above, name))
                for own, above, name in zip(ids, [parent, *ids], names, strict=False)
            ],
        )
        return ids[-1], Event.of(commit, {own: self._body(own, name) for own, name in zip(ids, names, strict=True)})

    def changed(self, namespace_id: str, parent: str | None, name: str | None, archive: bool) -> Event:
        commit = NamespaceChanged(
            stream=self.stream,
            store=self.store.key,
            namespace=namespace_id,
            name=name and self.name_key(parent, name),
            archive=archive,
        )
        return Event.of(commit, {commit.id: self._body(namespace_id, name)} if name else None)

    def deleted(self, namespace_id: str) -> Event:
        return Event.of(NamespaceDeleted(stream=self.stream, store=self.store.key, namespace=namespace_id))

    def _body(self, namespace_id: str, name: str) -> Body:
        return NamespaceBody(store_id=self.store.id, namespace_id=namespace_id, name=name, owner_id=self.owner_id)
