"""What `redis-agent-memory` 0.5.0b2 adds."""

import pytest

from tests.deployment import idle
from tests.redis.conftest import BETA
from tests.redis.support import namespace, pages, remember, say, search
from turnlog.service.handlers import views
from turnlog.wire.views import FIELD_TYPES

pytestmark = pytest.mark.parametrize("release", [BETA], indirect=True)

MANUAL = {"source": "long_term", "output": {"format": "text"}, "refresh_policy": {"mode": "manual"}}


async def test_keys_rows_and_sorting(release, sdk):
    home = await namespace(sdk, "home")
    first, again = [await say(sdk, "b", "Hi.", idempotency_key="k", namespace_ref={"namespace_id": home}) for _ in "12"]
    assert first == again
    new, repeated, others = [await say(sdk, None, "Hi.", actor, idempotency_key="k") for actor in ("bo", "bo", "cy")]
    assert new == repeated
    assert others.session_id != new.session_id
    await say(sdk, "a", "Hi.")

    rows = await pages(sdk.list_session_summaries_async, filter_owner_id="ana", sort_by="sessionId", limit=1)
    assert [(row.session_id, row.owner_id) for (row,) in rows] == [("a", "ana"), ("b", "ana")]
    assert (rows[0][0].namespace_ref, rows[1][0].namespace_ref.path) == (None, "home")
    oldest = await sdk.list_session_summaries_async(include_all=True, sort_by="createdAt", sort_order="asc")
    assert (oldest.total, oldest.items[0].session_id, oldest.items[0].created_at) == (4, "b", first.system_timestamp)
    assert (await sdk.list_sessions_async(namespace_ref=home)).items == ["b"]

    await namespace(sdk, "work")
    by_name = await sdk.list_namespaces_async(sort_by="name", sort_order="desc")
    assert [found.name for found in by_name.items] == ["work", "home"]

    create = {"memories": [{"id": "old", "text": "First.", "owner_id": "ana"}], "idempotency_key": "m"}
    await sdk.bulk_create_long_term_memories_async(**create)
    await remember(sdk, ("new", "Second."))
    await sdk.update_long_term_memory_async(memory_id="old", text="Changed.")
    assert (await sdk.bulk_create_long_term_memories_async(**create)).created == ["old"]
    assert (await sdk.get_long_term_memory_async(memory_id="old")).text == "Changed."
    assert await search(sdk, sort_by="createdAt", exclude_document_managed=True) == ["new", "old"]
    assert await search(sdk, sort_by="updatedAt") == ["old", "new"]
    with pytest.raises(release.errors.BadRequestErrorResponseContent, match="With `text`"):
        await search(sdk, text="First", sort_by="createdAt")


async def test_sources(sdk, turnlog):
    said = {"a": [], "b": []}
    for session in "aab":
        said[session].append((await say(sdk, session, "I am vegetarian.")).event_id)
        await idle(turnlog)
    (memory,) = (await sdk.search_long_term_memory_async()).items
    links = [link for (link,) in await pages(sdk.list_memory_source_links_async, memory_id=memory.id, limit=1)]
    assert links == memory.sources
    assert {(link.kind, link.session.owner_id) for link in links} == {("session", "ana")}
    cited = {link.session.session_id: [i for e in link.session_evidence for i in e.event_ids] for link in links}
    assert cited == said

    source = {"source_id": next(link.source_id for link in links if link.session.session_id == "a")}
    one = (await sdk.list_memory_source_evidence_async(memory_id=memory.id, **source, limit=1)).source
    token = one.evidence_next_page_token
    two = (await sdk.list_memory_source_evidence_async(memory_id=memory.id, **source, page_token=token)).source
    assert [evidence.event_ids[0] for evidence in one.session_evidence + two.session_evidence] == said["a"]
    assert (await sdk.list_source_memories_async(**source, owner_id="ana")).items == [memory]
    assert (await sdk.list_source_memories_async(**source, owner_id="bo")).items == []


