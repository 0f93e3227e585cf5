"""Each session's rolling summary."""

from turnlog.events.commits.derived import SummaryWritten
from turnlog.events.commits.sessions import REMOVING_TURNS
from turnlog.projections.base import Projection
from turnlog.projections.summaries import fold

PROJECTION = Projection(
    "summaries",
    folds={SummaryWritten: fold.store, **dict.fromkeys(REMOVING_TURNS, fold.follow_removals)},
    tables={"summaries": ["log_offset"]},
    after=["window"],
)
