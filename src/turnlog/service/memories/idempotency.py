"""Makes a repeated request do nothing twice.

A request touches many streams. So its key is first tied to it in a stream of the key's own, and each item then gets a
key that its memory's stream remembers. A retry thus also finishes a request that was cut short.
"""

from typing import NamedTuple

import msgspec

from turnlog.errors import Conflict
from turnlog.events.keys import hashed, new_id
from turnlog.events.store import Store
from turnlog.processors.pipeline import Pipeline
from turnlog.producers import memories
from turnlog.projections.memories.changing import read_changes
from turnlog.projections.memories.requests import read_note
from turnlog.wire.base import Request


class Written(NamedTuple):
    revision: str
    created: bool


class Item(NamedTuple):
    """`first` is what an earlier attempt did, and `new_id` the ID for a memory that comes without one."""

    key: str | None
    first: Written | None
    new_id: str


async def items_of(pipeline: Pipeline, store: Store, key: str | None, request: Request, count: int) -> list[Item]:
    if key is None:
        return [Item(None, None, new_id()) for _ in range(count)]
    note = await _note(pipeline, store, key, request)
    keys = [hashed("item", note, str(index)) for index in range(count)]
    done = {row["key"]: Written(row["revision"], row["created"]) for row in await read_changes(pipeline.db, keys)}
    # A memory's ID is erasable, so it must not follow from the log's commits alone.
    return [Item(item, done.get(item), hashed("memory-id", item, key)) for item in keys]


async def _note(pipeline: Pipeline, store: Store, key: str, request: Request) -> str:
    """The ID of the commit that tied `key` to this request."""
    digest = hashed("request", key, type(request).__name__, msgspec.json.encode(request, order="sorted").decode())
    while True:
        event = memories.noted(store, key, digest)
        _, outcome = await pipeline.write(event)
        if not outcome.refusal:
            return event.commit.id
        if note := await read_note(pipeline.db, event.commit.stream):  # else it has just expired
            if note["digest"] != digest:
                raise Conflict(f"`idempotencyKey` {key!r} was used for another request in the last 24 hours.")
            return str(note["body_key"])
