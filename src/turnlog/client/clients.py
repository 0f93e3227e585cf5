"""The blocking and the async client. Their methods come from `Interface`, as those of `Turnlog` do."""

import copy
import os
import re
import time
from typing import Any, Generic, Self, TypeVar

import httpx
import tenacity

from turnlog.client.call import Call
from turnlog.errors import Invalid, Unauthenticated
from turnlog.events.store import DEFAULT_STORE
from turnlog.wire import codec
from turnlog.wire.base import Id, Request
from turnlog.wire.interface import IDLE_POLL_SECONDS, AsyncInterface, Interface
from turnlog.wire.operation import Operation

DEFAULT_URL = "http://127.0.0.1:8420"
CONNECT_SECONDS = 5.0
# The server answers within an operation's own limit, if only with 503. This is the allowance for the way there.
TRANSIT_SECONDS = 10.0

_LOOPBACK = re.compile(r"http://(127\.0\.0\.1|\[::1\]|localhost)(:|/|$)")

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)


class _Connection(Generic[Http]):
    _http_class: type[Http]

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        store: str = DEFAULT_STORE,
        *,
        retries: int = 4,
        timeout: float | None = None,
        http: Http | None = None,
    ) -> None:
        """`url` and `api_key` default to TURNLOG_URL and TURNLOG_API_KEY.

        `timeout` replaces each operation's own wait for an answer. `http` is an httpx client that the caller closes.
        """
        self.url = _checked_url(url or os.environ.get("TURNLOG_URL") or DEFAULT_URL)
        key = _checked_key(api_key or os.environ.get("TURNLOG_API_KEY", ""))
        self._headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        self.store_id: str = codec.checked(store, Id)
        self._retries = retries
        self._timeout = timeout
        self._owns_http = http is None
        # HTTP_PROXY must not take chat off a machine that the server is on.
        self._http: Http = http or self._http_class(trust_env=not _LOOPBACK.match(self.url))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.url!r}, store={self.store_id!r})"

    def store(self, store_id: str) -> Self:
        """Another store, over the same connections. They close with this client, not with that one."""
        other = copy.copy(self)
        other.store_id, other._owns_http = codec.checked(store_id, Id), False
        return other

    def _build(self, operation: Operation[..., Any], call: Call) -> httpx.Request:
        seconds = self._timeout or (operation.seconds and operation.seconds + TRANSIT_SECONDS)
        return self._http.build_request(
            operation.method,
            self.url + call.http.path,
            params=call.http.query,
            content=call.http.body,
            headers=self._headers,
            timeout=httpx.Timeout(seconds, connect=self._timeout or CONNECT_SECONDS),
        )


class Client(_Connection[httpx.Client], Interface):
    """One store of a Turnlog server. Threads may share it."""

    _http_class = httpx.Client

    # Not `Any`, which a type checker would take for a coroutine, and so every method for an async one.
    def call(self, operation: Operation[..., Any], request: Request) -> object:
        call = Call(self.store_id, operation, request)

        def attempt() -> Any:
            with call.sending(self.url):
                response = self._http.send(self._build(operation, call))
            return call.read(response)

        return tenacity.Retrying(**call.policy(self._retries))(attempt)

    def wait_until_idle(self) -> None:
        """Return once every fold and all due background work has caught up."""
        while not self.status().idle:
            time.sleep(IDLE_POLL_SECONDS)

    def close(self) -> None:
        if self._owns_http:
            self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


class AsyncClient(_Connection[httpx.AsyncClient], AsyncInterface):
    """One store of a Turnlog server, for use within one event loop."""

    _http_class = httpx.AsyncClient

    async def call(self, operation: Operation[..., Any], request: Request) -> Any:
        call = Call(self.store_id, operation, request)

        async def attempt() -> Any:
            with call.sending(self.url):
                response = await self._http.send(self._build(operation, call))
            return call.read(response)

        return await tenacity.AsyncRetrying(**call.policy(self._retries))(attempt)

    async def aclose(self) -> None:
        if self._owns_http:
            await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.aclose()


def _checked_url(text: str) -> str:
    problem = Invalid(f"`url` or TURNLOG_URL must look like {DEFAULT_URL}, with no user, password or query.")
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        raise problem from None
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query or url.fragment:
        raise problem
    return str(url).rstrip("/")


def _checked_key(text: str) -> str:
    if not (key := text.strip()):
        raise Unauthenticated("Pass `api_key`, or set TURNLOG_API_KEY to the key that `turnlog serve` showed.")
    if not re.fullmatch(r"[ -~]+", key):
        raise Unauthenticated("The API key must be printable ASCII.")
    return key
