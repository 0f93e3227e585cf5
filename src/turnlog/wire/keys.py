"""API keys that open one store."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from turnlog.wire.base import Id, NoArguments, Reply, Request
from turnlog.wire.operation import Operation

KeyAccess = Literal["read", "write"]


class CreateKey(Request):
    """`write` includes `read`."""

    access: KeyAccess
    name: Annotated[str, Meta(max_length=200)] = ""


class KeyInfo(Reply):
    key_id: str
    name: str
    access: KeyAccess
    created_at: datetime


class NewKey(KeyInfo):
    """Only a hash of `key` is kept, so it is never shown again."""

    key: str


class Keys(Reply):
    items: list[KeyInfo]


class KeyAddress(Request):
    key_id: Id


class KeyOperations:
    create_key = Operation("POST /keys", CreateKey, NewKey, "Make a key for this store.", access="admin", status=201)
    list_keys = Operation("GET /keys", NoArguments, Keys, "List the store's keys, oldest first.", access="admin")
    revoke_key = Operation("DELETE /keys/{keyId}", KeyAddress, type(None), "Revoke a key.", access="admin", status=204)
