"""JSON Lines, and JSON documents of any size."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import TextIO

import msgspec

from turnlog import limits
from turnlog.errors import Invalid, TooLarge
from turnlog.producers.importers.conversations import Conversations
from turnlog.producers.importers.names import ROLES
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import BadRecord, Entry, FileTurn
from turnlog.producers.importers.text import VALUE_CHARACTERS, check_decoded, too_long

# Python and pandas write NaN for a missing value.
_lenient = json.JSONDecoder(parse_constant=lambda _: None, strict=False)
_SPACE = re.compile(r"[\s\ufeff]*")
_CHUNK = 2**18

_decode_line = msgspec.json.Decoder(FileTurn).decode


def read_lines(text: TextIO, records: Records) -> Iterator[Entry]:
    conversations = Conversations(records)
    usual = not (records.options.columns or records.options.roles)
    for number, line in enumerate(iter(partial(text.readline, VALUE_CHARACTERS), ""), 1):
        try:
            if usual and (entry := _usual_line(line, number, records.options.owner_id)):
                yield entry
            elif len(line) == VALUE_CHARACTERS:
                raise too_long()
            elif line := line.lstrip("\ufeff").strip():  # files that were joined each bring their byte-order mark
                check_decoded(line)
                yield from conversations.entries(_lenient.decode(line), number)
        except (Invalid, TooLarge, ValueError, RecursionError) as error:
            raise BadRecord("line", number, _cause(error)) from None


def _usual_line(raw: str, number: int, default_owner: str | None) -> Entry | None:
    """A short cut, to the same result, for a line that needs no interpreting."""
    try:
        line = _decode_line(raw)
    except (ValueError, RecursionError):
        return None
    role = ROLES.get(line.role)
    if (
        role is None
        or role == "tool"
        or type(line.content) is not str
        or line.tool_calls
        or (line.created_at is not None and line.created_at.tzinfo is None)
        or (line.event_id is None) != (line.recorded_at is None)
        or "\\u0000" in raw
    ):
        return None
    line.role = role
    if default_owner and not line.owner_id:
        line.owner_id = default_owner
    return line.entry(number, len(raw) if raw.isascii() else len(raw.encode()))


def read_document(text: TextIO, records: Records, name: str | None) -> Iterator[Entry]:
    """One or more JSON values. An array at the top is read an item at a time. `name` is the file's."""
    scanner, conversations = _Scanner(text), Conversations(records)
    try:
        if scanner.peek() == "[":
            yield from _read_array(scanner, conversations, name)
        else:
            yield from Conversations(records, name).entries(scanner.value(), scanner.start)
        while scanner.peek():
            yield from conversations.entries(scanner.value(), scanner.start)
    except json.JSONDecodeError as error:
        raise BadRecord("line", scanner.line_at(error.pos), f"Not valid JSON ({error.msg}).") from None
    except (Invalid, TooLarge, ValueError, RecursionError) as error:
        raise BadRecord("line", scanner.start, _cause(error)) from None


def _read_array(scanner: "_Scanner", conversations: Conversations, name: str | None) -> Iterator[Entry]:
    shared = None
    for index, item in enumerate(scanner.items()):
        if index == 0 and name and conversations.names_no_session(item):
            shared = {"sessionId": name}
        for entry in conversations.entries(item, scanner.start, shared):
            if shared and entry.session_id != name:
                raise Invalid("This item has a session, and the first has none. Give that one with --session.")
            yield entry


class _Scanner:
    """Feeds the standard decoder a value at a time, and knows the line on which each starts."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._line = 1
        self.start = 1

    def line_at(self, position: int) -> int:
        return self._line + self._buffer.count("\n", self._at, position)

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._read_more():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> object:
        self.peek()
        self.start = self._line
        while True:
            try:
                value, end = _lenient.raw_decode(self._buffer, self._at)
                break
            except json.JSONDecodeError as error:
                cut_short = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                if not (cut_short and self._read_more()):
                    raise
        check_decoded(self._buffer[self._at : end])
        self._advance(end)
        return value

    def items(self) -> Iterator[object]:
        self._advance(self._at + 1)
        while self.peek() != "]":
            yield self.value()
            if self.peek() == ",":
                self._advance(self._at + 1)
            elif self.peek() != "]":
                raise json.JSONDecodeError("Expecting ',' or ']'", self._buffer, self._at)
        self._advance(self._at + 1)

    def _advance(self, position: int) -> None:
        self._line, self._at = self.line_at(position), position

    def _read_more(self) -> bool:
        pending = len(self._buffer) - self._at
        if pending >= VALUE_CHARACTERS:
            raise too_long()
        more = self._text.read(max(_CHUNK, pending))  # doubling keeps the attempts at a long value linear
        if more:
            self._buffer, self._at = self._buffer[self._at :] + more, 0
        return bool(more)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"Not valid JSON ({error.msg}, column {error.colno})."
    if isinstance(error, RecursionError):
        return f"It nests deeper than {limits.NESTING} levels."
    return str(error)
