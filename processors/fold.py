"""Applies a stretch of the log to all projections, in one transaction with its checkpoints."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from turnlog.database import Database
from turnlog.events.commits.sessions import TurnsAppended
from turnlog.events.event import Commit
from turnlog.log.base import Chunk
from turnlog.projections.base import APPLIED, Batch, Entry
from turnlog.projections.catalog import projections
from turnlog.projections.progress import ledger
from turnlog.projections.progress.checkpoints import Checkpoint
from turnlog.projections.transaction import FoldTransaction

Wave = dict[type[Commit], list[Entry[Any]]]


async def fold(db: Database, chunks: Sequence[Chunk]) -> dict[int, Checkpoint]:
    """Returns the new checkpoints. Raises StaleCheckpoint, having changed nothing, if a chunk does not start at one."""
    entries = [Entry(chunk.partition, *event) for chunk in chunks for event in chunk.events]
    async with FoldTransaction.over(db, chunks) as tx:
        batch = Batch(tx, dead_letters=[(chunk.partition, *junk) for chunk in chunks for junk in chunk.junk])
        for wave in _waves(entries):
            for kind, alike in wave.items():
                await _apply(batch, kind, alike)
        decided = [entry for entry in entries if entry.outcome is not APPLIED]
        for entry in decided:
            for key in entry.bodies if entry.outcome.refusal else ():
                batch.purge(entry.partition, entry.offset, key)
        for partition, offset in (await ledger.record(batch, decided)).items():
            tx.moved[partition] = tx.moved[partition]._replace(last_outcome=offset)
    return tx.moved


async def _apply(batch: Batch, kind: type[Commit], entries: list[Entry[Any]]) -> None:
    for projection in projections():
        if (apply := projection.folds.get(kind)) and entries:
            await apply(batch, entries)
            entries = [entry for entry in entries if not entry.outcome.refusal]


def _waves(entries: list[Entry[Any]]) -> list[Wave]:
    """Regroup events so that many share each statement.

    An event touches only its own stream, so only the order within a stream matters. A wave holds each stream's next
    event, or its next run of appends.
    """
    waves: list[Wave] = []
    latest: dict[str, tuple[int, type[Commit] | None]] = {}
    for entry in entries:
        kind = type(entry.commit)
        index, previous = latest.get(entry.commit.stream, (-1, None))
        if kind is not TurnsAppended or previous is not TurnsAppended:
            index += 1
            latest[entry.commit.stream] = (index, kind)
            if index == len(waves):
                waves.append(defaultdict(list))
        waves[index][kind].append(entry)
    return waves
