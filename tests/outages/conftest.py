"""Here a test's `deployment` is on a Postgres of its own, which it may break."""

import httpx
import pytest

from tests.deployment import API_KEY, Deployment
from tests.faults.rig import Rig, own_kafka, own_postgres


@pytest.fixture
async def postgres(tmp_path):
    async with own_postgres(tmp_path) as server:
        yield server


@pytest.fixture
async def kafka(tmp_path):
    """For a test that breaks Kafka too."""
    async with own_kafka(tmp_path) as server:
        yield server


@pytest.fixture
async def deployment(log_kind, postgres, request, tmp_path):
    broker = request.getfixturevalue("kafka_server") if log_kind == "kafka" else None
    async with Deployment(postgres.address, broker, tmp_path) as made:
        yield made


@pytest.fixture
def rig(deployment, tmp_path):
    with Rig(deployment, tmp_path) as made:
        yield made


@pytest.fixture
async def web():
    """Its timeout is below the 30 s that a slow read may take, so a request that hangs fails the test."""
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {API_KEY}"}, timeout=25) as client:
        yield client
