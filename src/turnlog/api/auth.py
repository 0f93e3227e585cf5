"""Decides whether a request's key may do what its route needs."""

import hmac

from starlette.types import Scope

from turnlog.errors import Forbidden, Unauthenticated
from turnlog.processors.pipeline import Pipeline
from turnlog.projections.stores.keys import Grant, Keyring
from turnlog.wire.operation import Access


class Gate:
    def __init__(self, pipeline: Pipeline, admin_key: str) -> None:
        self._admin_key = admin_key.encode()
        self._keyring = Keyring(pipeline.db)

    async def check(self, scope: Scope, store_id: str | None, access: Access) -> Grant | None:
        """None for the admin key. A refusal never depends on whether the store exists.

        Outside any store, every key may read and only the admin key may write.
        """
        key = _bearer(scope)
        if hmac.compare_digest(key, self._admin_key):
            return None
        grant = await self._keyring.find(key)
        if grant is None:
            raise Unauthenticated("The API key is wrong, or was revoked.")
        if access == "admin" or (store_id is None and access == "write"):
            raise Forbidden("This needs the admin key.")
        if store_id not in (None, grant.store_id):
            raise Forbidden("The API key is for another store.")
        if access == "write" and grant.access == "read":
            raise Forbidden("The API key is read-only.")
        return grant


def _bearer(scope: Scope) -> bytes:
    for name, value in scope["headers"]:
        if name == b"authorization" and value[:7].lower() == b"bearer ":
            return bytes(value[7:].strip())
    raise Unauthenticated("Send the API key as `Authorization: Bearer KEY`.")