async def test_a_text_view(release, sdk, deployment, turnlog):
    home = await namespace(sdk, "home")
    placed = {"namespace_ref": {"namespace_id": home}}
    await remember(sdk, ("tea", "Likes tea.", placed | {"topics": ["food"]}), ("cat", "Has a cat.", placed))
    wanted = {"topics": {"eq": "food"}, "namespace_ref": {"eq": home}}
    view = await sdk.create_summary_view_async(
        **MANUAL, name="TEXT", description="Old.", group_by=["ownerId", "namespaceRef"], filter_=wanted
    )
    assert (view.name, view.state, view.visibility, view.filter_op) == ("TEXT", "active", "PRIVATE", "all")
    assert (view.group_by, view.filter_.namespace_ref.eq) == (["ownerId", "namespaceRef"], home)
    scope = {"owner_id": "ana", "namespace_ref": home}

    async def sources():
        await idle(turnlog)
        result = await sdk.get_summary_view_result_async(view_id=view.id, **scope, include_source_memory_ids=True)
        assert (result.status, result.format_, result.stale) == ("ready", "text", False)
        assert result.scope == release.models.SummaryViewScope(**scope)
        assert "Likes tea." in result.value.text
        return sorted(result.source_memory_ids)

    assert await sources() == ["tea"]  # without a refresh, as the SDK says
    changed = await sdk.update_summary_view_async(view_id=view.id, filter_op="any", description="")
    assert (changed.filter_op, changed.filter_, changed.description) == ("any", view.filter_, None)
    assert (changed.definition_version, await sources()) == (2, ["cat", "tea"])
    assert (await sdk.update_summary_view_async(view_id=view.id, filter_=wanted)).definition_version == 2
    assert (await sdk.update_summary_view_async(view_id=view.id, clear_filter=True)).filter_ is None

    for target, arguments, added in (("partition", {"scope": scope}, "dog"), ("full", {}, "owl")):
        await idle(turnlog)
        await remember(sdk, (added, f"Has a pet {added}.", placed))
        refresh = await sdk.refresh_summary_view_async(view_id=view.id, target=target, **arguments)
        assert (refresh.view_id, refresh.target, refresh.accepted) == (view.id, target, True)
        assert added in await sources()
    cold = await sdk.get_summary_view_result_async(view_id=view.id, **scope | {"owner_id": "bo"})
    assert (cold.status, cold.value) == ("cold", None)

    assert (await sdk.update_summary_view_async(view_id=view.id, state="disabled")).state == "disabled"
    with pytest.raises(release.errors.SummaryViewConflictErrorResponseContent, match="to active first"):
        await sdk.refresh_summary_view_async(view_id=view.id, target="full")
    await deployment.assert_survives_replay(turnlog)
    for view_id in (view.id, view.id, "sv_never"):
        assert (await sdk.delete_summary_view_async(view_id=view_id)).state == "deleting"
    with pytest.raises(release.errors.NotFoundErrorResponseContent):
        await sdk.get_summary_view_async(view_id=view.id)


async def test_a_structured_view_and_the_quota(release, sdk, turnlog, monkeypatch):
    await remember(sdk, ("oslo", "Flies to Oslo.", {"attributes": {"f0": "Oslo"}}))
    fields = [{"name": f"f{n}", "type": kind, "description": ""} for n, kind in enumerate(FIELD_TYPES.values())]
    definition = {
        "source": "long_term",
        "group_by": [],
        "output": {"format": "structured", "schema": {"fields": fields}},
        "refresh_policy": {"mode": "continuous", "reconcile_interval_seconds": 3600},
        "visibility": "SHARED",
        "eviction_policy": {"max_partitions": 5},
        "time_window_seconds": 86400,
    }
    view = await sdk.create_summary_view_async(name="one", **definition)
    sent = release.models.CreateSummaryViewRequestContent(name="one", **definition).model_dump()
    assert view.model_dump().items() >= sent.items()
    assert (await sdk.get_summary_view_async(view_id=view.id)).model_dump() == view.model_dump()
    await idle(turnlog)
    result = await sdk.get_summary_view_result_async(view_id=view.id)
    assert (result.status, result.format_, result.value.data["f0"]) == ("ready", "structured", "Oslo")
    assert (await sdk.update_summary_view_async(view_id=view.id, clear_time_window=True)).time_window_seconds is None

    with pytest.raises(release.errors.BadRequestErrorResponseContent, match="the format structured"):
        await sdk.create_summary_view_async(name="bad", **definition | {"output": {"format": "structured"}})
    await sdk.create_summary_view_async(name="two", group_by=["sessionId", "memoryType"], **MANUAL)
    assert [listed.name for (listed,) in await pages(sdk.list_summary_views_async, limit=1)] == ["one", "two"]
    monkeypatch.setattr(views, "VIEWS_PER_STORE", 2)
    with pytest.raises(release.errors.SummaryViewQuotaErrorResponseContent) as caught:
        await sdk.create_summary_view_async(name="three", **definition)
    assert caught.value.data.code == "DEFINITION_LIMIT_EXCEEDED"


async def test_what_is_left_out_says_so(release, sdk):
    document = {"document_id": "d", "revision": "1", "content": "A.", "media_type": "text/plain", "owner_id": "ana"}
    for call, feature in (
        (sdk.create_document_ingestion_async(**document, extractor_id="e", idempotency_key="k"), "document ingestion"),
        (sdk.get_document_ingestion_async(ingestion_id="i"), "document ingestion"),
        (sdk.list_document_ingestion_outputs_async(ingestion_id="i"), "document ingestion"),
        (sdk.get_namespace_routing_async(), "namespace routing"),
        (sdk.put_namespace_routing_async(policy={"enabled": False, "rules": []}), "namespace routing"),
        (sdk.move_long_term_memories_async(memory_ids=["a"]), "namespace routing"),
        (sdk.list_ingestion_hook_statuses_async(), "ingestion hooks"),
        (sdk.get_ingestion_hook_status_async(event_id="e"), "ingestion hooks"),
    ):
        with pytest.raises(release.errors.BadRequestErrorResponseContent, match=f"Turnlog has no {feature}") as caught:
            await call
        assert caught.value.data.title == "Not Supported"
