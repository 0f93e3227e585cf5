"""One request, as an endpoint sees it, and JSON replies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import Receive, Scope

from turnlog import limits
from turnlog.errors import Invalid, TooLarge, TurnlogError
from turnlog.projections.stores.keys import Grant
from turnlog.service.turnlog import Turnlog
from turnlog.wire import codec

_encode = msgspec.json.Encoder().encode


@dataclass(slots=True)
class Exchange:
    """`turnlog` is the store that the path names, `params` its other variables, and `grant` that of a store's key."""

    turnlog: Turnlog
    params: dict[str, str]
    scope: Scope
    receive: Receive
    weigh: Callable[[bytes], None]
    grant: Grant | None = None

    def query(self) -> dict[str, str]:
        """An empty value counts as none."""
        try:
            pairs = parse_qsl(self.scope["query_string"].decode(), errors="strict", max_num_fields=100)
        except ValueError:
            raise Invalid("The query string must be UTF-8, with at most 100 fields.") from None
        if len(fields := {name: codec.scrub(value) for name, value in pairs}) < len(pairs):
            raise Invalid("The query string names a field twice.")
        return fields

    async def body(self) -> bytes:
        parts, size = [], 0
        while True:
            message = await self.receive()
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            parts.append(message.get("body", b""))
            size += len(parts[-1])
            if size > limits.REQUEST_BYTES:
                raise TooLarge(f"The request body is larger than {limits.REQUEST_BYTES} bytes.")
            if not message.get("more_body"):
                body = b"".join(parts)
                self.weigh(body)
                return body

    async def json(self) -> dict[str, Any]:
        """No body counts as an empty object."""
        body = await self.body()
        return codec.loads(body, dict[str, Any]) if body else {}

    async def fields(self, has_body: bool) -> dict[str, Any]:
        """Those of the body or else the query, with the path's variables."""
        fields = await self.json() if has_body else self.query()
        for name, value in self.params.items():
            if fields.setdefault(name, value) != value:
                raise Invalid(f"`{name}` differs from the one in the path.")
        return fields


def reply(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    if status == 204:
        return Response(status_code=status)
    return Response(_encode(content), status, headers, "application/json")


def problem(error: TurnlogError) -> Response:
    """Sent as plain JSON, not `application/problem+json`, because Redis's SDK knows no other type."""
    headers = {401: {"www-authenticate": "Bearer"}, 429: {"retry-after": "1"}, 503: {"retry-after": "1"}}
    return reply(error.problem(), error.status, headers.get(error.status))
