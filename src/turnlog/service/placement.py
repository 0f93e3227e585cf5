"""Checks that something may be put in a namespace."""

from turnlog.errors import NotFound
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline


async def check_placement(pipeline: Pipeline, store: Store, namespace_id: str, session_id: str | None = None) -> None:
    raise NotFound.of("namespace", namespace_id)
