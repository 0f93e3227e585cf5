"""Redis's own SDK, in two releases, and a store with a key of its own, as a hosted one has."""

import importlib
import shutil
import subprocess
import sys
from importlib.metadata import version

import httpx
import pytest

PACKAGE = "redis_agent_memory"
STABLE, BETA = "0.4.1", "0.5.0b2"


def beta_folder(cache):
    """One environment cannot hold both releases, so the second lives in pytest's cache."""
    folder = cache.mkdir("sdks") / BETA
    if not folder.exists():
        partial = folder.with_name("partial")
        shutil.rmtree(partial, ignore_errors=True)
        install = ["install", "--quiet", "--disable-pip-version-check", "--no-deps", "--target", partial]
        subprocess.run([sys.executable, "-m", "pip", *install, f"{PACKAGE}=={BETA}"], check=True)
        partial.rename(folder)
    return folder


@pytest.fixture(scope="module", params=[STABLE, BETA])
def release(request):
    """The SDK's package. It imports its parts lazily, so only one release can be loaded at a time."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == BETA:
            patch.syspath_prepend(beta_folder(request.config.cache))
        assert version(PACKAGE) == request.param
        package = importlib.import_module(PACKAGE)
        for part in ("errors", "models"):
            importlib.import_module(f"{PACKAGE}.{part}")
        assert package.VERSION.replace("-beta.", "b") == request.param
        yield package
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]


@pytest.fixture
async def store(turnlog):
    shop = turnlog.store("shop")
    await shop.put_store()
    return shop


@pytest.fixture
async def key(store):
    return (await store.create_key("write")).key


@pytest.fixture
async def sdk(release, deployment, http, key):
    async with release.AgentMemory(deployment.url, api_key=key, store_id="shop", timeout_ms=60_000) as client:
        yield client


@pytest.fixture
async def iris(deployment, http, key):
    """An HTTP client as the n8n node's credential sets it up."""
    base_url = f"{deployment.url}/iris/data/v1/agent-memory/stores/shop"
    async with httpx.AsyncClient(base_url=base_url, headers={"authorization": f"Bearer {key}"}, timeout=60) as client:
        yield client
