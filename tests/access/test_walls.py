"""Owners and stores are walls."""

import io
import re

import msgspec
import pytest

from tests.access.tenants import Tenant
from turnlog.errors import Forbidden, NotFound
from turnlog.service.exporting import export_turns


def markers_in(value):
    return set(re.findall(r"zq[a-z]+", value if isinstance(value, str) else msgspec.json.encode(value).decode()))


async def test_each_read_stays_with_its_owner_and_its_store(turnlog):
    names = [("north", "ana"), ("north", "ben"), ("south", "ana")]
    ana, ben, namesake = tenants = [await Tenant(turnlog, *name).fill() for name in names]
    for tenant in tenants:
        for name, text in (await tenant.everything()).items():
            assert markers_in(text) == {tenant.marker}, name
        # A fact that all have stated is not merged across a wall.
        found = await tenant.api.search_memories(filter={"ownerId": {"eq": tenant.owner}})
        assert [len(memory.sources) for memory in found.items if "Oslo" in memory.text] == [1]

    for inside in ([ana, ben], [namesake]):
        api, export = inside[0].api, io.BytesIO()
        await export_turns(api, export)
        changes = [change async for change in api.tail()]
        for whole in (export.getvalue().decode(), changes, await api.search_memories()):
            assert markers_in(whole) == {tenant.marker for tenant in inside}
        assert len({change.store for change in changes}) == 1
        total = (await api.stats()).total
        assert (total.turns, total.sessions, total.owners) == (5 * len(inside), len(inside), len(inside))
        assert [row.owner_id for row in (await api.list_owners()).items] == [tenant.owner for tenant in inside]
        assert len((await api.list_views()).items) == (await api.list_sessions(include_all=True)).total == len(inside)
        # The status is the deployment's, so it must name nobody.
        status = msgspec.json.encode([await api.status(), await api.progress(), await api.health()]).decode()
        assert not re.search(r"zq|north|south|chat-|\bana\b|\bben\b", status)

    with pytest.raises(Forbidden):
        await ana.api.context(ben.ids["sessionId"], owner_id="ana")
    with pytest.raises(Forbidden):
        await ana.api.append_turn(ben.ids["sessionId"], "user", "Hello.", owner_id="ana")
    with pytest.raises(NotFound):
        await namesake.api.view_result(ana.ids["viewId"], owner_id="ana")
    assert (await ana.api.list_source_memories(ben.ids["sourceId"], "ana")).items == []
    assert (await ana.api.recall("ana", ben.marker, namespace_id=ben.ids["namespaceId"])).items == []
    await ana.api.append_turn("nobodys", "user", "What am I allergic to?")
    assert not markers_in(await ana.api.context("nobodys", recall=True, summary_view_id=ana.ids["viewId"]))

    before = [await tenant.everything() for tenant in (ben, namesake)]
    await ana.api.delete_owner("ana")
    assert [await tenant.everything() for tenant in (ben, namesake)] == before
