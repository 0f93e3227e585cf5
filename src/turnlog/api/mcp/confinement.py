"""Holds a tool call to one owner, so that the application, not the model, says whose memories these are."""

from contextlib import suppress
from typing import Any

import msgspec

from turnlog.errors import Forbidden, NotFound
from turnlog.service.turnlog import Turnlog
from turnlog.wire.base import Request
from turnlog.wire.memories import CreateMemories, SearchMemories


def with_owner(kind: type[Request], arguments: dict[str, Any], owner_id: str) -> dict[str, Any]:
    """The arguments, not yet checked, with the owner wherever a request of this kind names one."""
    if issubclass(kind, SearchMemories):
        return dict(_owned(arguments, owner_id)) | {"filter": _owned(arguments.get("filter") or {}, {"eq": owner_id})}
    if issubclass(kind, CreateMemories) and isinstance(memories := arguments.get("memories"), list):
        return arguments | {"memories": [_owned(memory, owner_id) for memory in memories]}
    required = {field.name for field in msgspec.structs.fields(kind) if field.required}
    return dict(_owned(arguments, owner_id)) if "owner_id" in required or "ownerId" in arguments else arguments


async def check_memories(turnlog: Turnlog, request: Request, owner_id: str) -> None:
    """Refuses a request that names another owner's memory."""
    parts = [request, *getattr(request, "memories", ())]
    named = [getattr(part, "memory_id", None) for part in parts] + list(getattr(request, "memory_ids", ()))
    for memory_id in filter(None, named):
        with suppress(NotFound):
            if (await turnlog.get_memory(memory_id)).owner_id != owner_id:
                raise Forbidden(f"The ID {memory_id!r} belongs to another owner's memory.")


def _owned(fields: Any, owner: object) -> Any:
    if not isinstance(fields, dict):
        return fields  # the request's own check refuses it
    if fields.get("ownerId") not in (None, owner):
        raise Forbidden("This connection serves one owner. Leave `ownerId` out.")
    return fields | {"ownerId": owner}
