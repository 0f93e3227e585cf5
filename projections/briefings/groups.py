"""A view's groups. They are known by hashes, so that a briefing can be asked for without an ID in the log."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from typing import NamedTuple

import msgspec

from turnlog.events.commits.views import Group
from turnlog.events.keys import hashed, owner_key
from turnlog.wire.views import GroupKey


def _sql_hash(text: str) -> str:
    # `convert_to` would be plainer, but no index may call it.
    return rf"left(encode(sha256(decode(replace({text}, '\', '\\'), 'escape')), 'hex'), 32)"


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


# For each key, its column among the briefings, and its value for a memory.
_KEYS: dict[GroupKey, tuple[str, str]] = {
    "ownerId": ("owner", "owner"),
    "sessionId": ("session", _sql_hash("session_id")),
    "namespaceId": ("namespace", "namespace"),
    "memoryType": ("memory_type", _sql_hash("lower(memory_type)")),
}

COLUMNS = "owner, session, namespace, memory_type"


class GroupId(NamedTuple):
    """As the table holds it: empty where the view does not group."""

    owner: str = ""
    session: str = ""
    namespace: str = ""
    memory_type: str = ""

    @classmethod
    def of_scope(cls, store_id: str, scope: Mapping[GroupKey, str]) -> "GroupId":
        owner, session, namespace, memory_type = (scope.get(key, "") for key in _KEYS)
        return cls(
            owner and owner_key(store_id, owner),
            session and _hash(session),
            namespace if len(namespace) in (0, 32) else _hash(namespace),  # the latter names no namespace
            memory_type and _hash(memory_type.lower()),
        )

    @classmethod
    def of_commit(cls, group: Group) -> "GroupId":
        return cls(*(value or "" for value in msgspec.structs.astuple(group)))

    def for_commit(self) -> Group:
        return Group(*(value or None for value in self))

    def stream(self, view: str) -> str:
        return hashed("briefing", view, *self)

    def fits(self, group_by: Collection[GroupKey]) -> bool:
        return all(bool(value) == (key in group_by) for key, value in zip(_KEYS, self, strict=True))


def group_of_memory(group_by: Collection[GroupKey]) -> str:
    """SQL that selects a memory's group as `COLUMNS`."""
    return ", ".join(
        f'{value if key in group_by else repr("")}::text COLLATE "C" AS {column}'
        for key, (column, value) in _KEYS.items()
    )


def is_grouped(group_by: Collection[GroupKey]) -> str:
    """SQL: the memory has what the view groups by. Without a session or namespace, it may be in no group."""
    needed = {"sessionId": "session_id IS NOT NULL", "namespaceId": "namespace IS NOT NULL"}
    return " AND ".join(needed[key] for key in group_by if key in needed) or "true"


def is_in_group(group_by: Collection[GroupKey]) -> str:
    """SQL: the memory is in the group that a row named `wanted` holds."""
    return " AND ".join(f"{_KEYS[key][1]} = wanted.{_KEYS[key][0]}" for key in group_by) or "true"
