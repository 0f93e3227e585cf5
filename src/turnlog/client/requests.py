"""How an operation and its request look over HTTP."""

import re
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from turnlog.wire import codec
from turnlog.wire.base import Request
from turnlog.wire.operation import Operation


class HttpRequest(NamedTuple):
    path: str
    query: dict[str, Any] | None
    body: bytes | None


def write_request(store_id: str, operation: Operation[..., Any], request: Request) -> HttpRequest:
    fields = msgspec.to_builtins(request)
    path = re.sub(r"\{(\w+)\}", lambda name: _segment(fields.pop(name[1])), operation.path.rstrip("/"))
    path = f"/api/v1/stores/{_segment(store_id)}{path}"
    if operation.method in ("GET", "DELETE"):
        return HttpRequest(path, {name: value for name, value in fields.items() if value is not None}, None)
    return HttpRequest(path, None, codec.dumps(fields))


def _segment(value: object) -> str:
    """`quote` leaves dots alone, and a segment of one or two would be resolved away."""
    text = str(value)
    return "%2E" * len(text) if text in (".", "..") else quote(text, safe="")
