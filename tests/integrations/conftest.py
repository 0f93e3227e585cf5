import asyncio
import os

import pytest

from tests.deployment import API_KEY
from turnlog import AsyncClient, Client

# Read as the frameworks are imported.
os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "1"
for name in ("LANGSMITH_TRACING", "LANGSMITH_TRACING_V2", "LANGCHAIN_TRACING", "LANGCHAIN_TRACING_V2"):
    os.environ[name] = "false"


@pytest.fixture
def log_kind():
    """An adapter cannot tell the logs apart."""
    return "postgres"


@pytest.fixture
async def client(deployment, http):
    """Blocking: call it in a thread, as the server shares the test's event loop."""
    with await asyncio.to_thread(Client, deployment.url, API_KEY) as client:
        yield client


@pytest.fixture(params=["Turnlog", "AsyncClient", "Client"])
async def backend(request, turnlog, client):
    async with AsyncClient(client.url, API_KEY) as async_client:
        yield {"Turnlog": turnlog, "AsyncClient": async_client, "Client": client}[request.param]
