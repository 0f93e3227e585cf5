"""Checks that something may be put in a namespace."""

from turnlog.errors import Conflict, NotFound
from turnlog.events.keys import session_stream
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.vigil import Vigil
from turnlog.projections.namespaces.reads import is_archived
from turnlog.projections.window.reads import read_session


async def check_placement(pipeline: Pipeline, store: Store, namespace_id: str, session_id: str | None = None) -> None:
    """A session that is in the namespace already goes on, though that has since been archived or deleted."""
    await pipeline.part(Vigil).wait()
    archived = await is_archived(pipeline.db, store.key, namespace_id)
    if archived is False:
        return
    session = await read_session(pipeline.db, session_stream(store.id, session_id)) if session_id else None
    if session is None or session.namespace != namespace_id:
        raise archived_namespace(namespace_id) if archived else NotFound.of("namespace", namespace_id)


def archived_namespace(namespace_id: str) -> Conflict:
    return Conflict(f"The namespace {namespace_id!r} is archived.")
