"""Every test that takes `turnlog`, `http`, `settings` or `deployment` runs once on each log."""

import pytest

from tests.deployment import Deployment

pytest_plugins = ["tests.servers"]


@pytest.fixture(params=["postgres", "kafka"])
def log_kind(request):
    return request.param


@pytest.fixture
async def deployment(log_kind, postgres_server, request, tmp_path):
    """An empty log and schema of this test's own, with nothing running yet."""
    kafka = request.getfixturevalue("kafka_server") if log_kind == "kafka" else None
    async with Deployment(postgres_server, kafka, tmp_path) as made:
        yield made


@pytest.fixture
def options():
    """Settings beyond the tests' defaults. Override this fixture, or parametrize it."""
    return {}


@pytest.fixture
async def turnlog(deployment, options):
    """The in-process interface, with a worker."""
    return await deployment.start(**options)


@pytest.fixture
async def http(deployment, turnlog):
    """An HTTP client with the admin key, whose base URL is the default store of a real server on loopback."""
    return await deployment.serve(turnlog)
