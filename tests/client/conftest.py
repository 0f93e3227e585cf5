import asyncio
from contextlib import asynccontextmanager

import httpx
import pytest

from tests.deployment import API_KEY
from turnlog import AsyncClient, Client
from turnlog.client.call import Call


class Network(httpx.BaseTransport, httpx.AsyncBaseTransport):
    """Passes requests to the real server, except as `faults` says, one entry an attempt.

    "lose" delivers the request and loses the answer, "refuse" does not connect, and a response is given as it is.
    """

    def __init__(self):
        self.faults, self.requests = [], []
        self._real = httpx.HTTPTransport(verify=False)

    def handle_request(self, request):
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, httpx.Response):
            return fault
        if fault == "refuse":
            raise httpx.ConnectError("refused")
        answer = self._real.handle_request(request)
        content = answer.read()
        if fault == "lose":
            raise httpx.ReadError("reset")
        return httpx.Response(answer.status_code, headers=answer.headers, content=content)

    async def handle_async_request(self, request):
        return await asyncio.to_thread(self.handle_request, request)

    def close(self):
        self._real.close()


class Threaded:
    """Lets one async test drive the blocking client too, while the server keeps its event loop."""

    def __init__(self, client):
        self._client = client

    def store(self, store_id):
        return Threaded(self._client.store(store_id))

    def __getattr__(self, name):
        return lambda *args, **kwargs: asyncio.to_thread(getattr(self._client, name), *args, **kwargs)


@pytest.fixture
def log_kind():
    """A client cannot tell the logs apart."""
    return "postgres"


@pytest.fixture(params=["blocking", "async"])
def connect(request, deployment, http):
    @asynccontextmanager
    async def connect(network=None, api_key=API_KEY, **options):
        if request.param == "blocking":
            own = network and httpx.Client(transport=network)
            with Client(deployment.url, api_key, http=own, **options) as client:
                yield Threaded(client)
        else:
            own = network and httpx.AsyncClient(transport=network)
            async with AsyncClient(deployment.url, api_key, http=own, **options) as client:
                yield client

    return connect


@pytest.fixture
async def client(connect):
    async with connect() as client:
        yield client


@pytest.fixture
def network():
    with Network() as network:
        yield network


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between attempts, which are noted and not made."""
    noted, policy = [], Call.policy

    def hurried(self, retries):
        real = policy(self, retries)
        return real | {"wait": lambda _: 0, "before_sleep": lambda s: noted.append(real["wait"](s))}

    monkeypatch.setattr(Call, "policy", hurried)
    return noted
