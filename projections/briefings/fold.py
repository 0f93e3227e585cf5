"""A group's briefing is requested, written, withdrawn and dropped.

Its inputs are in other streams, so no decision here looks at them. Reads do, and the review sends the withdrawal.
"""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

import msgspec

from turnlog.events.commits.sessions import OwnerErased
from turnlog.events.commits.views import BriefingBody, BriefingDropped, BriefingRequested, BriefingWritten
from turnlog.events.keys import memory_key
from turnlog.projections.base import Batch, C, Entry
from turnlog.projections.briefings import changes
from turnlog.projections.briefings.groups import GroupId

_TAKE = "DELETE FROM turnlog.briefings WHERE stream = ANY ($1) RETURNING *"
_PUT = "INSERT INTO turnlog.briefings SELECT * FROM json_populate_recordset(NULL::turnlog.briefings, $1::text::json)"

_NO_REQUEST = {"request": None, "due_at": None, "asked": False}
_NO_BRIEFING: dict[str, Any] = {
    **dict.fromkeys(("computed_at", "definition_version", "sources", "source_updated_at", "value", "producer")),
    **dict.fromkeys(("owners", "input_ids", "input_streams", "input_memories", "input_revisions"), ()),
    "source_count": 0,
    "shortened": False,
}

_bodies = msgspec.json.Decoder(BriefingBody)

State = dict[str, Any]


async def request(batch: Batch, entries: list[Entry[BriefingRequested]]) -> None:
    await _fold(batch, entries, _request)


async def write(batch: Batch, entries: list[Entry[BriefingWritten]]) -> None:
    await _fold(batch, entries, _write)
    await changes.note(batch, entries)  # its inputs may have changed while it was written


async def drop(batch: Batch, entries: list[Entry[BriefingDropped]]) -> None:
    await _fold(batch, entries, _drop)


async def erase_owner(batch: Batch, entries: list[Entry[OwnerErased]]) -> None:
    await _fold(batch, entries, _erase_owner)
    await changes.note_memories(batch, entries)


async def _fold(
    batch: Batch, entries: list[Entry[C]], decide: Callable[[Batch, Entry[C], State | None], State | None]
) -> None:
    """`decide` turns a stream's row, or None, into the row that it has next."""
    old = {row["stream"]: dict(row) for row in await batch.tx.fetch(_TAKE, [entry.commit.stream for entry in entries])}
    if rows := [row for entry in entries if (row := decide(batch, entry, old.get(entry.commit.stream)))]:
        await batch.tx.execute(_PUT, msgspec.json.encode(rows).decode())


def _request(batch: Batch, entry: Entry[BriefingRequested], row: State | None) -> State | None:
    commit = entry.commit
    if commit.withdraws:
        if row is None or row["revision"] != commit.withdraws:
            entry.refuse("stale")
            return row
        row = _withdrawn(batch, entry, row)
    elif row is None:
        row = {"stream": commit.stream, "store": commit.store, "view": commit.view, "touched_at": None}
        row |= GroupId.of_commit(commit.group)._asdict() | _revised(entry) | _NO_REQUEST | _NO_BRIEFING
    due_at = commit.recorded_at + timedelta(milliseconds=commit.delay_ms or 0)
    touched_at = _latest(row["touched_at"], commit.touched_at)
    return _requested(entry, row, due_at) | {"asked": row["asked"] or commit.asked, "touched_at": touched_at}


def _write(batch: Batch, entry: Entry[BriefingWritten], row: State | None) -> State | None:
    commit = entry.commit
    if row is None or row["revision"] != commit.revision:
        entry.refuse("stale")
        return row
    row = _withdrawn(batch, entry, row) | _revised(entry) | (_NO_REQUEST if row["request"] == commit.request else {})
    row |= {
        "computed_at": commit.recorded_at,
        "touched_at": _latest(row["touched_at"], commit.source_updated_at),
        "definition_version": commit.definition_version,
        "sources": commit.sources,
        "source_count": commit.source_count,
        "source_updated_at": commit.source_updated_at,
        "shortened": commit.shortened,
        "owners": commit.owners,
    }
    if body := batch.body(entry, commit.id, _bodies):
        row |= {
            "value": msgspec.json.encode(body.value).decode(),
            "producer": body.producer,
            "input_ids": [cited.memory_id for cited in body.inputs],
            "input_streams": [cited.stream for cited in body.inputs],
            "input_memories": [memory_key(body.store_id, cited.memory_id) for cited in body.inputs],
            "input_revisions": [cited.revision for cited in body.inputs],
        }
    return row


def _drop(batch: Batch, entry: Entry[Any], row: State | None) -> State | None:
    if row:
        _withdrawn(batch, entry, row)
    return None


def _erase_owner(batch: Batch, entry: Entry[OwnerErased], row: State | None) -> State | None:
    commit = entry.commit
    if row is None or row["owner"] == commit.owner:
        return _drop(batch, entry, row)
    if commit.owner in row["owners"]:
        return _requested(entry, _withdrawn(batch, entry, row), commit.recorded_at) | _revised(entry)
    return row


def _withdrawn(batch: Batch, entry: Entry[Any], row: State) -> State:
    if row["value"] is not None:
        batch.purge(entry.partition, row["log_offset"], row["revision"])
    return row | _NO_BRIEFING


def _requested(entry: Entry[Any], row: State, due_at: datetime) -> State:
    """Later changes never put a briefing off, or one whose memories keep changing would not be written."""
    return row | {"request": entry.commit.id, "due_at": min(due_at, row["due_at"] or due_at)}


def _revised(entry: Entry[Any]) -> State:
    return {"revision": entry.commit.id, "log_offset": entry.offset}


def _latest(*times: datetime | None) -> datetime | None:
    return max(filter(None, times), default=None)
