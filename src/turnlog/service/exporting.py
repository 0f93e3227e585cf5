"""Writes a store's turns in the forms that `import` reads back."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import BinaryIO, Literal

import msgspec

from turnlog.events import keys
from turnlog.events.event import zoned
from turnlog.producers.importers.parquet_files import require_pyarrow
from turnlog.producers.retrying import patiently
from turnlog.projections.window.history import HistoryTurn, Selection, count_history, read_history
from turnlog.projections.window.turn import Rich
from turnlog.service.turnlog import Turnlog

Format = Literal["jsonl", "parquet"]
WritePage = Callable[[list[HistoryTurn]], object]

_ROW_GROUP_BYTES = 32 * 2**20
_decode_rich = msgspec.json.Decoder(Rich).decode
_PLAIN = Rich()


class _Line(msgspec.Struct, rename="camel", omit_defaults=True, gc=False):
    """`ownerId` is written even when null, so that an import takes no actor for the owner."""

    session_id: str
    owner_id: str | None
    role: str
    content: object
    created_at: datetime
    event_id: str
    recorded_at: datetime
    actor_id: str | None = None
    metadata: msgspec.Raw | None = None
    tool_calls: object = None
    tool_call_id: str | None = None
    namespace_id: str | None = None
    namespace: str | None = None


async def export_turns(
    turnlog: Turnlog,
    file: BinaryIO,
    form: Format = "jsonl",
    *,
    owner_id: str | None = None,
    session_ids: Sequence[str] | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    on_progress: Callable[[float | None, int], None] = lambda done, turns: None,
) -> int:
    """Returns the number of turns written. Filters are ANDed; times are the turns' own, `until` excluded."""
    pipeline = turnlog.pipeline
    await patiently(pipeline.catch_up)
    store = await pipeline.stores.get(turnlog.store_id)
    selection = Selection(
        store.key,
        None if owner_id is None else keys.owner_key(store.id, owner_id),
        None if session_ids is None else [keys.session_stream(store.id, session_id) for session_id in session_ids],
        *(moment and zoned(moment) for moment in (since, until)),
    )
    total, written = await count_history(pipeline.db, selection), 0
    with _parquet(file) if form == "parquet" else _json_lines(file) as write:
        async for page in read_history(pipeline.db, selection):
            write(page)
            written += len(page)
            on_progress(min(written / total, 1) if total else None, written)
    on_progress(1, written)
    return written


@contextmanager
def _json_lines(file: BinaryIO) -> Iterator[WritePage]:
    encode = msgspec.json.Encoder().encode_lines
    yield lambda page: file.write(encode(map(_line, page)))


def _line(turn: HistoryTurn) -> _Line:
    rich = _decode_rich(turn.rich) if turn.rich else _PLAIN
    return _Line(
        turn.session_id,
        turn.owner_id,
        turn.role,
        rich.parts or turn.text,
        turn.created_at,
        turn.event_id,
        turn.recorded_at,
        turn.actor_id,
        msgspec.Raw(turn.metadata) if turn.metadata else None,
        rich.tool_calls,
        rich.tool_call_id,
        turn.namespace_id,
        turn.namespace,
    )


@contextmanager
def _parquet(file: BinaryIO) -> Iterator[WritePage]:
    require_pyarrow()
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    time = pa.timestamp("us", "UTC")
    types = {"seq": pa.int64(), "created_at": time, "recorded_at": time}
    schema = pa.schema([(name, types.get(name, pa.string())) for name in _columns([])])
    held: list[pa.RecordBatch] = []

    def write(page: list[HistoryTurn]) -> None:
        held.append(pa.record_batch(_columns(page), schema))
        if sum(batch.nbytes for batch in held) >= _ROW_GROUP_BYTES:
            flush()

    def flush() -> None:
        if held:
            writer.write_table(pa.Table.from_batches(held))
        held.clear()

    with ParquetWriter(file, schema, compression="zstd") as writer:
        yield write
        flush()


def _columns(page: list[HistoryTurn]) -> dict[str, Sequence[object]]:
    """`content` is always text, so that it can be queried; `parts` holds what is more than text."""
    rich = [_decode_rich(turn.rich) if turn.rich else _PLAIN for turn in page]

    def column(name: str) -> list[object]:
        return [getattr(turn, name) for turn in page]

    return {
        **{name: column(name) for name in ("session_id", "owner_id", "seq", "role", "actor_id")},
        "content": column("text"),
        **{name: column(name) for name in ("created_at", "recorded_at", "event_id", "metadata")},
        "parts": [more.parts and msgspec.json.encode(more.parts) for more in rich],
        "tool_calls": [more.tool_calls and msgspec.json.encode(more.tool_calls) for more in rich],
        "tool_call_id": [more.tool_call_id for more in rich],
        **{name: column(name) for name in ("namespace_id", "namespace")},
    }
