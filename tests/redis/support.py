"""What the tests of Redis's SDK share."""

from datetime import UTC, datetime

NOW = datetime(2026, 3, 1, 12, 0, 0, 123456, UTC)


async def say(sdk, session, text, actor="ana", **more):
    fields = {"role": "USER", "created_at": NOW} | more
    added = await sdk.add_session_event_async(session_id=session, actor_id=actor, content=[{"text": text}], **fields)
    return added.event


async def remember(sdk, *memories):
    """Each is an ID, a text and perhaps more fields."""
    records = [{"id": name, "text": text, "owner_id": "ana", **dict(*more)} for name, text, *more in memories]
    return await sdk.bulk_create_long_term_memories_async(memories=records)


async def search(sdk, **request):
    return [memory.id for memory in (await sdk.search_long_term_memory_async(request=request)).items]


async def namespace(sdk, path):
    return (await sdk.create_namespace_async(request={"path": path, "scope": "SHARED"})).namespace.namespace_id


async def pages(method, **arguments):
    """The items of each page."""
    found, token = [], None
    while True:
        page = await method(**arguments, page_token=token)
        found.append(page.items)
        if not (token := page.next_page_token):
            return found
