"""Event IDs, and the hashes that stand in for clear IDs in a commit. Changing any of these changes the format."""

import os
from hashlib import blake2b


def new_id() -> str:
    return os.urandom(16).hex()


def new_ids(count: int) -> list[str]:
    return os.urandom(16 * count).hex(" ", 16).split()


def hashed(*parts: str) -> str:
    # IDs hold no NUL, so no two lists of parts join to the same text.
    return blake2b("\0".join(parts).encode(), digest_size=16).hexdigest()


def store_key(store_id: str) -> str:
    """Names the store in every commit, and is the stream of the store's own settings."""
    return hashed("store", store_id)


def session_stream(store_id: str, session_id: str) -> str:
    return hashed("session", store_id, session_id)


def memory_key(store_id: str, memory_id: str) -> str:
    """Names a memory in a commit, and is its stream if it was written directly."""
    return hashed("memory", store_id, memory_id)


def owner_key(store_id: str, owner_id: str) -> str:
    return hashed("owner", store_id, owner_id)


def idempotency_key(stream: str, key: str) -> str:
    """It begins like its stream, so that a session's keys lie together in an index."""
    return stream[:8] + hashed("idempotency", stream, key)[8:]


def partition_of(stream: str, partitions: int) -> int:
    return int(stream[:8], 16) % partitions
