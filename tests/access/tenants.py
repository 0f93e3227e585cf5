"""An owner in a store, with one of everything. All tenants use the same IDs where they can."""

import io

import msgspec

from tests.deployment import idle
from tests.views.support import define
from turnlog import Turn
from turnlog.service.exporting import export_turns


class Tenant:
    def __init__(self, turnlog, store, owner):
        self.api, self.owner, self.marker = turnlog.store(store), owner, f"zq{store}{owner}"
        self.ids = {"store": store, "ownerId": owner, "sessionId": f"chat-{owner}"}

    async def fill(self):
        api, owner, ids = self.api, self.owner, self.ids
        await api.put_store(summary_threshold=4, summary_retain=1)
        space = (await api.create_namespace("notes", scope="PERSONAL", owner_id=owner)).namespace.namespace_id
        await api.create_namespace(self.marker, parent_id=space)
        await api.upsert_memory(f"note-{owner}", f"Is allergic to {self.marker} tea.", owner_id=owner)
        await api.upsert_memory(f"filed-{owner}", f"Likes {self.marker}.", owner_id=owner, namespace_id=space)
        turns = [Turn("user", f"I am allergic to {self.marker}."), Turn("user", "I live in Oslo.")]
        turns += [Turn("assistant", f"The {self.marker} allergy is note {number}.") for number in range(3)]
        stored = await api.append(ids["sessionId"], turns, owner_id=owner)
        view = await define(api, "ownerId")
        await idle(api)
        fact = next(memory for memory in await self._memories() if memory.sources and self.marker in memory.text)
        ids |= {"eventId": stored.events[0].event_id, "namespaceId": space, "viewId": view}
        ids |= {"memoryId": fact.memory_id, "sourceId": fact.sources[0].source_id}
        return self

    async def everything(self):
        """The text of each read that is about this owner alone."""
        api, owner, ids, export = self.api, self.owner, self.ids, io.BytesIO()
        await idle(api)
        await export_turns(api, export, owner_id=owner)
        recalling = {"recall": True, "query": "allergic", "recall_limit": 100, "summary_view_id": ids["viewId"]}
        either = {"ownerId": {"eq": owner}, "topics": {"ne": "none"}, "memoryType": {"ne": "none"}, "op": "ANY"}
        found = {
            "session": await api.get_session(ids["sessionId"], include_summarised_events=True),
            "context": await api.context(ids["sessionId"], **recalling),
            "new context": await api.context("new", owner_id=owner, **recalling),
            "recall": await api.recall(owner, "allergic", limit=100),
            "memories": await self._memories(),
            "search": await api.search_memories("allergic", filter=either),
            "source": await api.list_source_memories(ids["sourceId"], owner),
            "namespaces": await api.list_namespaces(ids["namespaceId"]),
            "briefing": await api.view_result(ids["viewId"], owner_id=owner),
            "export": export.getvalue().decode(),
        }
        return {name: msgspec.json.encode(value).decode().lower() for name, value in found.items()}

    async def _memories(self):
        return (await self.api.search_memories(filter={"ownerId": {"eq": self.owner}})).items
