"""All projections, in the order in which they are folded."""

import functools
from graphlib import TopologicalSorter

from turnlog.database import Database
from turnlog.discovery import modules_in
from turnlog.migrations import migrate
from turnlog.projections.base import Projection

_PACKAGE = "turnlog.projections"


@functools.cache
def projections() -> list[Projection]:
    found = {m.PROJECTION.name: m.PROJECTION for m in modules_in(_PACKAGE) if hasattr(m, "PROJECTION")}
    order = TopologicalSorter({name: projection.after for name, projection in found.items()}).static_order()
    return [found[name] for name in order]


async def create_tables(db: Database) -> None:
    await migrate(db, "turnlog_ops", [f"{_PACKAGE}.work"])
    await migrate(db, "turnlog", [f"{_PACKAGE}.{projection.name}" for projection in projections()])


async def streams_of_owner(db: Database, owner: str) -> list[str]:
    query = " UNION ".join(projection.owner_streams for projection in projections() if projection.owner_streams)
    return [stream for (stream,) in await db.fetch(query, owner)]
