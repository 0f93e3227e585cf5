"""Views for analysts, and what the clean stream needs to know beyond the log."""

from turnlog.events.commits.sessions import REMOVING_TURNS
from turnlog.projections.analytics.drops import note_drops
from turnlog.projections.base import Projection

PROJECTION = Projection(
    "analytics", folds=dict.fromkeys(REMOVING_TURNS, note_drops), tables={"drops": []}, after=["window"]
)
