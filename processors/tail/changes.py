"""Turns events of the log into changes. Text comes from the projections, as Kafka keeps erased bodies for a while."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from turnlog.database import Database, Row
from turnlog.errors import Unavailable
from turnlog.events.commits.sessions import (
    OwnerErased,
    SessionDeleted,
    TurnRef,
    TurnsErased,
    TurnsReplaced,
    TurnsWritten,
)
from turnlog.events.event import Commit
from turnlog.log.base import Logged
from turnlog.projections.analytics.decisions import read_decisions, read_survivors
from turnlog.projections.analytics.drops import drops_among
from turnlog.projections.base import APPLIED, Outcome
from turnlog.projections.progress.checkpoints import read_checkpoints
from turnlog.projections.window.turn import Rich
from turnlog.wire.tail import Change, OtherChange, TurnAdded, TurnGone, TurnsRemoved
from turnlog.wire.turns import ToolCall

_PLANNER = "SET LOCAL enable_seqscan = off; SET LOCAL plan_cache_mode = force_generic_plan"


async def read_changes(db: Database, partition: int, events: Sequence[Logged]) -> list[list[Change]]:
    """Each event's changes. Their number never varies, as a turn that is gone leaves a change in its place."""
    commit_ids = [event.commit.id for event in events]
    async with db.snapshot() as sql:
        await sql.execute(_PLANNER)
        checkpoint = (await read_checkpoints(sql)).get(partition)
        if checkpoint is None or checkpoint.next_offset <= events[-1].offset:
            raise Unavailable("The projections have gone back in time, and must catch up with the log first.")
        known = _Known(
            await read_decisions(sql, commit_ids),
            await drops_among(sql, commit_ids),
            await read_survivors(sql, _turns_in(events)),
        )
    return [list(known.changes(event.offset, event.commit)) for event in events]


def _turns_in(events: Sequence[Logged]) -> list[tuple[str, int, int]]:
    streams: dict[str, tuple[str, int, int]] = {}
    for offset, commit, _ in events:
        if isinstance(commit, TurnsWritten):
            stream, first, count = streams.get(commit.stream, (commit.stream, offset, 0))
            streams[stream] = (stream, first, count + len(commit.turns))
    return list(streams.values())


@dataclass
class _Known:
    outcomes: dict[str, tuple[int, Outcome]]
    drops: set[str]
    survivors: dict[str, Row]

    def changes(self, offset: int, commit: Commit) -> Iterator[Change]:
        decided_at, outcome = self.outcomes.get(commit.id, (offset, APPLIED))
        if decided_at > offset:
            outcome = APPLIED
        if outcome.refusal:
            return
        if commit.id in self.drops:
            yield _removed(commit, _cause_of_drop(commit))
        if isinstance(commit, TurnsWritten):
            repeats = outcome.detail or ()
            yield from (self._turn(commit, turn) for turn in commit.turns if turn.id not in repeats)
        elif isinstance(commit, TurnsErased):
            yield _removed(commit, "erased", outcome.detail)
        elif commit.id not in self.drops:
            fields = msgspec.to_builtins(commit)
            yield OtherChange(
                store=commit.store,
                stream=commit.stream,
                recorded_at=commit.recorded_at,
                name=fields["type"],
                commit=fields,
            )

    def _turn(self, commit: Commit, turn: TurnRef) -> Change:
        row = self.survivors.get(turn.id)
        if row is None:
            return TurnGone(
                store=commit.store,
                stream=commit.stream,
                recorded_at=commit.recorded_at,
                event_id=turn.id,
                role=turn.role,
                characters=turn.characters,
                created_at=turn.created_at or commit.recorded_at,
            )
        added = TurnAdded(
            store=commit.store,
            stream=commit.stream,
            recorded_at=commit.recorded_at,
            event_id=turn.id,
            role=turn.role,
            characters=turn.characters,
            created_at=row["created_at"],
            store_id=row["store_id"],
            session_id=row["session_id"],
            seq=row["seq"],
            text=row["text"],
            owner_id=row["owner_id"],
            namespace_id=row["namespace"],
            actor_id=row["actor_id"],
            metadata=msgspec.json.decode(row["metadata"]) if row["metadata"] else None,
        )
        if row["rich"]:
            rich = msgspec.json.decode(row["rich"], type=Rich)
            added.parts, added.tool_call_id = rich.parts, rich.tool_call_id
            added.tool_calls = msgspec.convert(rich.tool_calls, list[ToolCall]) if rich.tool_calls else None
        return added


def _removed(commit: Commit, cause: str, event_ids: list[str] | None = None) -> TurnsRemoved:
    return TurnsRemoved(
        store=commit.store, stream=commit.stream, recorded_at=commit.recorded_at, cause=cause, event_ids=event_ids
    )


def _cause_of_drop(commit: Commit) -> str:
    match commit:
        case OwnerErased() | SessionDeleted(forget=True):
            return "erased"
        case SessionDeleted():
            return "deleted"
        case TurnsReplaced():
            return "replaced"
    return "expired"  # by the sweeper, or by an append that found the session so
