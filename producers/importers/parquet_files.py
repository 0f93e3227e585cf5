"""Parquet, with a turn or a conversation in each row."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from turnlog.errors import Invalid, Misconfigured, TooLarge
from turnlog.producers.importers.conversations import Conversations
from turnlog.producers.importers.records import Records
from turnlog.producers.importers.source import BadRecord, Entry

# The columns of an export that hold JSON as text.
JSON_COLUMNS = ("parts", "metadata", "tool_calls")


def require_pyarrow() -> None:
    try:
        import pyarrow  # noqa: F401
    except ImportError:
        raise Misconfigured("Parquet needs pyarrow: pip install 'turnlog[parquet]'") from None


def read_parquet(file: BinaryIO, records: Records) -> Iterator[Entry]:
    require_pyarrow()
    import pyarrow
    from pyarrow.parquet import ParquetFile

    conversations, number = Conversations(records), 0
    try:
        parquet = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
        # Known by its columns, so that an export is still one after DuckDB or pandas has filtered it.
        exported = {"event_id", "recorded_at", "content", *JSON_COLUMNS} <= {*parquet.schema_arrow.names}
        for batch in parquet.iter_batches(batch_size=256, use_threads=False):
            for row in batch.to_pylist():
                number += 1
                if exported:
                    row |= {name: json.loads(row[name]) for name in JSON_COLUMNS if isinstance(row[name], str)}
                    row["content"] = row.pop("parts") or row["content"]
                    row.pop("seq", None)
                yield from conversations.entries(row, number)
    except (pyarrow.ArrowException, OSError) as error:
        raise Invalid(f"The Parquet file cannot be read after row {number}: {error}") from None
    except (Invalid, TooLarge, ValueError) as error:
        raise BadRecord("row", number, str(error)) from None
