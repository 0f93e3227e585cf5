import pytest

from tests.scripted_model import ScriptedModel
from tests.views.support import define
from tests.writing.test_model_pipeline import parrot
from turnlog.local.kafka import LocalKafka


@pytest.fixture(scope="package")
def broker(tmp_path_factory):
    """One whose files can be read."""
    with LocalKafka(tmp_path_factory.mktemp("broker")) as started:
        yield started


@pytest.fixture
def kafka_server(broker):
    return broker.address


def _repeat(call):
    memories = call.data.get("memories")
    return parrot(call) if memories is None else " ".join(memory["text"] for memory in memories)


@pytest.fixture
def writer():
    return "local"


@pytest.fixture
def options(writer):
    with ScriptedModel(_repeat) as model:
        yield model.settings if writer == "model" else {}


@pytest.fixture
async def view(turnlog):
    await turnlog.update_store(summary_threshold=4, summary_retain=1)
    return await define(turnlog, "ownerId")
