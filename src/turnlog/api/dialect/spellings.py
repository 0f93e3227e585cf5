"""Each name and word that the older dialect spells differently."""

import re
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args

from turnlog.wire.base import Id, Reply, Request
from turnlog.wire.memories import (
    CreatedMemories,
    DeletedMemories,
    ItemError,
    Memory,
    MemoryContent,
    MovedMemories,
    MoveMemories,
    NewMemory,
    SearchMemories,
    Source,
    UpdateMemory,
    UpdateMemoryFields,
)
from turnlog.wire.memory_filter import MemoryFilter
from turnlog.wire.sessions import ListSessions, Session, SessionOptions, SessionRow
from turnlog.wire.turns import Part, TurnEvent
from turnlog.wire.views import (
    FIELD_TYPES,
    GetViewResult,
    OutputField,
    OutputFormat,
    ResultStatus,
    Target,
    View,
    ViewState,
)


class Spelling(NamedTuple):
    """A field's other `name`, its other `kind`, or both. `convert` takes a value of the kind that is sent."""

    name: str | None = None
    kind: Any = None
    convert: Callable[[Any], Any] | None = None
    required: bool = False


class NamespaceChoice(Request):
    namespace_id: Id


class NamespaceRef(Reply):
    """`name` and `path` are empty if the namespace has been deleted."""

    namespace_id: str
    name: str
    path: str


class BulkError(Reply):
    id: str
    error: str


class TextPart(Reply):
    text: str


def _bulk_errors(errors: list[ItemError] | None) -> list[BulkError] | None:
    return [BulkError(error.memory_id, error.detail) for error in errors] if errors else None


def _text_parts(parts: list[Part]) -> list[TextPart]:
    return [TextPart(part["text"]) for part in parts if isinstance(part.get("text"), str)]


_CHOSEN = Spelling("namespaceRef", NamespaceChoice | None, lambda choice: choice and choice.namespace_id)
_SHOWN = Spelling("namespaceRef", NamespaceRef | None, lambda given: given and NamespaceRef(given, "", ""))
# The SDK refuses a reply without an owner or an actor, which a write in Turnlog's own API may leave out.
_NOBODY = Spelling(kind=str, convert=lambda given: given or "", required=True)

# By field, whatever struct it is in.
PAGING = {
    "cursor": Spelling("pageToken"),
    "next_cursor": Spelling("nextPageToken"),
    "sources_next_cursor": Spelling("sourcesNextPageToken"),
    "evidence_next_cursor": Spelling("evidenceNextPageToken"),
}

# By struct, or one of its bases, and field. None leaves the field out.
FIELDS: dict[tuple[type, str], Spelling | None] = {
    **{
        (kind, "namespace_id"): _CHOSEN
        for kind in (SessionOptions, MemoryContent, UpdateMemory, UpdateMemoryFields, MoveMemories)
    },
    **{(kind, "namespace_id"): _SHOWN for kind in (Session, SessionRow, Memory)},
    **{(kind, "namespace_id"): Spelling("namespaceRef") for kind in (ListSessions, MemoryFilter, GetViewResult)},
    **{
        (kind, "errors"): Spelling(kind=list[BulkError] | None, convert=_bulk_errors)
        for kind in (CreatedMemories, DeletedMemories, MovedMemories)
    },
    (ListSessions, "owner_id"): Spelling("filterOwnerId"),
    (Session, "owner_id"): _NOBODY,
    (TurnEvent, "actor_id"): _NOBODY,
    (TurnEvent, "content"): Spelling(kind=list[TextPart], convert=_text_parts),
    (NewMemory, "memory_id"): Spelling("id"),
    (Memory, "memory_id"): Spelling("id"),
    (SearchMemories, "query"): Spelling("text"),
    (SearchMemories, "min_score"): Spelling("similarityThreshold"),
    (MemoryFilter, "op"): None,
    (Source, "kind"): Spelling(kind=Literal["session"], convert=str.lower),
    (View, "view_id"): Spelling("id"),
    (OutputField, "description"): Spelling(required=True),
}

_LOWER_CASE = (
    *("ALL", "ANY", "LONG_TERM", "MANUAL", "CONTINUOUS", "DELETING"),
    *(word for kind in (OutputFormat, ResultStatus, Target, ViewState) for word in get_args(kind)),
)

# The values of enumerations.
WORDS: dict[str, str] = {
    **{word: word.lower() for word in _LOWER_CASE},
    **{word: older for word, older in FIELD_TYPES.items()},
    "namespaceId": "namespaceRef",
}

# An error's text puts fields in backticks, and what the user sent in quotes.
_MENTION = re.compile(r"""'[^']*'|"[^"]*"|(?<=[`.])\w+(?=`)|\b[A-Z_]{3,}\b""")


def respelt(detail: str, names: dict[str, str]) -> str:
    """An error's text, with the older words and these `names` of fields."""
    return _MENTION.sub(lambda found: names.get(found[0]) or WORDS.get(found[0]) or found[0], detail)
