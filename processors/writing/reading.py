"""Makes stored turns into what the writers read."""

from collections.abc import Iterable

from turnlog.database import Row
from turnlog.events.store import Store
from turnlog.processors.writing.material import Said, speaker_of
from turnlog.processors.writing.screening import screen_turn

# Where a long turn was cut, a number may have been cut too, and so have escaped the store's exclusions.
_CUT_MARGIN = 200


def as_said(rows: Iterable[Row], store: Store, owner_id: str | None) -> list[Said]:
    return [
        Said(
            row["seq"],
            row["event_id"],
            row["role"],
            _text(row, store),
            row["created_at"],
            speaker_of(row["actor_id"], owner_id),
            row["recorded_at"],
        )
        for row in rows
    ]


def _text(row: Row, store: Store) -> str:
    head = screen_turn(row["head"], store)
    if row["tail"] is None:
        return head
    return f"{head[:-_CUT_MARGIN]} […] {screen_turn(row['tail'], store)[_CUT_MARGIN:]}"
