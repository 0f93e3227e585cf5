"""Makes stored turns into what the writers read. What a store excludes is taken out first, so no model sees it."""

from collections.abc import Iterable

from turnlog.database import Row
from turnlog.events.store import Store
from turnlog.exclusions import REDACTED, Exclusions, exclusions_of
from turnlog.processors.writing.material import Said, speaker_of

# Where a long turn was cut, a number may have been cut too, and so have escaped the store's exclusions.
_CUT_MARGIN = 200


def as_said(rows: Iterable[Row], store: Store, owner_id: str | None) -> list[Said]:
    exclusions = exclusions_of(store)
    return [
        Said(
            row["seq"],
            row["event_id"],
            row["role"],
            _text(row, exclusions),
            row["created_at"],
            _speaker(row["actor_id"], owner_id, exclusions),
            row["recorded_at"],
        )
        for row in rows
    ]


def _speaker(actor_id: str | None, owner_id: str | None, exclusions: Exclusions) -> str | None:
    speaker = speaker_of(actor_id, owner_id)
    return speaker and (exclusions.screen(speaker) or REDACTED)


def _text(row: Row, exclusions: Exclusions) -> str:
    head = exclusions.screen_sentences(row["head"])
    if row["tail"] is None:
        return head
    return f"{head[:-_CUT_MARGIN]} […] {exclusions.screen_sentences(row['tail'])[_CUT_MARGIN:]}"
