"""Which requests may be sent again when nobody knows whether the first one landed."""

from typing import Any
from uuid import uuid4

from turnlog.wire.operation import Operation
from turnlog.wire.sessions import Append, AppendMany, CreateSession


def make_repeatable(operation: Operation[..., Any], request: Any) -> bool:
    """Fill in the keys that the caller left out, and say whether a repeat is now harmless."""
    if isinstance(request, CreateSession):
        request.session_id = request.session_id or uuid4().hex  # a key holds only within one session
    if _needs_keys_on_turns(request):
        for turn in request.events:
            turn.idempotency_key = turn.idempotency_key or uuid4().hex
        return True
    if hasattr(request, "idempotency_key"):
        request.idempotency_key = request.idempotency_key or uuid4().hex
        return True
    return only_reads(operation) or operation.method == "PUT" or deletes_by_id(operation)


def only_reads(operation: Operation[..., Any]) -> bool:
    return operation.access == "read" or operation.method == "GET"  # an admin reads too


def deletes_by_id(operation: Operation[..., Any]) -> bool:
    return operation.method == "DELETE" and operation.path.endswith("}")


def _needs_keys_on_turns(request: object) -> bool:
    """A key on the whole append would forbid what keys on turns allow: that some of them are repeats."""
    if isinstance(request, Append):
        return not request.idempotency_key and any(turn.idempotency_key for turn in request.events)
    return isinstance(request, AppendMany)
