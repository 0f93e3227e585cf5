"""The one way from outside data to a checked request."""

import json
import re
from functools import cache
from typing import Any, Literal, TypeVar, get_args, get_origin

import msgspec

from turnlog import limits
from turnlog.errors import Invalid, TooLarge
from turnlog.wire.base import Request

T = TypeVar("T")

# Escapes are matched whole and in order, so that an escaped backslash or a surrogate pair is passed over.
_ESCAPE = re.compile(rb"\\(?:\\|ud[89ab]..\\ud[c-f]..|(u0000|ud[89a-f]..))", re.IGNORECASE)
_SUSPECT = re.compile(rb"\\u(?:0000|[dD])")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_FIELD = re.compile(r"`\$\.?([^`]*)`$")
_NO_CHOICE = re.compile(r"Invalid enum value (.*) - at `\$\.(\w+)`$")
_PROBLEMS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


def scrub(text: str) -> str:
    """Put U+FFFD in place of what Postgres cannot store: NUL and half a surrogate pair."""
    return _UNSTORABLE.sub("\ufffd", text)


def scrub_json(raw: bytes) -> bytes:
    """`scrub` for every string in a JSON document."""
    if _SUSPECT.search(raw) is None:
        return raw
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], raw)


def dumps(value: object) -> bytes:
    try:
        return msgspec.json.encode(value, enc_hook=_plain)
    except UnicodeEncodeError:  # half a surrogate pair, which only the standard library will write
        return json.dumps(msgspec.to_builtins(value, enc_hook=_plain)).encode()
    except (TypeError, RecursionError) as error:
        raise Invalid(f"The request cannot be written as JSON: {error}") from None


def loads(raw: bytes, kind: type[T] | Any = Any) -> T:
    """Parse JSON as `kind`, or as whatever it holds."""
    if len(raw) > limits.REQUEST_BYTES:
        raise TooLarge(f"The request body is larger than {limits.REQUEST_BYTES} bytes.")
    try:
        value: T = msgspec.json.decode(scrub_json(raw), type=kind)
    except _PROBLEMS as error:
        raise _invalid(error, kind) from None
    return value


def convert(data: object, kind: type[T], *, strict: bool = True) -> T:
    """Check data that came from `loads`. Query strings need `strict=False`, as all their values are text."""
    if isinstance(data, dict) and None in data.values():
        defaulted = _defaulted(kind)  # type: ignore[arg-type]  # a class is hashable
        data = {name: value for name, value in data.items() if value is not None or name not in defaulted}
    try:
        return msgspec.convert(data, kind, strict=strict)
    except _PROBLEMS as error:
        raise _invalid(error, kind) from None


def checked(request: object, kind: type[T] | Any) -> T:
    """Check a request built in Python, by the same rules as one that came over HTTP."""
    return loads(dumps(request), kind)


def check_nesting(raw: bytes, field: str) -> None:
    """Refuse free-form JSON, already known to parse, that nests deeper than the limit."""
    if raw.count(b"[") + raw.count(b"{") <= limits.NESTING:
        return
    level = [msgspec.json.decode(raw)]
    for _ in range(limits.NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent if isinstance(parent, list) else ())
            if isinstance(child, dict | list)
        ]
    if level:
        raise Invalid(f"`{field}` nests deeper than {limits.NESTING} levels.")


def _plain(value: object) -> str:
    """msgspec refuses a subclass of `str`, such as the `text` of a LangChain message."""
    if isinstance(value, str):
        return str.__str__(value)
    raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")


def _fields(kind: object) -> dict[str, msgspec.structs.FieldInfo]:
    if not (isinstance(kind, type) and issubclass(kind, Request)):
        return {}
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


@cache
def _defaulted(kind: object) -> set[str]:
    """The options for which null can only mean the default. Many clients write it for whatever is not set."""
    return {
        name
        for name, field in _fields(kind).items()
        if isinstance(field.default, int | str) and type(None) not in get_args(field.type)
    }


def _invalid(error: Exception, kind: object) -> Invalid:
    if isinstance(error, RecursionError):
        return Invalid(f"The request nests deeper than {limits.NESTING} levels.")
    if not isinstance(error, msgspec.ValidationError):
        return Invalid(f"The body is not valid JSON in UTF-8: {error}")
    message = re.sub(r"`str` matching regex '\^\[\^\\\\x00.*'", "printable text", str(error))[:500]
    if (wrong := _NO_CHOICE.match(message)) and (given := _fields(kind).get(wrong[2])):
        is_choice = get_origin(given.type) is Literal
        problem = f"Expected {' or '.join(map(repr, get_args(given.type)))}, got" if is_choice else "Unexpected text"
        message = f"{problem} {wrong[1]} - at `$.{wrong[2]}`"
    if field := _FIELD.search(message):
        return Invalid(message, fields=[{"field": field[1], "rule": "schema", "message": message}])
    return Invalid(message)
