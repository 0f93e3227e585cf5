"""The MCP calls that Redis's guide and published clients make."""

from tests.mcp.test_tools import connected, refusal


async def test_create_search_and_delete(deployment, http, store, key):
    home = (await store.create_namespace("home", scope="SHARED")).namespace.namespace_id
    memories = [
        {"id": "seat", "text": "Likes the aisle seat.", "owner_id": "ana", "topics": ["travel"], "namespace": "work"},
        {"id": "tea", "text": "Likes tea.", "owner_id": "ana", "session_id": "s", "namespace_id": home},
        {"id": "bo", "text": "Likes the window seat.", "owner_id": "bo", "memory_type": "episodic"},
    ]
    for prefix in ("/iris/data/v1/agent-memory", "/v1"):
        async with connected(f"{deployment.url}{prefix}/stores/shop/mcp", key) as client:
            await client.call_tool("create_long_term_memories", {"memories": memories, "idempotency_key": prefix})
            for arguments, expected in (
                ({"text": "Which seat?", "owner_id": "ana", "limit": 1}, "seat"),
                ({"namespace": "work", "topics": ["travel"], "sort_by": "updatedAt", "sort_order": "desc"}, "seat"),
                ({"namespace_id": home}, "tea"),
                ({"session_id": "s", "filter": {"owner_id": {"ne": "bo"}}}, "tea"),
                ({"memory_type": "episodic"}, "bo"),
            ):
                found = (await client.call_tool("search_long_term_memory", arguments)).structured_content
                assert [memory["id"] for memory in found["memories"]] == [expected]
            for arguments in ({"owner_id": ""}, {"owner_id": "ana", "filter": {"owner_id": {"eq": "bo"}}}):
                assert "owner_id" in await refusal(client, "search_long_term_memory", arguments)
            ids = [memory["id"] for memory in memories]
            deleted = await client.call_tool("delete_long_term_memories", {"memory_ids": ids})
            assert deleted.structured_content == {"deleted": ids}
