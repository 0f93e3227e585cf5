"""Turns an HTTP response into the result or the error that the in-process call would have given."""

from types import NoneType
from typing import Any

import httpx
import msgspec

from turnlog import errors
from turnlog.errors import Overloaded, TooLarge, TurnlogError, Unauthenticated, Unavailable
from turnlog.wire.operation import Operation

_BY_TYPE: dict[str, type[TurnlogError]] = {
    f"/errors/{kind.slug}": kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, TurnlogError) and "slug" in vars(kind)
}
# What a proxy may answer. Its 404 is left out: `NotFound` would pass for a session that is merely new.
_BY_STATUS: dict[int, type[TurnlogError]] = {
    401: Unauthenticated,
    413: TooLarge,
    429: Overloaded,
    502: Unavailable,
    503: Unavailable,
    504: Unavailable,
}


def read_reply(operation: Operation[..., Any], response: httpx.Response) -> Any:
    if not response.is_success:
        raise _error(response)
    if operation.reply is NoneType and not response.content:
        return None
    try:
        return msgspec.json.decode(response.content, type=operation.reply)
    except msgspec.DecodeError as error:
        raise TurnlogError(f"The reply is not Turnlog's ({error}). Check the URL.") from None


def _error(response: httpx.Response) -> TurnlogError:
    try:
        problem = msgspec.json.decode(response.content, type=dict[str, Any])
        kind, detail, title = (str(problem.pop(name)) for name in ("type", "detail", "title"))
    except (msgspec.DecodeError, KeyError):
        answer = f"The server answered HTTP {response.status_code}, and not as Turnlog does. Check the URL."
        return _BY_STATUS.get(response.status_code, TurnlogError)(answer)
    problem.pop("status", None)
    error = (_BY_TYPE.get(kind) or _BY_STATUS.get(response.status_code, TurnlogError))(detail, title=title)
    error.extra = problem
    return error
