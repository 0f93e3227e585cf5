"""Each way to remove text. A case has an owner and a session of its own, and words that nothing else holds."""

import asyncio
from contextlib import suppress
from datetime import timedelta

import pytest

from tests.deployment import eventually
from turnlog import ToolCall, Turn
from turnlog.errors import Conflict, Forbidden, NotFound
from turnlog.wire.memories import NewMemory

SECOND = timedelta(seconds=1)


class Case:
    """`said` is learned as a fact, `aside` is only summarized, and `unseen` is where no writer looks."""

    keeps_facts = False
    has_turns = True

    def __init__(self, round_name=""):
        stem = f"zq{round_name}{type(self).__name__.lower()}"
        self.said, self.aside, self.unseen, self.refused = (f"{stem}{word}" for word in ("nut", "key", "bit", "veto"))
        self.owner, self.session = f"{stem}owner", f"{stem}chat"

    @property
    def markers(self):
        """What must be gone after `remove`."""
        return [self.aside, self.unseen, self.refused, *([] if self.keeps_facts else [self.said])]

    async def plant(self, api):
        # Long enough for Postgres to compress it.
        metadata = {"note": self.unseen, "padding": "pad " * 3000}
        self.turns = [
            Turn("user", f"I am allergic to {self.said}.", actor_id=self.said, metadata=metadata, idempotency_key="k"),
            Turn("assistant", f"The code word is {self.aside.title()} for the 14 March meeting in Lisbon."),
            Turn("assistant", tool_calls=[ToolCall(self.unseen, "look_up", f'{{"word": "{self.unseen}"}}')]),
            Turn("tool", [{"text": "Found."}, {"type": "file", "name": self.unseen}], tool_call_id=self.unseen),
            Turn("assistant", "Done."),
        ]
        self.stored = (await api.append(self.session, self.turns, owner_id=self.owner, store_tools=True)).events
        await self.repeat(api)
        with pytest.raises(Forbidden):
            await api.append_turn(self.session, "user", self.said, owner_id=self.refused)
        with pytest.raises(Conflict):
            await api.append_turn(self.session, "user", self.refused, idempotency_key="k")
        await api.append_turn(self.session, "user", self.said, owner_id=self.refused, ack="log")

    async def repeat(self, api):
        """A retry, which may also come after the removal."""
        await api.append(self.session, self.turns[:1], owner_id=self.owner)


class Turns(Case):
    async def remove(self, api):
        for turn in self.stored[:4]:
            await api.delete_turn(self.session, turn.event_id)


class Last(Case):
    async def remove(self, api):
        await api.delete_last(self.session, len(self.stored))


class Forget(Case):
    @property
    def markers(self):
        return [*super().markers, self.session]

    async def remove(self, api):
        await api.delete_session(self.session, forget=True)


class ForgetLater(Forget):
    """The facts of a dropped session can still be erased."""

    async def remove(self, api):
        await api.delete_session(self.session)
        await super().remove(api)


class Owner(Forget):
    @property
    def markers(self):
        return [*super().markers, self.owner]

    async def plant(self, api):
        space = (await api.create_namespace(self.unseen, scope="PERSONAL", owner_id=self.owner)).namespace
        await api.update_namespace(space.namespace_id, name=f"{self.unseen}-2")
        await api.upsert_memory(self.unseen, "Likes tea.", owner_id=self.owner, namespace_id=space.namespace_id)
        await super().plant(api)

    async def remove(self, api):
        await api.delete_owner(self.owner)


class Replace(Case):
    keeps_facts = True

    async def remove(self, api):
        await api.replace(self.session, [Turn("assistant", "A new start.")])


class Delete(Case):
    keeps_facts = True

    async def remove(self, api):
        await api.delete_session(self.session)


class Expire(Case):
    keeps_facts = True

    async def remove(self, api):
        await api.append_turn(self.session, "assistant", "Bye.", ttl=SECOND)
        await _until_missing(lambda: api.get_session(self.session))


class Memory(Case):
    has_turns = False

    @property
    def markers(self):
        return [*super().markers, self.session, self.owner]

    async def plant(self, api):
        text, about = f"Is allergic to {self.said}.", {"owner_id": self.owner, "session_id": self.session}
        self.new = NewMemory(f"Was told {self.aside}.", self.unseen, topics=[self.unseen], **about)
        await api.create_memories([self.new], idempotency_key=self.unseen)
        await api.upsert_memory(self.unseen, text, attributes={self.unseen: self.unseen}, **about)
        await self.repeat(api)
        assert (await api.create_memories([NewMemory(self.refused, self.unseen, **about)])).errors

    async def repeat(self, api):
        await api.create_memories([self.new], idempotency_key=self.unseen)

    async def remove(self, api):
        await api.delete_memories([self.unseen])


class ExpireMemory(Memory):
    async def remove(self, api):
        await api.update_store(memory_ttl=SECOND)
        with suppress(NotFound):  # it may expire before the reply is read
            await api.update_memory(self.unseen, topics=["soon"])
        await api.update_store(memory_ttl=None)
        await _until_missing(lambda: api.get_memory(self.unseen))


class Fact(Case):
    """Erasing a learned fact leaves its turn, so the session is dropped too."""

    async def remove(self, api):
        found = await api.search_memories(filter={"ownerId": {"eq": self.owner}})
        await api.delete_memories([memory.memory_id for memory in found.items])
        await api.delete_session(self.session)


# The store's TTL comes first, while no fact is being learned that would get it too.
CASES = (ExpireMemory, Memory, Fact, Turns, Last, Forget, ForgetLater, Owner, Replace, Delete, Expire)


async def _until_missing(read):
    async def is_missing():
        (result,) = await asyncio.gather(read(), return_exceptions=True)
        return isinstance(result, NotFound)

    await eventually(is_missing)
