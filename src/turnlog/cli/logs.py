"""How the commands log: as JSON or text, and never with anything that a user said.

Turnlog's own messages hold no chat text. Anyone else's might: an exception or a library will quote its input.
"""

import linecache
import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import orjson

from turnlog.errors import Invalid, Misconfigured, Unavailable

logger = logging.getLogger(__name__)

_LEVELS = ("info", "warning", "error")
_FORMATS = ("json", "text")
# What `extra` may add to a line.
_FIELDS = ("operation",)


def configure_logging(*, verbose: bool) -> None:
    """`verbose` is for a command that runs until it is stopped, whose error output is a log."""
    form = _choice("TURNLOG_LOG_FORMAT", _FORMATS, "json" if verbose and not sys.stderr.isatty() else "text")
    level = _choice("TURNLOG_LOG_LEVEL", _LEVELS, "info" if verbose else "warning").upper()
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if form == "json" else _Text())
    handler.setLevel(level)
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("turnlog").setLevel(level)
    # These report each retry of an outage, which Turnlog tells once, in a line.
    for library in ("aiokafka", "faust", "mode"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    if verbose:
        logging.raiseExceptions = False  # logging would report its own failure with the message's arguments
        logging.captureWarnings(True)
        sys.excepthook = lambda kind, error, trace: _uncaught(error)
        sys.unraisablehook = lambda failure: _uncaught(failure.exc_value)
        threading.excepthook = lambda failure: _uncaught(failure.exc_value)


def _choice(variable: str, allowed: tuple[str, ...], default: str) -> str:
    if (value := os.environ.get(variable, "").lower() or default) not in allowed:
        raise Invalid(f"{variable} must be one of {', '.join(allowed)}.")
    return value


def _uncaught(error: BaseException | None) -> None:
    logger.critical("An error was not handled.", exc_info=error)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return orjson.dumps(_fields(record)).decode()


class _Text(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        lines = ["{time} {level} {logger}: {message}".format_map(fields)]
        lines[0] += "".join(f" {name}={fields[name]}" for name in _FIELDS if name in fields)
        for error in fields.get("errors", ()):
            lines.append(f"  {error['type']} {error.get('message', '')}".rstrip())
            lines += [f"    {frame}" for frame in error["frames"]]
        return "\n".join(lines)


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "logger": record.name,
        "message": _message(record).encode(errors="replace").decode(),
    }
    fields |= {name: getattr(record, name) for name in _FIELDS if hasattr(record, name)}
    if record.exc_info and record.exc_info[1]:
        fields["errors"] = list(_errors(record.exc_info[1], set()))
    return fields


def _message(record: logging.LogRecord) -> str:
    if record.name.partition(".")[0] == "turnlog":
        return record.getMessage()
    # A library's message is shown only if it stands in the library's source, and then without its arguments.
    if isinstance(record.msg, str) and record.msg.strip() in "".join(linecache.getlines(record.pathname)):
        return record.msg.strip()
    return f"A message from {record.filename}:{record.lineno} is left out, as it might quote a request."


def _errors(error: BaseException, seen: set[int]) -> Iterator[dict[str, Any]]:
    """The error and those behind it: their types and frames, and only the messages that are about servers."""
    if id(error) in seen:
        return
    seen.add(id(error))
    frames = [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in traceback.extract_tb(error.__traceback__)]
    described: dict[str, Any] = {"type": type(error).__qualname__, "frames": frames}
    if isinstance(error, Unavailable | Misconfigured):
        described["message"] = error.detail
    elif isinstance(error, OSError) and error.errno:
        described["message"] = os.strerror(error.errno)
    yield described
    members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
    for behind in filter(None, (error.__cause__ or error.__context__, *members)):
        yield from _errors(behind, seen)
