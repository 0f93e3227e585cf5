"""Decides whether a request's key may do what its route needs."""

import hmac

from starlette.types import Scope

from turnlog.errors import Unauthenticated
from turnlog.processors.pipeline import Pipeline
from turnlog.wire.operation import Access


class Gate:
    def __init__(self, pipeline: Pipeline, admin_key: str) -> None:
        self._admin_key = admin_key.encode()

    async def check(self, scope: Scope, store_id: str | None, access: Access) -> None:
        if not hmac.compare_digest(_bearer(scope), self._admin_key):
            raise Unauthenticated("The API key is wrong.")


def _bearer(scope: Scope) -> bytes:
    for name, value in scope["headers"]:
        if name == b"authorization" and value[:7].lower() == b"bearer ":
            return bytes(value[7:].strip())
    raise Unauthenticated("Send the API key as `Authorization: Bearer KEY`.")
