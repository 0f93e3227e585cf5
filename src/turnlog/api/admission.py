"""Bounds the memory that the requests under way may hold."""

from starlette.types import Scope

from turnlog import limits
from turnlog.errors import Overloaded

# What a request holds beside its body. It also bounds how many are under way.
_REQUEST_OVERHEAD = 16 * 2**10
# Parsed, a body of many small values takes up to 40 times its size.
_VALUE_OVERHEAD = 16


class Admission:
    """A request is weighed by its headers, so one that is refused has none of its body read into memory."""

    def __init__(self) -> None:
        self._room = limits.BYTES_UNDER_WAY

    def enter(self, scope: Scope) -> int:
        """Returns the weight to give to `leave`."""
        weight = _REQUEST_OVERHEAD
        for name, value in scope["headers"]:
            if name == b"content-length":
                weight += min(int(value), limits.REQUEST_BYTES)
            elif name == b"transfer-encoding":
                weight += limits.REQUEST_BYTES
        return self._take(weight)

    def parse(self, body: bytes) -> int:
        """Returns more weight to give to `leave`. Any one request fits a server that is otherwise idle."""
        values = body.count(b",") + body.count(b"{") + body.count(b"[")
        return self._take(min(_VALUE_OVERHEAD * values, limits.BYTES_UNDER_WAY // 2))

    def leave(self, weight: int) -> None:
        self._room += weight

    def _take(self, weight: int) -> int:
        if weight > self._room:
            raise Overloaded("Too many requests are under way. Try again shortly.")
        self._room -= weight
        return weight
