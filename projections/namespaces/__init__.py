"""Namespaces: trees of named groups for sessions and memories."""

from turnlog.events.commits.namespaces import NamespaceChanged, NamespaceDeleted, NamespacesCreated
from turnlog.events.commits.sessions import OwnerErased
from turnlog.projections.base import Projection
from turnlog.projections.namespaces import fold

PROJECTION = Projection(
    "namespaces",
    folds={
        NamespacesCreated: fold.create,
        NamespaceChanged: fold.change,
        NamespaceDeleted: fold.delete,
        OwnerErased: fold.erase_owner,
    },
    tables={"namespaces": ["log_offset"]},
    owner_streams="SELECT stream FROM turnlog.namespaces WHERE owner = $1",
)
