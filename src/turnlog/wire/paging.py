"""Opaque cursors that belong to one query, and the sort options that listings share."""

import base64
import hashlib
from collections.abc import Callable, Collection
from typing import Any, TypeVar

import msgspec

from turnlog.errors import Invalid
from turnlog.wire import codec

Key = TypeVar("Key")
Item = TypeVar("Item")


def write_cursor(query: object, last: object) -> str:
    """`query` is whatever the pages must agree on (filter and sort); `last` is the last row's sort key."""
    return base64.urlsafe_b64encode(msgspec.json.encode([_fingerprint(query), last])).decode()


def first_page(
    found: list[Item], limit: int, query: object, place: Callable[[Item], object]
) -> tuple[list[Item], str | None]:
    """The first `limit` items, and a cursor if more were found. `place` gives an item's sort key."""
    page = found[:limit]
    return page, write_cursor(query, place(page[-1])) if len(found) > limit else None


def read_cursor(cursor: str | None, query: object, key: type[Key] | Any) -> Key | None:
    if not cursor:
        return None
    try:
        parts: tuple[str, Any] = codec.loads(base64.urlsafe_b64decode(cursor), tuple[str, Any])
        if parts[0] == _fingerprint(query):
            found: Key = codec.convert(parts[1], key)
            return found
    except (ValueError, Invalid):
        pass
    raise Invalid("`cursor` does not belong to this filter and sort. Start again without it.")


def choose(field: str, given: str, allowed: Collection[str]) -> str:
    """Match an option whatever its case: `updatedAt`, `UPDATED_AT` and `updated_at` are one."""
    for option in allowed:
        if option.lower() == given.lower().replace("_", ""):
            return option
    raise Invalid(f"`{field}` must be one of {', '.join(allowed)}.")


def descending(sort_order: str | None, *, default: bool) -> bool:
    return default if sort_order is None else choose("sortOrder", sort_order, ("asc", "desc")) == "desc"


def _fingerprint(query: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(query), digest_size=8).hexdigest()
