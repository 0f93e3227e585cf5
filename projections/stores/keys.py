"""The stores' API keys. Secrets are configuration, so these are kept beside the projections and not in the log."""

import hashlib
import secrets
from typing import NamedTuple

from turnlog.database import Database, Sql
from turnlog.errors import Conflict, Unavailable
from turnlog.events.keys import new_id
from turnlog.projections.stores.lease import Lease
from turnlog.wire.keys import KeyAccess, KeyInfo, NewKey

PREFIX = "tlk_"
KEYS_PER_STORE = 1000

_CHANGED = "UPDATE turnlog_ops.keys_version SET version = $1"


class Grant(NamedTuple):
    store_id: str
    access: KeyAccess


class _Known(NamedTuple):
    version: str | None
    grants: dict[bytes, Grant]


class Keyring:
    """Holds every key's hash, so that checking a key, right or wrong, takes no query and no memory."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._lease = Lease(_Known(None, {}), self._renew)

    async def find(self, key: bytes) -> Grant | None:
        if not key.startswith(PREFIX.encode()):
            return None
        grant = (await self._lease.get()).grants.get(_hash(key))
        if grant is None and not self._lease.confirmed:
            raise Unavailable("The API key is not known here, and Postgres is unavailable to check it.")
        return grant

    async def _renew(self, known: _Known) -> _Known:
        version = await self._db.fetchval("SELECT version FROM turnlog_ops.keys_version")
        if version == known.version:
            return known
        rows = await self._db.fetch("SELECT hash, store_id, access FROM turnlog_ops.keys")
        return _Known(version, {digest: Grant(store_id, access) for digest, store_id, access in rows})


async def create_key(db: Database, store_id: str, access: KeyAccess, name: str) -> NewKey:
    key_id = secrets.token_hex(8)
    key = f"{PREFIX}{key_id}_{secrets.token_hex(24)}"
    async with db.transaction() as tx:
        await tx.execute(_CHANGED, new_id())  # also makes changes wait for each other
        if await tx.fetchval("SELECT count(*) FROM turnlog_ops.keys WHERE store_id = $1", store_id) >= KEYS_PER_STORE:
            raise Conflict(f"A store has at most {KEYS_PER_STORE} keys. Revoke one first.")
        insert = "INSERT INTO turnlog_ops.keys VALUES ($1, $2, $3, $4, $5) RETURNING created_at"
        created_at = await tx.fetchval(insert, key_id, store_id, name, access, _hash(key.encode()))
    return NewKey(key_id, name, access, created_at, key)


async def list_keys(sql: Sql, store_id: str) -> list[KeyInfo]:
    query = "SELECT key_id, name, access, created_at FROM turnlog_ops.keys WHERE store_id = $1 ORDER BY 4, 1"
    return [KeyInfo(*row) for row in await sql.fetch(query, store_id)]


async def revoke_key(db: Database, store_id: str, key_id: str) -> bool:
    """Whether the store had that key."""
    async with db.transaction() as tx:
        await tx.execute(_CHANGED, new_id())
        delete = "DELETE FROM turnlog_ops.keys WHERE store_id = $1 AND key_id = $2 RETURNING true"
        return bool(await tx.fetchval(delete, store_id, key_id))


def _hash(key: bytes) -> bytes:
    """A key is 192 random bits, which need no salt and no slow hash."""
    return hashlib.sha256(key).digest()
