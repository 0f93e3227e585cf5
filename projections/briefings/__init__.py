"""Summary views, and the briefing that each has for every group of memories."""

from turnlog.events.commits.memories import RequestExpired, RequestNoted
from turnlog.events.commits.sessions import OwnerErased
from turnlog.events.commits.views import (
    BriefingDropped,
    BriefingRequested,
    BriefingWritten,
    RefreshPlanned,
    RefreshRequested,
    ViewDefined,
    ViewDeleted,
)
from turnlog.projections import memories
from turnlog.projections.base import Projection
from turnlog.projections.briefings import changes, fold, views

PROJECTION = Projection(
    "briefings",
    folds={
        **dict.fromkeys(memories.PROJECTION.folds.keys() - {RequestNoted, RequestExpired}, changes.note_memories),
        ViewDefined: views.define,
        ViewDeleted: views.delete,
        RefreshRequested: views.request_refresh,
        RefreshPlanned: views.finish_refresh,
        BriefingRequested: fold.request,
        BriefingWritten: fold.write,
        BriefingDropped: fold.drop,
        OwnerErased: fold.erase_owner,
    },
    tables={"views": ["log_offset"], "briefings": ["log_offset"]},
    after=["memories"],
    owner_streams="SELECT stream FROM turnlog.briefings WHERE owner = $1 OR owners @> ARRAY[$1]",
)
