"""Makes checked turns of a record, whatever its source calls the fields."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from turnlog.errors import Invalid
from turnlog.producers.importers import messages
from turnlog.producers.importers.messages import Record
from turnlog.producers.importers.names import Columns, plain, role_of
from turnlog.producers.importers.source import DateOrder, Entry, FileTurn, ImportOptions
from turnlog.producers.importers.times import Times
from turnlog.wire import codec

# Were these taken for IDs, everyone without an owner would share the memory of an owner called NULL.
_NOTHING = frozenset(("", "null", "none", "nan", "nat", "n/a", "#n/a", "<na>", "\\n", "undefined", "-"))
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
_WHOLE = re.compile(r"(\d+)\.0")
_IDS = {
    "session": "sessionId",
    "owner": "ownerId",
    "actor": "actorId",
    "namespace": "namespaceId",
    "label": "namespace",
    "key": "idempotencyKey",
    "toolcallid": "toolCallId",
}


class Records:
    def __init__(self, options: ImportOptions, find_order: Callable[[], DateOrder | None] = lambda: None) -> None:
        self.options = options
        self.notes: Counter[str] = Counter()
        self.times = Times(options, self.notes, find_order)
        self.columns = lru_cache(maxsize=256)(partial(Columns.of, chosen=options.columns))
        roles = {plain(spelling): role for spelling, role in options.roles.items()}
        self._role = lru_cache(maxsize=256)(partial(role_of, own=roles))

    def entries(self, record: Record, number: int, shared: Record | None = None, *, cells: bool = False) -> list[Entry]:
        """`shared` holds the wire fields of the record's conversation. With `cells`, every value came as text."""
        columns = self.columns(tuple(record))
        given = {field: record[name] for field, name in columns.fields.items()}
        exported = "eventid" in given and "recordedat" in given
        turn = (shared or {}) | self.identifiers(given, verbatim=exported or not cells)
        for name, default in (("sessionId", self.options.session_id), ("ownerId", self.options.owner_id)):
            if default and name not in turn:
                turn[name] = default
        if "sessionId" not in turn:
            raise Invalid("`sessionId` is missing. Name its column with --column session=NAME, or give --session.")
        if not _is_nothing(moment := given.get("time")):
            with_day = columns.day and len(str(moment)) <= len("12:00:00.000 PM") and ":" in str(moment)[:3]
            turn["createdAt"] = self.times.read(f"{record[columns.day or '']} {moment}" if with_day else moment)
        kept = [*columns.other, *(() if exported else (columns.fields.get(f) for f in ("eventid", "recordedat")))]
        turn["metadata"] = self._metadata(given.get("metadata"), record, kept)
        if not _is_nothing(calls := given.get("toolcalls")):
            turn["toolCalls"] = messages.tool_calls(_parsed(calls))
        if "owner" in given:
            turn.setdefault("ownerId", None)
        if exported:
            turn["eventId"] = given["eventid"]
        return [checked_entry(said, number) for said in self._said(turn, given, record, columns)]

    def identifiers(self, given: Record, *, verbatim: bool = True) -> Record:
        found = {}
        for field, value in given.items():
            if field not in _IDS or value is None or value == "":
                continue
            if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 2**53):
                value = str(int(value))
            elif not verbatim:
                if _is_nothing(value):
                    continue
                if _ROUNDED.fullmatch(value := value.strip()):
                    raise Invalid(f"The {field} {value!r} is an ID that a spreadsheet has rounded. Save it as text.")
                if whole := _WHOLE.fullmatch(value):  # pandas writes a column of integers so once it has a gap
                    self.notes["IDs such as 12.0 were read as 12"] += 1
                    value = whole[1]
            found[_IDS[field]] = value
        return found

    def _said(self, turn: Record, given: Record, record: Record, columns: Columns) -> list[Record]:
        if columns.exchange:
            sides = zip(("user", "assistant"), columns.exchange, strict=True)
            return [
                turn | {"role": role, "content": _content(record[name])}
                for role, name in sides
                if record[name] not in (None, "")
            ]
        role = given.get("role")
        role = role.get("role") if isinstance(role, dict) else role
        turn["role"] = self._role(None if role in (None, "") else str(role))
        if turn["role"] == "tool":
            turn.setdefault("toolCallId", messages.UNKNOWN_CALL)
        if "content" not in given and not turn.get("toolCalls"):
            raise Invalid("`content` is missing. If it has another name, give it with --column content=NAME.")
        turn["content"] = _content(given.get("content"))
        has_parts = isinstance(turn["content"], list) and "eventId" not in turn
        return messages.with_tool_parts_apart(turn) if has_parts else [turn]

    def _metadata(self, metadata: Any, record: Record, names: list[str | None]) -> Any:
        extra = {name: record[name] for name in names if name and record[name] not in (None, "")}
        if not extra:
            return metadata
        for name in extra:
            if len(self.notes) < 40:
                self.notes[f"The field {name[:40]!r} was kept as metadata"] += 1
        return extra | (metadata if isinstance(metadata, dict) else {} if metadata is None else {"metadata": metadata})

    def from_cells(self, record: dict[str, str], number: int) -> list[Entry]:
        """A row of a table, whose metadata or whole message may be JSON in a cell."""
        fields = self.columns(tuple(record)).fields
        row: Record = record
        if name := fields.get("metadata"):
            row[name] = None if _is_nothing(record[name]) else _parsed(record[name])
        if "role" not in fields and "message" in record:
            row = messages.flattened(row | {"message": _parsed(record["message"])})
        return self.entries(row, number, cells=True)


def checked_entry(fields: Record, number: int) -> Entry:
    raw = codec.dumps(fields)
    turn: FileTurn = codec.loads(raw, FileTurn)
    return turn.entry(number, len(raw))


def _content(value: object) -> object:
    """A spreadsheet makes a number of the answer 42, and a tool's result is often an object."""
    if isinstance(value, dict) and ("type" in value or value.keys() == {"text"}):
        return [value]
    return value if value is None or isinstance(value, str | list) else json.dumps(value, default=str)


def _is_nothing(value: object) -> bool:
    return value is None or (isinstance(value, str) and value.strip().lower() in _NOTHING)


def _parsed(value: Any) -> Any:
    """JSON that a cell holds as text. Other text stays as it is."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value
