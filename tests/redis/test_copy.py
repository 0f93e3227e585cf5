"""The manual's way to bring data over, with a Turnlog store in Redis's place."""

import asyncio
from datetime import UTC, datetime

import pytest

from tests.deployment import API_KEY
from tests.docs.test_pages import ROOT, blocks
from tests.redis.support import namespace, remember, say

pytestmark = pytest.mark.filterwarnings("ignore:.*DEPRECATED:DeprecationWarning")


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_store_is_copied(release, sdk, deployment, turnlog):
    await sdk.create_namespace_async(request={"path": "ana/notes", "scope": "PERSONAL", "owner_id": "ana"})
    old_id = await namespace(sdk, "team/old")
    placed = {"namespace_ref": {"namespace_id": old_id}}
    said = [await say(sdk, "s", "Hello.", metadata={"a": 1}, **placed), await say(sdk, "s", "Hi.", "bot")]
    await say(sdk, "labelled", "Hello.", namespace="support")
    await remember(sdk, ("tea", "Likes tea.", placed | {"topics": ["food"], "attributes": {"cups": 2}}))
    await remember(sdk, *((f"n{number}", "A note.") for number in range(100)))
    await sdk.update_namespace_async(namespace_id=old_id, state="ARCHIVED")

    example = {"datetime": datetime, "UTC": UTC}
    exec(blocks(ROOT / "docs/from-redis.md", "python")[-1], example)
    with release.AgentMemory(deployment.url, api_key=API_KEY, store_id="default", timeout_ms=60_000) as new:
        ids = await asyncio.to_thread(example["copy_store"], sdk, new)

    copies = [(await turnlog.get_namespace(new_id)).namespace for new_id in ids.values()]
    assert {copy.path: (copy.owner_id, copy.state) for copy in copies} == {
        "ana": ("ana", "ACTIVE"),
        "ana/notes": ("ana", "ACTIVE"),
        "team": (None, "ACTIVE"),
        "team/old": (None, "ARCHIVED"),
    }
    session = await turnlog.get_session("s")
    assert (session.owner_id, session.namespace_id) == ("ana", ids[old_id])
    assert [(turn.actor_id, turn.text, turn.created_at, turn.metadata) for turn in session.events] == [
        (turn.actor_id, turn.content[0].text, turn.created_at, turn.metadata) for turn in said
    ]
    assert (await turnlog.get_session("labelled")).namespace == "support"
    tea = await turnlog.get_memory("tea")
    assert (tea.namespace_id, tea.topics, tea.attributes) == (ids[old_id], ["food"], {"cups": 2})
    assert len((await turnlog.search_memories(filter={"unnamespaced": True}, limit=100)).items) == 100
