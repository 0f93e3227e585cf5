"""What the memory tests share."""

from tests.deployment import idle
from turnlog.wire import codec
from turnlog.wire.memories import NewMemory
from turnlog.wire.memory_filter import MemoryFilter


def new(memory_id, text=None, owner="ana", **fields):
    return NewMemory(text or f"About {memory_id}.", memory_id, owner_id=owner, **fields)


def where(**conditions):
    """A filter, from its JSON."""
    return codec.checked(conditions, MemoryFilter)


async def every(operation, *arguments, **options):
    """The items of all pages."""
    items, cursor = [], None
    while True:
        page = await operation(*arguments, cursor=cursor, **options)
        items += page.items
        if not (cursor := page.next_cursor):
            return items


async def owned(turnlog, owner="ana", **options):
    """By text, once extraction has caught up."""
    await idle(turnlog)
    found = await every(turnlog.search_memories, filter=where(ownerId={"eq": owner}), **options)
    assert len({memory.text for memory in found}) == len(found)
    return {memory.text: memory for memory in found}
