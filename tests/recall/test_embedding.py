"""The embedding model as a setting, and embeddings as a cache."""

import shutil
from pathlib import Path

import huggingface_hub
import pytest

from tests.deployment import eventually, idle
from tests.memories.support import new
from tests.recall.support import DEFAULT_MODEL, ScriptedEmbeddings, texts
from tests.writing.pipeline import say
from turnlog.events.commits.stores import Exclusion
from turnlog.models.embed_local import LocalModel
from turnlog.query.recall import Recaller

TURN, MEMORY = "That hound barks all night", "Drives an automobile"


@pytest.fixture
def endpoint():
    with ScriptedEmbeddings("dog hound", "car automobile") as scripted:
        yield scripted


async def store_both(turnlog):
    await say(turnlog, "s", TURN)
    await turnlog.create_memories([new("m", MEMORY)])


async def assert_found_by_meaning(turnlog):
    assert [(await texts(turnlog, query))[:1] for query in ("dog", "car")] == [[TURN], [MEMORY]]


async def vectors(deployment):
    tables = (f"SELECT model, vector::text FROM {deployment.name}.{kind}_vectors" for kind in ("turn", "memory"))
    return sorted(map(tuple, await deployment.sql(" UNION ALL ".join(tables))))


async def test_a_replay_says_when_embeddings_are_missing(deployment, endpoint):
    turnlog = await deployment.start(**endpoint.settings(), worker=False)
    code, out, _ = await deployment.command("replay", **endpoint.settings())
    assert (code, "no embedding" in out) == (0, False)
    await turnlog.append_turn("s", "user", TURN, owner_id="ana", ack="log")
    code, out, _ = await deployment.command("replay", **endpoint.settings())
    assert (code, "no embedding" in out) == (0, True)


async def test_embeddings_survive_a_replay_and_go_with_their_text(deployment, endpoint):
    turnlog = await deployment.start(**endpoint.settings(), embedding_api_key="sesame")
    await store_both(turnlog)
    await idle(turnlog)
    stored = await vectors(deployment)
    await deployment.assert_survives_replay(turnlog)
    await idle(turnlog)
    assert await vectors(deployment) == stored
    assert (endpoint.inputs.count(TURN), endpoint.inputs.count(MEMORY), endpoint.keys) == (1, 1, {"Bearer sesame"})
    await assert_found_by_meaning(turnlog)

    await turnlog.update_memory("m", text="Walks a hound")
    await idle(turnlog)
    assert await texts(turnlog, "car") == []
    await turnlog.delete_owner("ana")
    assert await vectors(deployment) == []


@pytest.mark.parametrize("log_kind", ["postgres"])
@pytest.mark.parametrize("size", [256, 128])
async def test_another_model_embeds_again_and_is_never_compared_with_the_first(deployment, endpoint, size):
    async with deployment.open(**endpoint.settings("first")) as turnlog:
        await store_both(turnlog)
        await idle(turnlog)
    before = await vectors(deployment)

    # The same vectors under another name: only the name can keep them from matching.
    vector, endpoint.size = endpoint.vector, size
    endpoint.vector = lambda model, text: vector("first", text)
    reader = await deployment.start(worker=False, **endpoint.settings("second"))
    assert await texts(reader, "dog") == []
    assert await texts(reader, "hound") == [TURN]
    await idle(await deployment.start(**endpoint.settings("second")))
    await assert_found_by_meaning(reader)
    after = await vectors(deployment)
    assert len(after) == 2
    assert not {model for model, _ in before} & {model for model, _ in after}


async def test_a_turn_erased_while_it_is_being_embedded_leaves_no_vector(deployment, endpoint):
    turnlog = await deployment.start(**endpoint.settings())
    await say(turnlog, "s", "first")
    await idle(turnlog)
    endpoint.answering.clear()
    await say(turnlog, "s", TURN)

    async def under_way():
        return TURN in endpoint.inputs

    await eventually(under_way)
    assert (await texts(turnlog, "hound"))[0] == TURN
    await turnlog.delete_last("s", 1)
    endpoint.answering.set()
    await idle(turnlog)
    assert len(await vectors(deployment)) == 1


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_failing_endpoint_shows_in_status_without_text_and_can_be_retried(deployment, endpoint, caplog):
    endpoint.status = 400
    turnlog = await deployment.start(**endpoint.settings())
    await store_both(turnlog)
    await idle(turnlog)
    status = await (await deployment.start(worker=False, **endpoint.settings())).status()
    assert status.failed == 2
    assert "answered 400" in status.models["embedding"]["error"]
    assert await texts(turnlog, "hound") == [TURN]
    assert "hound" not in f"{status} {caplog.text}"

    endpoint.status = 200
    await turnlog.retry_failed()
    await idle(turnlog)
    assert (await turnlog.status()).models["embedding"] == {"model": "scripted"}
    await assert_found_by_meaning(turnlog)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_folder_that_cannot_be_loaded_and_then_one_that_can(deployment, tmp_path):
    folder = tmp_path / "model"
    async with deployment.open(embedding_model=str(folder)) as turnlog:
        await store_both(turnlog)
        await idle(turnlog)
        assert "no such folder" in (await turnlog.status()).models["embedding"]["error"]
        assert (await turnlog.health()).status == "degraded"
        assert await texts(turnlog, "hound") == [TURN]

    await LocalModel(DEFAULT_MODEL).close()
    shutil.copytree(Path(huggingface_hub.try_to_load_from_cache(DEFAULT_MODEL, "tokenizer.json")).parent, folder)
    turnlog = await deployment.start(embedding_model=str(folder))
    await idle(turnlog)
    assert "error" not in (await turnlog.status()).models["embedding"]
    await assert_found_by_meaning(turnlog)


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_the_endpoint_gets_no_excluded_text_and_no_stray_key(deployment, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
    turnlog = await deployment.start(**endpoint.settings())
    await turnlog.update_store(exclusions=[Exclusion(detector="email"), Exclusion(pattern="heron", action="drop")])
    await say(turnlog, "s", "Write to ann@example.org", "The heron flies at dawn", ("system", "A prompt"))
    await say(turnlog, "unowned", "A stranger", owner=None)
    await idle(turnlog)
    assert "Write to [REDACTED]" in endpoint.inputs
    assert not [text for text in endpoint.inputs for word in ("ann@", "heron", "prompt", "stranger") if word in text]
    assert endpoint.keys == {"Bearer none"}


@pytest.mark.parametrize("log_kind", ["postgres"])
async def test_a_long_session_is_embedded_in_rounds_and_unembedded_memories_are_compared(deployment, endpoint):
    turnlog = await deployment.start(**endpoint.settings())
    await say(turnlog, "s", *(f"line {number}" for number in range(600)), TURN)
    await idle(turnlog)
    assert len(await vectors(deployment)) == 601
    assert (await texts(turnlog, "dog"))[0] == TURN
    candidates = [("stream", "memory", text, text) for text in (MEMORY, TURN)]
    car, dog = await turnlog.pipeline.part(Recaller).similarities("dog", candidates)
    assert car < 0.6 < 0.9 < dog
