"""Feeds the clean stream to a user's projection."""

import asyncio
import logging
import pkgutil
import sys
from contextlib import aclosing, suppress
from pathlib import Path

from turnlog.database import Database
from turnlog.errors import Invalid, Unavailable
from turnlog.processors.pipeline import Pipeline
from turnlog.processors.tail.cursor import Cursor
from turnlog.processors.tail.reading import Tail
from turnlog.projections.custom import CustomProjection, CustomSchema
from turnlog.projections.progress.checkpoints import StaleCheckpoint

logger = logging.getLogger(__name__)

# Of several runners of one projection, the checkpoint lets one through. The others stand back for this long.
_PAUSE_SECONDS = 2.0


def load_projection(path: str) -> CustomProjection:
    """`path` is `package.module:NAME`, or a module that has a `PROJECTION`."""
    sys.path.append(str(Path.cwd()))  # as `python -m` has it, but behind what is installed
    try:
        found = pkgutil.resolve_name(path if ":" in path else f"{path}:PROJECTION")
    except (ValueError, ImportError, AttributeError) as error:
        raise Invalid(f"Cannot load the projection {path!r} ({error}). Name it as package.module:NAME.") from None
    if not isinstance(found, CustomProjection):
        raise Invalid(f"{path!r} is not a turnlog.CustomProjection.")
    return found


async def project(
    pipeline: Pipeline, projection: CustomProjection, *, follow: bool = False, rebuild: bool = False
) -> str:
    """Bring the projection up to date and, with `follow`, keep it so. Returns the name of its schema."""
    schema = CustomSchema(pipeline.db, projection)
    start = str(Cursor.at(pipeline.log, None))
    if rebuild:
        await schema.prepare(start, anew=True)
    try:
        while True:
            try:
                db, position = await schema.prepare(start)
                if db is schema.rebuild:
                    position = await _feed(pipeline, schema, db, position, follow=False)
                    await _switch(schema, position)
                rebuild = False
                await _feed(pipeline, schema, schema.live, position, follow=follow)
                return schema.live.schema
            except StaleCheckpoint:
                pass
            except Unavailable as outage:
                if not follow:
                    raise
                logger.warning("The projection %s waits: %s", projection.name, outage.detail)
            await asyncio.sleep(_PAUSE_SECONDS)
    finally:
        if rebuild:  # a runner of the live tables would never bring erasures to these
            with suppress(Unavailable):
                await schema.drop(schema.rebuild)


async def _feed(pipeline: Pipeline, schema: CustomSchema, db: Database, position: str, *, follow: bool) -> str:
    async with aclosing(Tail(pipeline, position).batches(follow=follow)) as batches:
        async for batch in batches:
            if batch.position != position:
                await schema.fold(db, batch.changes, position, batch.position)
                position = batch.position
    return position


async def _switch(schema: CustomSchema, position: str) -> None:
    for _ in range(20):  # an analyst's query may hold the old tables
        with suppress(Unavailable):
            return await schema.switch(position)
    return await schema.switch(position)
